"""The typed syntax tree of OpenCL source, from Clang."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CLANG = ["clang", "-x", "cl", "-cl-std=CL1.2", "-w"]
LOOPS = ("ForStmt", "WhileStmt", "DoStmt")
# A call to any other function is taken to have side effects.
PURE_FUNCTIONS = re.compile(
    r"get_\w+|convert_\w+|read_image\w+|vload\w+|f?(min|max|abs)|clamp|r?sqrt|exp2?|log2?|pow|sin|cos|tanh?"
    r"|erf|floor|ceil|fma|mad|dot"
)


@dataclass(eq=False)
class Node:
    kind: str
    type: str
    start: int
    end: int
    text: str
    name: str  # What it declares, refers to or calls.
    operator: str
    parent: Node | None = field(repr=False)
    children: list[Node] = field(default_factory=list)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator[Node]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def names(self) -> set[str]:
        return {node.name for node in self.walk() if node.kind == "DeclRefExpr"}

    @property
    def bare(self) -> Node:
        """The node without its parentheses and implicit conversions."""
        wrapped = self.kind in ("ParenExpr", "ImplicitCastExpr") and self.children
        return self.children[0].bare if wrapped else self

    @property
    def operand(self) -> str:
        """The text, in parentheses if an operator next to it could bind more tightly."""
        node = self
        while node.kind == "ImplicitCastExpr" and node.children:
            node = node.children[0]
        return f"({self.text})" if node.kind.endswith("Operator") else self.text

    @property
    def is_float(self) -> bool:
        return bool(re.fullmatch(r"(float|double)\d*", self.type))

    @property
    def is_integer(self) -> bool:
        return bool(re.fullmatch(r"u?(char|short|int|long)", self.type))

    @property
    def is_assignment(self) -> bool:
        return self.kind == "CompoundAssignOperator" or self.operator == "="

    @property
    def is_access(self) -> bool:
        return self.kind == "ArraySubscriptExpr" or (self.kind == "UnaryOperator" and self.operator == "*")

    @property
    def is_statement(self) -> bool:
        parent = self.parent
        if not parent or parent.kind == "CompoundStmt":
            return True
        if parent.kind == "IfStmt":
            return self is not parent.children[0]
        return parent.kind in ("ForStmt", "WhileStmt") and self is parent.children[-1]

    @property
    def is_pure(self) -> bool:
        return not any(
            node.is_assignment
            or node.operator in ("++", "--")
            or (node.kind == "CallExpr" and not PURE_FUNCTIONS.fullmatch(node.name))
            for node in self.walk()
        )

    def is_binary(self, *operators: str) -> bool:
        return self.operator in operators and len(self.children) == 2


@dataclass
class Program:
    text: str
    places: list[str]  # For each line of the text, the file and line that it came from.
    functions: dict[str, Node]

    def reachable(self, kernels: set[str]) -> set[str]:
        found = kernels & self.functions.keys()
        called = {name for kernel in found for name in self.functions[kernel].names()} & self.functions.keys()
        return found if called <= found else self.reachable(found | called)


def type_of(entry: Any) -> str:
    """The type as OpenCL spells it, without typedefs, qualifiers and address spaces."""
    names = entry.get("type", {})
    name = names.get("desugaredQualType", names.get("qualType", ""))
    name = re.sub(r"\b(const|volatile|__private|__global|__local|__constant)\b", "", name)
    name = re.sub(r" __attribute__\(\(ext_vector_type\((\d+)\)\)\)", r"\1", name)
    return " ".join(name.split()).replace("unsigned ", "u")


def end_of(location: Any, text: str) -> int:
    token = location.get("expansionLoc", location)
    end: int = token.get("offset", 0) + token.get("tokLen", 0)
    if "expansionLoc" in location and text[end : end + 1] == "(":  # A macro such as as_float(x).
        depth = 0
        for at in range(end, len(text)):
            depth += (text[at] == "(") - (text[at] == ")")
            if depth == 0:
                return at + 1
    return end


def node_of(entry: Any, text: str, parent: Node | None) -> Node:
    first, last = (entry.get("range", {}).get(side, {}) for side in ("begin", "end"))
    start, end = first.get("expansionLoc", first).get("offset", 0), end_of(last, text)
    name = entry.get("referencedDecl", entry).get("name", "")
    node = Node(entry.get("kind", ""), type_of(entry), start, end, text[start:end], name, "", parent)
    if "expansionLoc" in first and last.get("expansionLoc", {}).get("offset") == start:
        node.kind = "CallExpr" if "(" in node.text else "Macro"
        return node
    node.operator = entry.get("opcode", "")
    inner = [each for each in entry.get("inner", []) if not each.get("kind", "").endswith("Attr")]
    node.children = [node_of(each, text, node) for each in inner]
    if node.kind == "CallExpr":
        node.name = node.children[0].bare.name
    return node


def parse(sources: list[Path], options: list[str]) -> Program:
    """Expands the sources' own macros and headers, so that their code can be changed too, and parses them."""
    includes = "".join(f'#include "{source}"\n' for source in sources)
    # OpenCL's own macros are left to the device. Few CPUs have arithmetic in f16.
    command = [*CLANG, "-E", "-cl-no-stdinc", "-Xclang", "-cl-ext=-cl_khr_fp16", *options, "-"]
    expanded = subprocess.run(command, input=includes, stdout=subprocess.PIPE, encoding="latin-1", check=True)
    lines, places, file, number = [], [], "", 0
    for line in expanded.stdout.splitlines():
        if marker := re.match(r'# (\d+) "(.*)"', line):
            file, number = Path(marker[2]).name, int(marker[1])
            continue
        if line.strip():
            lines.append(line)
            places.append(f"{file}:{number}")
        number += 1
    text = "\n".join(lines) + "\n"
    # Errors are left to the device's compiler, which may know more extensions.
    command = [*CLANG, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"]
    tree = json.loads(subprocess.run(command, input=text, capture_output=True, encoding="latin-1").stdout)
    functions = {
        entry["name"]: node_of(entry, text, None)
        for entry in tree["inner"]
        if entry["kind"] == "FunctionDecl"
        and "includedFrom" not in entry["loc"]
        and any(each["kind"] == "CompoundStmt" for each in entry.get("inner", []))
    }
    return Program(text, places, functions)
