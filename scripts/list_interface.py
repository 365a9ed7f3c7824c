#!/usr/bin/env python3
"""Prints a library's binary interface: exported symbols, struct layouts and enum values.

The types come from the debugging information of the compiled headers, so nothing is listed by
hand. `make check-interface` compares the output with tests/interface/.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Entry:
    """One entry of the DWARF tree."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.attributes.get("name", "")


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def parse_dwarf(dump: str) -> dict[int, Entry]:
    """Reads `readelf --debug-dump=info` into entries by offset."""
    entries: dict[int, Entry] = {}
    path: list[Entry] = []
    for line in dump.splitlines():
        if start := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = entries[int(start[2], 16)] = Entry(start[3])
            del path[int(start[1]) :]
            if path:
                path[-1].children.append(entry)
            path.append(entry)
        elif attribute := re.match(r"\s+<\w+>\s+DW_AT_(\w+)\s*:.*?(\S+)\s*$", line):
            path[-1].attributes[attribute[1]] = attribute[2]
    return entries


def describe_types(compiler: list[str], header: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        target = str(Path(folder, "header.o"))
        flags = ["-g", "-fno-eliminate-unused-debug-types", "-xc", "-c", "-", "-o", target]
        output_of(compiler + flags, f"#include <{header}>\n")
        entries = parse_dwarf(output_of(["readelf", "--debug-dump=info", target]))

    for entry in entries.values():
        if entry.tag == "enumerator" and entry.name.startswith("SPF_"):
            yield f"enum {entry.name} = {int(entry.attributes['const_value'], 0)}"
        elif entry.tag == "typedef" and entry.name.startswith("spf_"):
            layout = entries[int(entry.attributes["type"].strip("<>"), 16)]
            if layout.tag == "structure_type" and layout.children:
                yield f"struct {entry.name} size {int(layout.attributes['byte_size'], 0)}"
                for member in layout.children:
                    offset = int(member.attributes["data_member_location"], 0)
                    yield f"struct {entry.name}.{member.name} offset {offset}"


def declared_functions(compiler: list[str], header: str) -> set[str]:
    text = output_of(compiler + ["-E", "-P", "-xc", "-"], f"#include <{header}>\n")
    return set(re.findall(r'visibility\("default"\)[^;(]*?\b(spf_\w+)\s*\(', text))


def exported_symbols(library: str) -> set[str]:
    table = output_of(["nm", "--dynamic", "--defined-only", library])
    names = {line.split()[-1] for line in table.splitlines()}
    # Only the MPI library of the same version calls that one.
    return names - {"spf_private_entry_points"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, help="C compiler with its include flags")
    parser.add_argument("--beyond", help="leave out what this other header declares")
    parser.add_argument("header", help="the library's header, as in #include <...>")
    parser.add_argument("library", help="the shared library")
    arguments = parser.parse_args()

    compiler = shlex.split(arguments.compiler)
    types = set(describe_types(compiler, arguments.header))
    declared = declared_functions(compiler, arguments.header)
    if arguments.beyond:
        types -= set(describe_types(compiler, arguments.beyond))
        declared -= declared_functions(compiler, arguments.beyond)

    exported = exported_symbols(arguments.library)
    problems = [f"{name} is declared but not exported" for name in sorted(declared - exported)]
    problems += [f"{name} is exported but not declared" for name in sorted(exported - declared)]
    if problems:
        sys.exit("\n".join(f"{arguments.library}: {problem}" for problem in problems))
    print("\n".join(sorted(types | {f"function {name}" for name in exported})))


if __name__ == "__main__":
    main()
