"""The Fortran procedures for one C function: a wrapper, and a specific one for each array type."""

from itertools import product

import meanings
from headers import Function, Headers, Variable
from parameters import Parameter, keeps_context, parameter, roles_of
from scalars import scalar

STAT = Parameter("stat", "integer, intent(out), optional", "", optional=True)
VIEW = "view"  # stands beside the element types, for an spf_array or spf_dense


def reports_status(f: Function) -> bool:
    return f.result.type == "spf_status" and f.name != "spf_set_error"


def purity(f: Function) -> str:
    """Getters are pure, so that a declaration may size an array by one. Reading a string is not."""
    return "" if f.result.type in ("spf_status", "void", "const char*") else "pure "


def dummies(api: Headers, f: Function) -> list[Parameter]:
    """In C's order, but with the optional ones last."""
    listed = [parameter(api, f, v) for v in f.parameters] + [STAT] * reports_status(f)
    return sorted((p for p in listed if p.type), key=lambda p: p.optional)


def procedure(kind: str, name: str, arguments: list[Parameter], body: list[str]) -> list[str]:
    """Callbacks may call the module, so every procedure is recursive."""
    head = f"recursive {kind} {name}({', '.join(p.name for p in arguments)})"
    head += " result(answer)" if kind == "function" else ""
    return [head, *(f"{p.type} :: {p.name}" for p in arguments), *body, f"end {kind}"]


def context_of(api: Headers, f: Function) -> str:
    for v in f.parameters:
        if v.base in api.handles and v.type.count("*") == 1:
            if keeps_context(api, v.base):
                return f"{v.name}%context"
            handle = f"{v.name}%handle"
            return handle if v.base == "spf_context" else f"c_{v.base}_context({handle})"
    return "c_null_ptr"


def wrapper(api: Headers, f: Function, name: str) -> list[str]:
    passed = [parameter(api, f, v) for v in f.parameters]
    variables = [line for p in passed for line in p.variables]
    before = [line for p in passed for line in p.before]
    after = [line for p in passed for line in p.after]
    call = f"c_{f.name}({', '.join(p.actual for p in passed)})"
    kind = "subroutine"
    if reports_status(f):
        variables.append("type(call_scope) :: scope")
        before.insert(0, f"scope%context = {context_of(api, f)}")
        call = f"if (scope%status == SPF_OK) scope%status = {call}"
        after.append(f"call report(scope, '{f.name}', stat)")
    elif f.result.type == "void":
        call = f"call {call}"
    else:
        kind, result = "function", scalar(api, Variable(f.result.type, f.name.split("_")[-1]))
        variables.append(f"{result.type} :: answer")
        call = "answer = " + result.from_c.format(call)
    head, *rest = procedure(kind, name, dummies(api, f), [*variables, *before, call, *after])
    return [purity(f) + head, *rest]


def type_choices(f: Function) -> list[dict[Variable, str]]:
    """Each array of indices has a type of its own, and the other arrays share one."""
    roles = roles_of(f)
    elements = meanings.ELEMENT_TYPES.get(f.name, meanings.VALUE_TYPES)
    if f.name == "spf_array_copy":
        pairs = [(t, VIEW) for t in elements] + [(VIEW, t) for t in [*elements, VIEW]]
        return [dict(zip(roles, pair)) for pair in pairs]
    index_roles = (meanings.READ_INDICES, meanings.WRITE_INDICES)
    indices = [v for v in roles if roles[v] in index_roles or v.name in meanings.DISTANCES]
    others = [v for v in roles if v not in indices]
    return [
        dict(zip(indices, kinds)) | dict.fromkeys(others, element)
        for kinds in product([*meanings.INDEX_TYPES, VIEW], repeat=len(indices))
        for element in ([*elements, VIEW] if others else [VIEW])
    ]


def typed_array(v: Variable, role: meanings.Role, element: str) -> Parameter:
    if element == VIEW:
        return Parameter(v.name, f"type({v.type}), intent(in)", f"viewed({v.name})")
    intent = "inout" if role in (meanings.WRITE, meanings.WRITE_INDICES) else "in"
    shape, extents = (":", [""]) if v.type == "spf_array" else (":, :", [", 1", ", 2"])
    sizes = ", ".join(f"size({v.name}{extent}, kind=c_int64_t)" for extent in extents)
    return Parameter(
        v.name,
        f"{meanings.ALL_TYPES[element]}, dimension({shape}), contiguous, target, intent({intent})",
        f"ordinary(c_loc({v.name}), SPF_{element.upper()}, {sizes})",
    )


def specifics(api: Headers, f: Function) -> dict[str, list[str]]:
    """By name; each calls the wrapper NAME_any. There are none for a function without arrays."""
    roles, arguments, found = roles_of(f), dummies(api, f), {}
    for choice in type_choices(f) if roles else []:
        arrays = {v.name: typed_array(v, roles[v], element) for v, element in choice.items()}
        actuals = [arrays[p.name].actual if p.name in arrays else p.name for p in arguments]
        name = "_".join([f.name, *choice.values()])
        call = f"call {f.name}_any({', '.join(actuals)})"
        typed = [arrays.get(p.name, p) for p in arguments]
        found[name] = procedure("subroutine", name, typed, [call])
    return found
