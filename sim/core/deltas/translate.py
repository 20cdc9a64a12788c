"""The kernel's small part of Python as LLVM IR, so that it can be written as plain code.

A module holds functions, and those in its ``__all__`` can be called from outside. They may use:

- local variables, and the module's constants. Every value is an unsigned 64-bit number;
- ``address[index]``, the 64 bits at ``address + 8 * index``, and ``address.field`` for the records;
- ``if``, ``while``, ``for name in range(count)`` and ``return``;
- arithmetic, one comparison at a time, ``and``, ``or``, ``not`` and ``.bit_length()``;
- calls of each other, and of an address in a local variable.
"""

import ast
import ctypes
import inspect
from collections import Counter
from collections.abc import Iterable
from types import ModuleType

_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "udiv",
    ast.Mod: "urem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "lshr",
}
_COMPARISONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "ult",
    ast.LtE: "ule",
    ast.Gt: "ugt",
    ast.GtE: "uge",
}
MAX_INLINED_STATEMENTS = 4
"""A function is inlined if it is no longer than this and calls no other, or if it has one call."""


def translate(module: ModuleType, records: Iterable[type[ctypes.Structure]]) -> str:
    tree = ast.parse(inspect.getsource(module))
    fields = _places_of_fields(records)
    calls = Counter(_names_called_in(tree))
    texts = ["declare i64 @llvm.ctlz.i64(i64, i1)\n"]
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            is_small = len(function.body) <= MAX_INLINED_STATEMENTS
            is_leaf = not _names_called_in(function)
            is_inlined = calls[function.name] == 1 or (is_small and is_leaf)
            texts.append(_Function(module, fields).text(function, is_inlined))
    return "".join(texts)


def _places_of_fields(records: Iterable[type[ctypes.Structure]]) -> dict[str, int]:
    """Addresses have no types here, so a name must mean the same place in every record."""
    places: dict[str, int] = {}
    for record in records:
        for place, (name, *_) in enumerate(record._fields_):
            if places.setdefault(name, place) != place:
                raise ValueError(f"the field {name} is in two places")
    return places


def _names_called_in(tree: ast.AST) -> list[str]:
    callees = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return [callee.id for callee in callees if isinstance(callee, ast.Name)]


