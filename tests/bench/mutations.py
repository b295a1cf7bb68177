"""The faults and the harmless rewrites that planted_faults.py makes."""

from __future__ import annotations

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from syntax_tree import LOOPS, Node, Program

# A kind of change, the node that it replaces, and the new text.
Edits = Iterator[tuple[str, Node, str]]

WRONG_OPERATORS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "|",
    "&&": "||", "||": "&&", "==": "!=", "!=": "==", "<": ">", ">": "<", "<=": ">=", ">=": "<=",
    "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=",
}  # fmt: skip
WRONG_FUNCTIONS = {"min": "max", "max": "min", "fmin": "fmax", "fmax": "fmin", "sin": "cos", "cos": "sin"}
WRONG_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
MIRRORED = {"+": "+", "*": "*", "==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

# It needs no arithmetic in f16, which few CPUs have.
THROUGH_HALF = """float{0} through_half{0}(float{0} x) {{
    ushort bits[16];
    vstore_half{0}(x, 0, (half*)bits);
    return vload_half{0}(0, (half*)bits);
}}
"""


@dataclass(frozen=True)
class Mutant:
    kind: str
    source: str
    diff: str


def loop_condition(loop: Node) -> Node:
    return loop.children[{"ForStmt": 2, "WhileStmt": 0, "DoStmt": 1}[loop.kind]]


def steps_loop(node: Node) -> bool:
    """Whether it is part of what advances a loop. A fault there mostly hangs, which says little."""
    conditions = [loop_condition(loop) for loop in node.ancestors() if loop.kind in LOOPS]
    return any(
        each.is_assignment
        and not (each.parent and each.parent.kind == "ForStmt" and each is each.parent.children[0])
        and any(each.children[0].bare.name in condition.names() for condition in conditions)
        for each in (node, *node.ancestors())
    )


def is_loop_condition(node: Node) -> bool:
    return bool(node.parent and node.parent.kind in LOOPS and node is loop_condition(node.parent))


def assigned_value(node: Node) -> Node | None:
    if node.is_assignment or (node.kind in ("VarDecl", "ReturnStmt") and node.children):
        return node.children[-1]
    return None


def loop_start(loop: Node) -> Node | None:
    """The declaration or assignment of the counter in the head of a for loop."""
    first = loop.children[0]
    if first.kind == "DeclStmt" and len(first.children) == 1:
        first = first.children[0]
    return first if first.is_integer and assigned_value(first) else None


def changed_operators(node: Node) -> Edits:
    kind = "changed operator"
    if node.is_binary(*WRONG_OPERATORS) and not is_loop_condition(node):
        left, right = node.children
        if not (node.operator in ("+", "-") and right.text == "0"):
            yield kind, node, f"({left.operand} {WRONG_OPERATORS[node.operator]} {right.operand})"
    elif node.kind == "UnaryOperator" and node.operator in ("-", "!"):
        yield kind, node, node.children[0].operand
    elif node.kind == "CallExpr" and node.name in WRONG_FUNCTIONS:
        yield kind, node.children[0], WRONG_FUNCTIONS[node.name]


def changed_bounds(node: Node) -> Edits:
    kind = "changed bound"
    if node.is_binary(*WRONG_BOUNDS):
        left, right = node.children
        if not (is_loop_condition(node) and node.operator == ">" and right.text == "0"):  # It might not end.
            yield kind, node, f"{left.operand} {WRONG_BOUNDS[node.operator]} {right.operand}"
        if right.is_integer:
            yield kind, right, f"({right.operand} {'-' if node.operator in ('<', '>=') else '+'} 1)"
    elif node.kind == "ForStmt" and (start := loop_start(node)):
        yield kind, start.children[-1], f"{start.children[-1].operand} + 1"
    elif node.kind == "ArraySubscriptExpr" and node.children[1].is_integer:
        yield "index off by one", node.children[1], f"{node.children[1].operand} + 1"


def dropped_code(node: Node) -> Edits:
    stores = node.is_assignment or (node.kind == "CallExpr" and re.match("write_|vstore|atom", node.name))
    if stores and node.is_statement:
        yield "dropped store", node, "(void)0"
    if node.is_binary("+", "-", "&&", "||") or (node.is_binary("*", "/") and node.is_float):
        left, right = node.children
        if right.text != "0":
            yield "dropped term", node, left.operand
        if node.operator in ("+", "*", "&&", "||") and right.type == node.type:
            yield "dropped term", node, right.operand
    if node.kind == "CallExpr" and re.fullmatch("f?(abs|min|max)|clamp", node.name):
        for argument in node.children[1 : 2 if node.name == "clamp" else 3]:
            yield "dropped abs, max or clamp", node, argument.operand
    if node.kind == "ConditionalOperator":
        for branch in node.children[1:]:
            yield "dropped abs, max or clamp", node, branch.operand


def narrower_types(node: Node) -> Edits:
    kind, value = "narrower type", assigned_value(node)
    if not value or value.kind == "InitListExpr" or not value.names():
        return
    scalar, width = re.findall(r"^(\D*)(\d*)", value.type)[0]
    if value.is_float and scalar == "float":
        yield kind, value, f"through_half{width}({value.text})"
    elif value.is_float:
        yield kind, value, f"convert_double{width}(convert_float{width}({value.text}))"
    elif value.is_integer and any(each.is_access for each in node.walk()):  # Small jobs have small indices.
        for narrow in {"char": [], "short": ["uchar"]}.get(scalar.lstrip("u"), ["uchar", "short"]):
            yield kind, value, f"({narrow}){value.operand}"


def faults(node: Node) -> Edits:
    if not steps_loop(node):
        for make in (changed_operators, changed_bounds, dropped_code, narrower_types):
            yield from make(node)


def is_operation(node: Node, type: str, *operators: str) -> bool:
    """Whether it is one of these operations, and is done in this type."""
    return node.bare.is_binary(*operators) and node.bare.type == type


def converted(node: Node, type: str) -> str:
    return node.text if node.bare.type == type else f"({type})({node.text})"


def fused(product: Node, addend: str, sign: str = "") -> Iterator[str]:
    a, b = (converted(factor, product.type) for factor in product.bare.children)
    for function in ("fma", "mad"):
        yield f"{function}({f'-({a})' if sign == '-' else a}, {b}, {addend})"


def rewritten_operations(node: Node) -> Edits:
    if node.kind != "BinaryOperator" or not node.is_pure:
        return
    (left, right), operator, type = node.children, node.operator, node.type
    if operator in MIRRORED and left.text != right.text:
        kind = "commuted floats" if left.is_float else "commuted integers"
        yield kind, node, f"({right.operand} {MIRRORED[operator]} {left.operand})"
    if not node.is_float or operator not in ("+", "-", "/"):
        return
    if operator == "/":
        divisor = right.bare
        if divisor.kind == "FloatingLiteral" or divisor.is_integer:
            one = "1.0f" if type.startswith("float") else "1.0"
            yield "reciprocal", node, f"({left.operand} * ({one} / {right.operand}))"
        if left.bare.text in ("1", "1.0f", "1.f") and divisor.kind == "CallExpr" and divisor.name == "sqrt":
            yield "reciprocal", node, f"r{divisor.text}"
        return
    if is_operation(left, type, "+"):
        a, b = left.bare.children
        if b.bare.type == type or right.bare.type == type:
            yield "reassociated sum", node, f"({a.operand} + ({b.operand} {operator} {right.operand}))"
    if is_operation(left, type, "*"):
        addend = converted(right, type)
        for call in fused(left, addend if operator == "+" else f"-({addend})"):
            yield "fma or mad", node, call
    if is_operation(right, type, "*"):
        for call in fused(right, converted(left, type), operator):
            yield "fma or mad", node, call
    if type == "float" and is_operation(left, type, "+", "-", "*"):
        a, b = left.bare.children
        wide = f"((double){a.operand} {left.bare.operator} {b.operand})"
        yield "wider arithmetic", node, f"((float)({wide} {operator} {right.operand}))"


def rewritten_assignments(node: Node) -> Edits:
    if node.kind != "CompoundAssignOperator" or not all(child.is_pure for child in node.children):
        return
    (target, value), operator = node.children, node.operator[:-1]
    yield "spelt out", node, f"{target.text} = {target.operand} {operator} {value.operand}"
    if node.is_float and operator in ("+", "-") and is_operation(value, node.type, "*"):
        for call in fused(value, target.text, operator):
            yield "fma or mad", node, f"{target.text} = {call}"
    if node.is_float and operator == "+" and is_operation(value, node.type, "+"):
        a, b = value.bare.children
        yield "reassociated sum", node, f"{target.text} = {target.operand} + {a.operand} + {b.operand}"


def sums_only(body: Node, counter: str, limits: set[str]) -> bool:
    """Whether a loop's body only adds to sums that nothing in the loop reads, so that any order is right."""
    statements = body.children if body.kind == "CompoundStmt" else [body]
    declared = [node for each in statements if each.kind == "DeclStmt" for node in each.children]
    sums = [each for each in statements if each.kind != "DeclStmt"]
    if not sums or not all(each.is_binary("+=") and each.children[0].is_pure for each in sums):
        return False
    terms = declared + [each.children[1] for each in sums]
    read = limits.union(*(term.names() for term in terms))
    varying = {counter, *(node.name for node in declared)}
    for each in sums:
        target = each.children[0]
        base = next((node.name for node in target.walk() if node.kind == "DeclRefExpr"), "")
        if base in read or target.names() & varying or (target.is_integer and each.children[1].is_float):
            return False
    return counter not in limits and all(term.is_pure for term in terms)


def reversed_loops(node: Node) -> Edits:
    if node.kind != "ForStmt" or not (start := loop_start(node)):
        return
    _, _, condition, step, body = node.children
    counter, first = start.name or start.children[0].text, start.children[-1]
    if not condition.is_binary("<", "<=") or step.text not in (f"{counter}++", f"++{counter}"):
        return
    tested, limit = condition.children
    if tested.text != counter or not (limit.is_integer and limit.is_pure and first.is_pure):
        return
    if sums_only(body, counter, first.names() | limit.names()):
        last = limit.operand + (" - 1" if condition.operator == "<" else "")
        mirrored, text = f"(({start.type})({last} - ({counter} - {first.operand})))", body.text
        uses = {
            use.start - body.start for use in body.walk() if use.kind == "DeclRefExpr" and use.name == counter
        }
        for at in sorted(uses, reverse=True):
            text = text[:at] + mirrored + text[at + len(counter) :]
        yield "sum run backwards", body, text


def rewritten_functions(node: Node) -> Edits:
    if node.kind != "FunctionDecl":
        return
    body = next(child for child in node.children if child.kind == "CompoundStmt")
    nodes = list(body.walk())
    if any(each.is_float and each.is_binary("*") for each in nodes):
        yield "FP_CONTRACT off", body, "{\n#pragma OPENCL FP_CONTRACT OFF\n" + body.text[1:]
    sums = {each.children[0].text for each in nodes if each.is_binary("+=")}
    addressed = {
        each.children[0].text for each in nodes if each.kind == "UnaryOperator" and each.operator == "&"
    }
    for each in nodes:
        if each.kind == "DeclStmt" and len(each.children) == 1 and each.is_statement:
            variable = each.children[0]
            if variable.type == "float" and variable.name in sums - addressed and variable.children:
                yield "wider accumulator", variable, f"double {variable.name} = {variable.children[0].text}"


def rewrites(node: Node) -> Edits:
    for make in (rewritten_operations, rewritten_assignments, reversed_loops, rewritten_functions):
        yield from make(node)


def mutant_of(program: Program, kind: str, node: Node, new: str) -> Mutant:
    text = program.text
    source = text[: node.start] + new + text[node.end :]
    if half := re.match(r"through_half(\d*)", new):
        source = THROUGH_HALF.format(half[1]) + source
    place = program.places[text.count("\n", 0, node.start)]
    before = text[text.rfind("\n", 0, node.start) + 1 : node.start]
    after = text[node.end : text.find("\n", node.end)]
    diff = f"{before[-50:]}[-{node.text}-]{{+{new}+}}{after[:50]}"
    if kind == "FP_CONTRACT off":
        diff = "the whole function"
    return Mutant(kind, source, f"{place}: {kind}: {' '.join(diff.split())}")


def draw(
    program: Program, functions: set[str], make: Callable[[Node], Edits], most: int, seed: int
) -> list[Mutant]:
    """Draws mutants at random, from each kind in turn."""
    kinds: dict[str, dict[str, Mutant]] = defaultdict(dict)
    for name in sorted(functions):
        for node in program.functions[name].walk():
            for edit in make(node):
                mutant = mutant_of(program, *edit)
                kinds[mutant.kind][mutant.source] = mutant
    chance = random.Random(f"{seed} {sorted(functions)}")
    piles = [chance.sample(list(pile.values()), len(pile)) for pile in kinds.values()]
    chance.shuffle(piles)
    return [mutant for turn in itertools.zip_longest(*piles) for mutant in turn if mutant][:most]
