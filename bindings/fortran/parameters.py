"""How each parameter of a C function appears in Fortran, and the code that passes it."""

from dataclasses import dataclass, field, replace

import meanings
from headers import Function, Headers, Variable
from scalars import STRING, c_type, is_callback, scalar

VIEWS = ("spf_array", "spf_dense")


@dataclass
class Parameter:
    name: str
    type: str  # of the dummy argument, with its attributes; empty if there is none
    actual: str  # what C is given
    variables: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    optional: bool = False


def is_optional(v: Variable) -> bool:
    return v.name == "options" or f"{v.type} {v.name}" in meanings.OPTIONAL


def if_present(name: str, statements: list[str]) -> list[str]:
    return [f"if (present({name})) then", *statements, "end if"] if statements else []


def make_optional(api: Headers, v: Variable, p: Parameter) -> Parameter:
    """C gets zero or NULL for what is absent."""
    given = f"given_{v.name}"
    nothing = "c_null_ptr" if "*" in v.type else "0"
    return Parameter(
        p.name,
        p.type + ", optional",
        given,
        [*p.variables, f"{c_type(api, v)} :: {given}"],
        [f"{given} = {nothing}", *if_present(v.name, [*p.before, f"{given} = {p.actual}"])],
        if_present(v.name, p.after),
        optional=True,
    )


def by_value(api: Headers, v: Variable) -> Parameter:
    s = scalar(api, v)
    if v.type == "int64_t":
        return Parameter(v.name, "class(*), intent(in)", s.to_c.format(f"as_int64({v.name})"))
    if s.type == STRING:
        text = f"c_{v.name}"
        store = f"{text} = " + s.to_c.format(f"trim({v.name})")
        holder = f"{STRING}, target :: {text}"
        return Parameter(v.name, "character(*), intent(in)", f"c_loc({text})", [holder], [store])
    intent = "" if is_callback(api, v) else ", intent(in)"
    return Parameter(v.name, s.type + intent, s.to_c.format(v.name))


def through_copy(name: str, dummy: str, copy: str) -> Parameter:
    """C gets the address of the variable c_NAME, whose type is `copy`."""
    return Parameter(name, dummy, f"c_loc(c_{name})", [f"{copy}, target :: c_{name}"])


def output(api: Headers, v: Variable) -> Parameter:
    pointee = replace(v, type=v.type[:-1])
    s, copy = scalar(api, pointee), c_type(api, pointee)
    if pointee.type in VIEWS:
        return Parameter(v.name, f"{s.type}, target, intent(inout)", f"c_loc({v.name})")
    p = through_copy(v.name, f"{s.type}, intent(out)", copy)
    if copy != "type(c_spf_complex)":
        p.before = [f"c_{v.name} = " + ("c_null_ptr" if "*" in pointee.type else "0")]
    p.after = [f"{v.name} = " + s.from_c.format(f"c_{v.name}")]
    if keeps_context(api, v.base):
        p.after.append(f"{v.name}%context = scope%context")
    return p


def keeps_context(api: Headers, handle: str) -> bool:
    """Whether C cannot tell this handle's context, which copying an array to a GPU needs."""
    told = ["spf_context_context", *(f.name for f in api.functions)]
    return handle in api.handles and f"{handle}_context" not in told


def struct_input(api: Headers, v: Variable) -> Parameter:
    p = through_copy(v.name, f"type({v.base}), intent(in)", f"type(c_{v.base})")
    p.before = [f"c_{v.name}%size = c_sizeof(c_{v.name})"]
    for member in api.structs[v.base][1:]:
        s, source = scalar(api, member), f"{v.name}%{member.name}"
        store, value = f"c_{source} = ", s.to_c.format(source)
        if s.type == STRING:
            text = f"text_{member.name}"
            p.variables.append(f"{STRING}, target :: {text}")
            p.before += [f"if (allocated({source})) then", f"{text} = {value}"]
            p.before += [f"{store}c_loc({text})", "end if"]
        else:
            guard = f"if (associated({source})) " if is_callback(api, member) else ""
            p.before.append(guard + store + value)
    return p


