# Turns the list of the C library's interface into a Fortran program. That compiles only if the
# module has each function, type and constant, and then compares the values and the layouts.

function expect(what, got, wanted) {
    checks = checks "call expect('" what "', &\n    " got ", " wanted ")\n"
}

$1 == "function" || $1 == "enum" {
    uses = uses "use sparsefmt, only: " $2 "\n"
}

$1 == "enum" {
    expect($2, $2, $4)
}

$1 == "struct" && $3 == "size" {
    if ($2 != "spf_complex")
        uses = uses "use sparsefmt, only: " $2 "\n"
    mirror = ($2 == "spf_array" || $2 == "spf_dense") ? $2 : "c_" $2
    uses = uses "use sparsefmt_c, only: " mirror "\n"
    variables = variables "type(" mirror "), target :: a_" $2 "\n"
    expect("the size of " $2, "int(c_sizeof(a_" $2 "))", $4)
}

$1 == "struct" && $3 == "offset" {
    split($2, name, ".")
    whole = "a_" name[1]
    expect("the offset of " $2, "offset(c_loc(" whole "), c_loc(" whole "%" name[2] "))", $4)
}

END {
    print "program interface\nuse, intrinsic :: iso_c_binding"
    print uses "implicit none\n" variables checks "contains"
    print "integer function offset(whole, part)"
    print "type(c_ptr), intent(in) :: whole, part"
    print "offset = int(transfer(part, 0_c_intptr_t) - transfer(whole, 0_c_intptr_t))"
    print "end function"
    print "subroutine expect(what, got, wanted)"
    print "character(*), intent(in) :: what"
    print "integer, intent(in) :: got, wanted"
    print "if (got /= wanted) error stop 'Fortran and C disagree on '//what"
    print "end subroutine\nend program"
}
