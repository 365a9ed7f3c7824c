"""Reads the declarations of <sparsefmt.h>, which keep to a small part of C."""

import re
from dataclasses import dataclass
from pathlib import Path

POINTER = r"\(\*(\w+)\)\(([^)]*)\)"  # to a function: its name and parameters


@dataclass(frozen=True)
class Variable:
    """A parameter or a field. Its type is spelled as in `const spf_matrix*`."""

    type: str
    name: str
    length: str = ""  # of a field that is an array

    @property
    def base(self) -> str:
        return self.type.replace("const", "").strip("* ")


@dataclass(frozen=True)
class Function:
    result: Variable  # with the function's name
    parameters: list[Variable]

    @property
    def name(self) -> str:
        return self.result.name


def text_of(include: Path, header: str, seen: set[str]) -> str:
    """The header without comments, and with each of the library's that it includes, once."""
    if header in seen:
        return ""
    seen.add(header)
    text = re.sub(r"/\*.*?\*/", "", (include / header).read_text(), flags=re.S)
    return re.sub(r"#include <(sparsefmt/.*)>", lambda m: text_of(include, m[1], seen), text)


def variables(declaration: str) -> list[Variable]:
    """Those of one declaration, such as `int64_t rows, cols`."""
    words = " ".join(declaration.split())
    match = re.fullmatch(r"([^,]*[ *])(\w+(?:, \w+)*)(?:\[(\w+)\])?", words)
    if not match:
        raise ValueError(f"cannot read the declaration `{words}`")
    spelling = re.sub(r" ?\* ?", "*", match[1]).strip()
    return [Variable(spelling, name, match[3] or "") for name in match[2].split(", ")]


def function(head: str, parameters: str) -> Function:
    listed = [] if parameters == "void" else parameters.split(",")
    return Function(variables(head)[0], [variables(parameter)[0] for parameter in listed])


class Headers:
    def __init__(self, include: Path) -> None:
        text = text_of(include, "sparsefmt.h", set())
        code = re.sub(r"^#(.*\\\n)*.*", "", text, flags=re.M)
        self.constants: dict[str, str] = dict(
            re.findall(r"#define (SPF_\w+) \(?(-?\d+)\)?$", text, flags=re.M)
            + re.findall(r"(SPF_\w+) = (-?\d+)", code)
        )
        self.enumerations: list[str] = re.findall(r"typedef enum {[^}]*} (\w+);", code)
        self.handles: list[str] = re.findall(r"typedef struct (\w+) \1;", code)
        self.structs: dict[str, list[Variable]] = {}
        self.callbacks = [
            function(result + name, parameters)
            for result, name, parameters in re.findall(rf"typedef (\w+ ){POINTER}", code)
        ]
        self.functions = [
            function(*found) for found in re.findall(r"SPF_API ([^(]*)\(([^)]*)\)", code)
        ]
        for body, name in re.findall(r"typedef struct {([^}]*)} (\w+);", code):
            lines = body.split(";")[:-1]
            self.structs[name] = [field for line in lines for field in self.fields(name, line)]

    def fields(self, struct: str, declaration: str) -> list[Variable]:
        """A pointer to a function that has no typedef gets one here, named for its field."""
        match = re.fullmatch(rf"\s*(.*?){POINTER}", declaration)
        if not match:
            return variables(declaration)
        typedef = f"{struct}_{match[2]}_function"
        self.callbacks.append(function(match[1] + typedef, match[3]))
        return [Variable(typedef, match[2])]