def struct_output(api: Headers, v: Variable) -> Parameter:
    p = through_copy(v.name, f"type({v.base}), intent(out)", f"type(c_{v.base})")
    p.before = [f"c_{v.name}%size = c_sizeof(c_{v.name})"]
    for member in api.structs[v.base][1:]:
        target = f"{v.name}%{member.name}"
        p.after.append(f"{target} = " + scalar(api, member).from_c.format(f"c_{target}"))
    return p


def results(api: Headers, v: Variable) -> Parameter:
    """One for each column of the block b."""
    p = struct_output(api, v)
    p.type += ", dimension(:)"
    p.variables = [f"type(c_{v.base}), target, allocatable :: c_results(:)"]
    p.before = [
        "call check_results(scope, size(results), b%given%cols)",
        "allocate (c_results(size(results)))",
        f"c_results%size = c_sizeof(c_{v.base}())",
    ]
    return p


def handle_list(v: Variable) -> Parameter:
    dummy = f"type({v.base}), intent(in), dimension(:)"
    p = through_copy(v.name, dummy, "type(c_ptr), allocatable, dimension(:)")
    p.before = [f"allocate (c_{v.name}(size({v.name})))", f"c_{v.name}(:) = {v.name}%handle"]
    return p


def array(f: Function, v: Variable, role: meanings.Role) -> Parameter:
    name = "READ" if f.name in meanings.CONSTRUCTORS else role.name
    stays = ".true." if f.name in meanings.TAKE_HOST_MEMORY else ".false."
    return Parameter(
        v.name,
        "type(argument), intent(in)",
        f"c_{v.name}%view" + ("%values" if v.type == "spf_array" else ""),
        [f"type(staged), target :: c_{v.name}"],
        [f"call stage(scope, c_{v.name}, {v.name}, {name}, may_stay={stays})"],
        [f"call unstage(scope, c_{v.name})"],
    )


def roles_of(f: Function) -> dict[Variable, meanings.Role]:
    arrays = [v for v in f.parameters if v.type in VIEWS]
    roles = meanings.ROLES.get(f.name.removesuffix("_z"))
    if arrays and (roles is None or len(roles) not in (0, len(arrays))):
        raise ValueError(f"meanings.py does not say what {f.name} does with each of its arrays")
    return dict(zip(arrays, roles or []))


def required(api: Headers, f: Function, v: Variable) -> Parameter:
    if v in roles_of(f):
        return array(f, v, roles_of(f)[v])
    if v.type.endswith("*const*"):
        return handle_list(v)
    if v.name == "count" and any(other.name == "blocks" for other in f.parameters):
        return Parameter(v.name, "", "size(blocks, kind=c_int64_t)")
    if v.name == "results":
        return results(api, v)
    if f.name.endswith("_destroy"):
        dummy, forget = f"type({v.base}), intent(inout)", f"{v.name} = {v.base}()"
        return Parameter(v.name, dummy, f"{v.name}%handle", after=[forget])
    if v.base in api.structs and api.structs[v.base][0].name == "size":
        return struct_input(api, v) if v.type.startswith("const") else struct_output(api, v)
    is_input = v.type.startswith("const") or v.base in ("void", *api.handles)
    is_output = v.type.endswith("**") or (v.type.endswith("*") and not is_input)
    return output(api, v) if is_output else by_value(api, v)


def parameter(api: Headers, f: Function, v: Variable) -> Parameter:
    p = required(api, f, v)
    if is_optional(v):
        p = make_optional(api, v, p)
    if v.name == "flags" and f.name in meanings.CONSTRUCTORS:
        p.before.append(f"call count_from_one(scope, {p.actual})")
    return p
