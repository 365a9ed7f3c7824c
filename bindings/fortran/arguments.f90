! What the generated procedures of the module sparsefmt share: handing arrays to C, with a copy on
! the GPU or counted from 0 where C needs that, converting scalars, and reporting a status.
module sparsefmt_arguments
    use sparsefmt_c
    implicit none

    ! What a function does with an array.
    integer, parameter :: READ = 1, WRITE = 2, READ_INDICES = 3, WRITE_INDICES = 4

    ! Once the status is a failure, the call's later steps only clean up.
    type :: call_scope
        type(c_ptr) :: context = c_null_ptr
        integer(c_int) :: status = SPF_OK
    end type

    ! A vector is held as the values of a block.
    type :: argument
        type(spf_dense) :: given
        logical :: is_ordinary = .false. ! a Fortran array, as opposed to a view
    end type

    type :: staged
        type(spf_dense) :: view ! what C is handed
        integer :: role = READ
        type(spf_array) :: given, on_host, on_device
        integer(c_int64_t), allocatable :: from_zero(:)
    end type

    interface viewed
        module procedure viewed_vector, viewed_block
    end interface

    interface string_of
        module procedure string_at, string_in
    end interface

contains

    type(spf_array) function vector_at(data, type, count)
        type(c_ptr), intent(in) :: data
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: count
        vector_at = spf_array(c_null_ptr, count, type)
        if (count > 0) vector_at%data = data
    end function

    type(spf_dense) function block_at(data, type, extents, transposed) result(block)
        type(c_ptr), intent(in) :: data
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: extents(2)
        logical, intent(in), optional :: transposed
        block = spf_dense(vector_at(data, type, product(extents)), extents(1), extents(2), &
                          extents(1), SPF_COLUMN_MAJOR)
        if (.not. present(transposed)) return
        if (transposed) &
            block = spf_dense(block%values, block%cols, block%rows, block%leading, SPF_ROW_MAJOR)
    end function

    type(argument) function ordinary(data, type, rows, cols)
        type(c_ptr), intent(in) :: data
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: rows
        integer(c_int64_t), intent(in), optional :: cols
        integer(c_int64_t) :: extents(2)
        extents = [rows, 1_c_int64_t]
        if (present(cols)) extents(2) = cols
        ordinary = argument(block_at(data, type, extents), .true.)
    end function

    type(argument) function viewed_vector(vector)
        type(spf_array), intent(in) :: vector
        viewed_vector%given%values = vector
    end function

    type(argument) function viewed_block(block)
        type(spf_dense), intent(in) :: block
        viewed_block%given = block
    end function

    subroutine fail(scope, status, message)
        type(call_scope), intent(inout) :: scope
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: message
        character(len(message) + 1), target :: text
        text = message//c_null_char
        if (scope%status == SPF_OK) scope%status = c_spf_set_error(status, c_loc(text))
    end subroutine

    subroutine copy(scope, from, to)
        type(call_scope), intent(inout) :: scope
        type(spf_array), intent(in) :: from, to
        if (scope%status == SPF_OK) scope%status = c_spf_array_copy(scope%context, from, to)
    end subroutine

    subroutine stage_indices(scope, array)
        type(call_scope), intent(inout) :: scope
        type(staged), target, intent(inout) :: array
        integer :: failed
        allocate (array%from_zero(array%given%size), source=0_c_int64_t, stat=failed)
        if (failed /= 0) then
            call fail(scope, SPF_ERROR_OUT_OF_MEMORY, 'no host memory for a copy of the indices')
            return
        end if
        array%on_host = vector_at(c_loc(array%from_zero), SPF_I64, array%given%size)
        if (array%role == WRITE_INDICES) return
        call copy(scope, array%given, array%on_host)
        array%from_zero(:) = max(array%from_zero, -huge(array%from_zero)) - 1
    end subroutine

    ! Sets array%view. `may_stay` says that the function takes host memory on a GPU too.
    subroutine stage(scope, array, given, role, may_stay)
        type(call_scope), intent(inout) :: scope
        type(staged), target, intent(out) :: array
        type(argument), intent(in) :: given
        integer, intent(in) :: role
        logical, intent(in) :: may_stay
        array%role = role
        array%view = given%given
        array%given = given%given%values
        array%on_host = array%given
        if (role >= READ_INDICES) call stage_indices(scope, array)
        array%view%values = array%on_host

        if (scope%status /= SPF_OK .or. may_stay .or. array%given%size <= 0) return
        if (.not. (given%is_ordinary .or. role >= READ_INDICES)) return
        if (c_spf_context_backend(scope%context) /= SPF_BACKEND_CUDA) return
        scope%status = c_spf_array_alloc(scope%context, array%on_host%type, array%on_host%size, &
                                         c_loc(array%on_device))
        call copy(scope, array%on_host, array%on_device)
        array%view%values = array%on_device
    end subroutine

    ! Brings back what the function wrote, which an unconverged solve has done too.
    subroutine unstage(scope, array)
        type(call_scope), intent(inout) :: scope
        type(staged), target, intent(inout) :: array
        type(call_scope) :: back
        back%context = scope%context
        if (any(scope%status == [SPF_OK, SPF_ERROR_NOT_CONVERGED]) .and. &
            any(array%role == [WRITE, WRITE_INDICES])) then
            if (c_associated(array%on_device%data)) call copy(back, array%on_device, array%on_host)
            if (array%role == WRITE_INDICES) then
                array%from_zero(:) = array%from_zero + 1
                call copy(back, array%on_host, array%given)
            end if
        end if
        if (back%status /= SPF_OK) scope%status = back%status
        if (c_associated(array%on_device%data)) &
            call c_spf_array_free(scope%context, c_loc(array%on_device))
    end subroutine

    subroutine count_from_one(scope, flags)
        type(call_scope), intent(inout) :: scope
        integer(c_int), intent(inout) :: flags
        if (iand(flags, SPF_BORROW) /= 0) call fail(scope, SPF_ERROR_UNSUPPORTED, &
            'SPF_BORROW needs indices from 0, and in Fortran they count from 1')
        flags = ior(flags, SPF_ONE_BASED)
    end subroutine

    subroutine check_results(scope, results, columns)
        type(call_scope), intent(inout) :: scope
        integer, intent(in) :: results
        integer(c_int64_t), intent(in) :: columns
        character(80) :: message
        if (results == columns) return
        write (message, '(a, i0, a, i0, a)') 'there are ', results, ' results for ', columns, &
            ' columns'
        call fail(scope, SPF_ERROR_INVALID_ARGUMENT, trim(message))
    end subroutine

    ! Tells the reader of a message which seems to name a position that C counted it.
    subroutine explain_numbering(status)
        integer(c_int), intent(in) :: status
        character(*), parameter :: note = ' (the library numbers rows, columns and entries from 0)'
        character(:), allocatable :: message
        type(call_scope) :: amended
        if (any(status == [SPF_OK, SPF_ERROR_PARSE, SPF_ERROR_FILE])) return
        message = string_of(c_spf_last_error())
        if (index(message, note) > 0) return ! a call within a callback has failed
        if (any([index(message, 'row '), index(message, 'column '), index(message, 'entry '), &
                 index(message, '[')] > 0)) call fail(amended, status, message//note)
    end subroutine

    ! As with Fortran's own statements, a failure stops the program unless `stat` is there.
    subroutine report(scope, name, stat)
        type(call_scope), intent(in) :: scope
        character(*), intent(in) :: name
        integer, intent(out), optional :: stat
        character(:), allocatable :: message
        call explain_numbering(scope%status)
        if (present(stat)) stat = scope%status
        if (present(stat) .or. scope%status == SPF_OK) return
        message = name//': '//string_of(c_spf_last_error())
        error stop message
    end subroutine

    pure integer(c_int64_t) function as_int64(number)
        class(*), intent(in) :: number
        select type (number)
        type is (integer(c_int32_t))
            as_int64 = number
        type is (integer(c_int64_t))
            as_int64 = number
        class default
            error stop 'sparsefmt: a size or an index is not an integer of 32 or 64 bits'
        end select
    end function

    type(c_spf_complex) function pair_of(z)
        complex(c_double_complex), intent(in) :: z
        pair_of = c_spf_complex(real(z), aimag(z))
    end function

    complex(c_double_complex) function complex_of(pair)
        type(c_spf_complex), intent(in) :: pair
        complex_of = cmplx(pair%re, pair%im, c_double_complex)
    end function

    ! The characters before the first NUL.
    function string_in(characters) result(string)
        character(kind=c_char), intent(in) :: characters(:)
        character(:), allocatable :: string
        integer :: length
        length = 0
        do while (characters(length + 1) /= c_null_char)
            length = length + 1
        end do
        string = transfer(characters(:length), repeat(' ', length))
    end function

    ! NULL gives ''.
    function string_at(address) result(string)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: string
        character(kind=c_char), pointer :: characters(:)
        string = ''
        if (.not. c_associated(address)) return
        call c_f_pointer(address, characters, [huge(0)])
        string = string_in(characters)
    end function

end module
