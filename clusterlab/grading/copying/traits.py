"""Reduce code to its traits: small parts that usually survive a disguise.

They are its operations, each with the operations that feed it. A variable stands for its value, so
names, comments, extra variables, conversions, helper functions and the order of independent lines
change nothing.
"""

import ast
from collections.abc import Hashable
from typing import NamedTuple

from clusterlab.grading.copying.tokens import words
from clusterlab.runner.cells import CELL_FILE

Traits = frozenset[Hashable]

_MODULES = ("np", "numpy", "math")
_SAME = {
    "average": "mean", "amin": "min", "amax": "max", "absolute": "abs", "newaxis": "None",
    "matmul": "MatMult", "dot": "MatMult",
}  # fmt: skip
_CONVERSIONS = ("array", "asarray", "stack", "vstack", "astype", "copy", "list", "int", "float")
_IN_ANY_ORDER = ("Add", "Mult", "Eq", "NotEq", "And", "Or")
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}


def of_code(source: str) -> Traits:
    """Return the operations. Code that Python cannot parse is read as prose."""
    try:
        tree = ast.parse(source, CELL_FILE)
        flow = _Flow(_helpers(tree) if source.count("def ") > 1 else {})
        flow.read(tree, {})
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset(words(source).values())
    return frozenset(flow.traits)


class _Value(NamedTuple):
    """The result of an operation, with hashes of its last step and of its last two steps."""

    operation: str
    one_step: int
    two_steps: int
    operands: tuple["_Value", ...]


_Names = dict[str, _Value]


class _Flow:
    """Follows the values through the code once, from top to bottom, and notes each operation."""

    def __init__(self, helpers: dict[str, ast.FunctionDef]) -> None:
        self.traits: set[Hashable] = set()
        self._helpers, self._unread = helpers, set(helpers)

    def read(self, node: ast.AST, names: _Names) -> _Value:
        """Return the value of an expression, or bind the `names` that a statement assigns."""
        operands: list[ast.AST]
        match node:
            case ast.Name(name):
                return names.get(name) or self._apply(name)
            case ast.Constant(value):
                is_whole = isinstance(value, float) and value.is_integer()
                text = "text" if isinstance(value, str) else repr(value)
                return self._apply(text.removesuffix(".0") if is_whole else text)
            case ast.Call(ast.Name(name), arguments) if name in self._unread:
                return self._read_helper(name, arguments, names)
            case ast.Call(ast.Name("map"), [function, items]):
                each = {"": self._apply("each", self.read(items, names))}
                call = ast.Call(function, [ast.Name("")], [])
                return self._apply("list of", self.read(call, names | each))
            case ast.FunctionDef(name) if name in self._helpers:
                return self._apply("")
            case ast.Subscript(array, ast.Tuple([row, ast.Slice(None, None, None)])):
                operation, operands = "Subscript", [array, row]
            case ast.While(ast.Compare(ast.Name() as i, [ast.Lt()], [stop]), body) if (
                self.read(i, names).operation == "0"
            ):
                rest = [line for line in body if not _adds_one(line, i.id)]
                counter = ast.Call(ast.Name("range"), [stop], [])
                return self.read(ast.For(i, counter, rest, []), names)
            case ast.Attribute() | ast.Call():
                operation, operands = _as_call(node, names)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op, *_], [right, *_]):
                operation, operands = type(op).__name__, [left, right]
            case ast.BoolOp(op) | ast.UnaryOp(op):
                operation, operands = type(op).__name__, _parts(node)
            case ast.Assign(targets, value):
                for target in targets:
                    self._bind(target, self.read(value, names), names)
                return self._apply("")
            case ast.AugAssign(target, op, value):
                return self.read(ast.Assign([target], ast.BinOp(target, op, value)), names)
            case ast.For(target, values) | ast.comprehension(target, values):
                self._bind(target, self._apply("each", self.read(values, names)), names)
                return self._read_all(_parts(node)[2:], names)
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                inner = dict(names)
                self._read_all(list(node.generators), inner)
                return self._apply("list of", self.read(item, inner))
            case ast.FunctionDef(args=given) | ast.Lambda(args=given):
                own = {a.arg: self._apply(f"argument {n}") for n, a in enumerate(given.args)}
                if isinstance(node, ast.FunctionDef):
                    names[node.name] = self._apply("function")
                return self._read_all(_parts(node), names | own)
            case ast.If(test) | ast.While(test):
                self._apply(type(node).__name__, self.read(test, names))
                return self._read_all(_parts(node)[1:], names)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item])):
                names[name] = self._apply("list of", self.read(item, names))
                return self._apply("")
            case ast.Expr(ast.Call(ast.Name("print"))) | ast.Assert():
                return self._apply("")
            case ast.Module() | ast.Expr():
                return self._read_all(_parts(node), names)
            case _:
                operation, operands = type(node).__name__, _parts(node)
        return self._apply(operation, *(self.read(operand, names) for operand in operands))

    def _read_helper(self, name: str, arguments: list[ast.expr], names: _Names) -> _Value:
        """Read a function in the place of its first call. Later calls add nothing new."""
        self._unread.remove(name)
        helper, values = self._helpers[name], [self.read(one, names) for one in arguments]
        inner = names | dict(zip((a.arg for a in helper.args.args), values, strict=False))
        *lines, last = helper.body
        self._read_all(list(lines), inner)
        return self.read(last.value or last if isinstance(last, ast.Return) else last, inner)

    def _read_all(self, nodes: list[ast.AST], names: _Names) -> _Value:
        for node in nodes:
            self.read(node, names)
        return self._apply("")

    def _bind(self, target: ast.expr, value: _Value, names: _Names) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for number, part in enumerate(target.elts):
                self._bind(part, self._apply("Subscript", value, self._apply(str(number))), names)
        else:
            self._apply("store", self.read(target, names), value)

    def _apply(self, operation: str, *operands: _Value) -> _Value:
        """Note an operation, in one spelling where there are several."""
        match operation, operands:
            case _, (value, *_) if operation in _CONVERSIONS:
                return value
            case "Subscript", (_Value("shape", operands=[array]), _Value("0")):
                return self._apply("len", array)
            case "Subscript", (_Value("Tuple", operands=items), _Value("0" | "1" | "2" as n)):
                return items[min(int(n), len(items) - 1)] if items else operands[0]
            case "Subscript", (items, _Value("each", operands=[counter])) if _counts(
                counter, items
            ):
                return self._apply("each", items)
            case "each", (_Value("enumerate", operands=[items]),):
                counter = self._apply("range", self._apply("len", items))
                return self._apply("Tuple", *(self._apply("each", one) for one in (counter, items)))
            case "each", (_Value("zip", operands=lists),) if lists:
                counter = self._apply("each", self._apply("range", self._apply("len", lists[0])))
                return self._apply("Tuple", *(self._apply("Subscript", a, counter) for a in lists))
            case "range", (_Value("0"), stop):
                return self._apply("range", stop)
            case "square", (base,):
                return self._apply("Pow", base, self._apply("2"))
            case "Mult", (base, other) if base[:3] == other[:3]:
                return self._apply("square", base)
            case "array_equal", _:
                return self._apply("all", self._apply("Eq", *operands))
            case "Gt" | "GtE", _:
                return self._apply(_MIRRORED[operation], *reversed(operands))
        operation = _SAME.get(operation, operation)
        if operation in _IN_ANY_ORDER:
            operands = tuple(sorted(operands, key=lambda operand: operand[:3]))
        one_step = hash((operation, *(operand.operation for operand in operands)))
        two_steps = hash((operation, *(operand.one_step for operand in operands)))
        if operands:
            self.traits.update((operation, operand.operation) for operand in operands)
            self.traits.add(one_step)
            if any(operand.operands for operand in operands):
                self.traits.add(two_steps)
        return _Value(operation, one_step, two_steps, operands)