class _Function:
    """Each variable is a place on the stack, which LLVM then turns into a register."""

    def __init__(self, module: ModuleType, fields: dict[str, int]) -> None:
        self._module = module
        self._fields = fields
        self._variables: dict[str, None] = {}  # a set that keeps its order
        self._lines: list[str] = []
        self._name_count = 0

    def text(self, function: ast.FunctionDef, is_inlined: bool) -> str:
        parameters = [argument.arg for argument in function.args.args]
        for name in parameters:
            self._store(self._variable(name), f"%given.{name}")
        self._block(function.body)

        linkage = "" if function.name in self._module.__all__ else "internal"
        signature = ", ".join(f"i64 %given.{name}" for name in parameters)
        attributes = "nounwind alwaysinline" if is_inlined else "nounwind"
        header = f"define {linkage} i64 @{function.name}({signature}) {attributes} {{"
        allocations = [f"{variable} = alloca i64" for variable in self._variables]
        return "\n".join([header, *allocations, *self._lines, "ret i64 0", "}\n"])

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value=ast.Constant()):
                pass  # a docstring
            case ast.Expr():
                self._value(statement.value)
            case ast.Assign(targets=[target]):
                value = self._value(statement.value)
                self._store(self._place(target), value)
            case ast.AugAssign(target=target):
                value = self._value(ast.BinOp(target, statement.op, statement.value))
                self._store(self._place(target), value)
            case ast.Return(value=ast.expr() as result):
                self._lines.append(f"ret i64 {self._value(result)}")
                self._lines.append(f"{self._new_name()}:")
            case ast.If():
                self._if(statement)
            case ast.While(orelse=[]):
                self._loop(statement.test, statement.body)
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=[count]), orelse=[]):
                self._count_up(statement.target, count, statement.body)
            case _:
                raise SyntaxError(f"the kernel cannot hold `{ast.unparse(statement)}`")

    def _if(self, statement: ast.If) -> None:
        then, otherwise, end = self._new_name(), self._new_name(), self._new_name()
        self._branch(statement.test, then, otherwise)
        for label, body in (then, statement.body), (otherwise, statement.orelse):
            self._lines.append(f"{label}:")
            self._block(body)
            self._lines.append(f"br label %{end}")
        self._lines.append(f"{end}:")

    def _loop(self, test: ast.expr, body: list[ast.stmt]) -> None:
        start, end = self._new_name(), self._new_name()
        self._branch(test, start, end)
        self._lines.append(f"{start}:")
        self._block(body)
        self._branch(test, start, end)
        self._lines.append(f"{end}:")

    def _count_up(self, counter: ast.expr, count: ast.expr, body: list[ast.stmt]) -> None:
        limit = ast.Name(self._new_name())
        self._store(self._place(limit), self._value(count))
        self._store(self._place(counter), "0")
        assert isinstance(counter, ast.Name)
        increment = ast.AugAssign(counter, ast.Add(), ast.Constant(1))
        self._loop(ast.Compare(counter, [ast.Lt()], [limit]), [*body, increment])

    def _branch(self, test: ast.expr, if_true: str, if_false: str) -> None:
        match test:
            case ast.UnaryOp(op=ast.Not()):
                self._branch(test.operand, if_false, if_true)
            case ast.BoolOp(values=[*firsts, last]):
                for operand in firsts:
                    undecided = self._new_name()
                    if isinstance(test.op, ast.And):
                        self._branch(operand, undecided, if_false)
                    else:
                        self._branch(operand, if_true, undecided)
                    self._lines.append(f"{undecided}:")
                self._branch(last, if_true, if_false)
            case _:
                holds = self._make(f"icmp ne i64 {self._value(test)}, 0")
                self._lines.append(f"br i1 {holds}, label %{if_true}, label %{if_false}")

    def _value(self, expression: ast.expr) -> str:
        match expression:
            case ast.Constant(value=int(number)):
                return str(number)
            case ast.Name(id=name) if not self._is_variable(name):
                return str(int(getattr(self._module, name)))
            case ast.Name() | ast.Subscript() | ast.Attribute():
                return self._make(f"load i64, ptr {self._place(expression)}, align 1")
            case ast.BinOp():
                left, right = self._value(expression.left), self._value(expression.right)
                return self._make(f"{_ARITHMETIC[type(expression.op)]} i64 {left}, {right}")
            case ast.Compare(ops=[comparison], comparators=[other]):
                left, right = self._value(expression.left), self._value(other)
                holds = self._make(f"icmp {_COMPARISONS[type(comparison)]} i64 {left}, {right}")
                return self._make(f"zext i1 {holds} to i64")
            case ast.Call(func=ast.Attribute(attr="bit_length", value=number)):
                zeros = self._make(f"call i64 @llvm.ctlz.i64(i64 {self._value(number)}, i1 false)")
                return self._make(f"sub i64 64, {zeros}")
            case ast.Call(func=ast.Name(id=name)):
                arguments = ", ".join(f"i64 {self._value(each)}" for each in expression.args)
                callee = self._pointer(expression.func) if self._is_variable(name) else f"@{name}"
                return self._make(f"call i64 {callee}({arguments})")
        raise SyntaxError(f"the kernel cannot hold `{ast.unparse(expression)}`")

    def _place(self, target: ast.expr) -> str:
        match target:
            case ast.Name():
                return self._variable(target.id)
            case ast.Subscript():
                index = self._value(target.slice)
            case ast.Attribute():
                index = str(self._fields[target.attr])
            case _:
                raise SyntaxError(f"the kernel cannot assign to `{ast.unparse(target)}`")
        return self._make(f"getelementptr i64, ptr {self._pointer(target.value)}, i64 {index}")

    def _pointer(self, address: ast.expr) -> str:
        return self._make(f"inttoptr i64 {self._value(address)} to ptr")

    def _variable(self, name: str) -> str:
        self._variables[f"%variable.{name}"] = None
        return f"%variable.{name}"

    def _is_variable(self, name: str) -> bool:
        return f"%variable.{name}" in self._variables

    def _store(self, place: str, value: str) -> None:
        self._lines.append(f"store i64 {value}, ptr {place}, align 1")

    def _make(self, instruction: str) -> str:
        name = self._new_name()
        self._lines.append(f"%{name} = {instruction}")
        return f"%{name}"

    def _new_name(self) -> str:
        self._name_count += 1
        return f"n{self._name_count}"