def _helpers(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    """Return the functions that another function calls."""
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    called = {
        node.func.id
        for caller in tree.body
        if isinstance(caller, ast.FunctionDef)
        for node in ast.walk(caller)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id != caller.name
    }
    return {name: function for name, function in functions.items() if name in called}


def _adds_one(line: ast.stmt, name: str) -> bool:
    is_assignment = isinstance(line, ast.Assign | ast.AugAssign)
    return is_assignment and ast.unparse(line) in (f"{name} += 1", f"{name} = {name} + 1")


def _counts(counter: _Value, items: _Value) -> bool:
    """Tell whether `counter` is ``range(len(items))``."""
    match counter:
        case _Value("range", operands=[_Value("len", operands=[counted])]):
            return counted is items
    return False


def _parts(node: ast.AST) -> list[ast.AST]:
    kinds = ast.expr | ast.stmt | ast.excepthandler
    return [part for part in ast.iter_child_nodes(node) if isinstance(part, kinds)]


def _as_call(node: ast.Attribute | ast.Call, names: _Names) -> tuple[str, list[ast.AST]]:
    """Read ``np.sum(a, axis=0)`` and ``a.sum(0)`` alike, and ``a.shape`` as ``shape(a)``."""
    if isinstance(node, ast.Attribute):
        owner = node.value
        while isinstance(owner, ast.Attribute):
            owner = owner.value
        is_in_module = isinstance(owner, ast.Name) and owner.id in _MODULES
        return node.attr, [] if is_in_module else [node.value]
    arguments: list[ast.AST] = [*node.args, *(keyword.value for keyword in node.keywords)]
    if isinstance(node.func, ast.Attribute):
        operation, first = _as_call(node.func, names)
        return operation, [*first, *arguments]
    is_known = isinstance(node.func, ast.Name) and node.func.id not in names
    return ast.unparse(node.func) if is_known else "function", arguments
