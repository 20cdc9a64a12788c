"""Terms in VHDL, where one bit, a truth value and a vector are three different types.

So a term can be printed in three ways, and the place where it stands decides which::

    term      boolean                std_logic              unsigned
    a & b     a = '1' and b = '1'    a and b                unsigned'(0 => a and b)
    x == y    x = y                  to_std_logic(x = y)    unsigned'(0 => to_std_logic(x = y))

Where VHDL-93 has no operator for the job, the text calls a small function of its own.
"""

from typing import NamedTuple

from . import tree
from .tree import MAX_INTEGER, Net, Term

MAX_BINARY_WIDTH = 4
"""A number this narrow is assigned as its bits, and never in hexadecimal or decimal."""

_HEX_DIGIT_WIDTH = 4
_OPERATORS = {"&": "and", "|": "or", "^": "xor", "==": "=", "!=": "/=", "%": "rem"}
"""Those that VHDL spells in its own way."""

_FUNCTIONS = {
    "to_std_logic": """\
function to_std_logic(truth : boolean) return std_logic is
begin
    if truth then
        return '1';
    end if;
    return '0';
end function;""",
    "choose bit": """\
function choose(truth : boolean; if_true, if_false : std_logic) return std_logic is
begin
    if truth then
        return if_true;
    end if;
    return if_false;
end function;""",
    "choose": """\
function choose(truth : boolean; if_true, if_false : unsigned) return unsigned is
begin
    if truth then
        return if_true;
    end if;
    return if_false;
end function;""",
    "ascii": """\
function ascii(ascii_character : character) return unsigned is
begin
    return to_unsigned(character'pos(ascii_character), 8);
end function;""",
    "parity": """\
function parity(parity_bits : unsigned) return std_logic is
    variable parity_odd : std_logic := '0';
begin
    for parity_place in parity_bits'range loop
        parity_odd := parity_odd xor parity_bits(parity_place);
    end loop;
    return parity_odd;
end function;""",
}
"""Each key is the function's name, and then any word that tells overloads apart."""


class Alternative(NamedTuple):
    """A value that an assignment may give, and when. The condition of the last one is empty."""

    condition: str
    value: str


def literal(number: Term) -> str:
    """A number as ``'1'``, ``"0101"`` or ``x"3F"``, which takes its type from where it stands."""
    if number.width == 1:
        return f"'{number.value}'"
    digits, spare_bits = divmod(number.width, _HEX_DIGIT_WIDTH)
    if number.width > MAX_BINARY_WIDTH and not spare_bits:
        return f'x"{number.value:0{digits}X}"'
    return f'"{number.value:0{number.width}b}"'


class TermPrinter:
    """Prints the terms of one module. ``renamed`` has the nets that go by another name inside."""

    def __init__(self, renamed: dict[Net, str]) -> None:
        self._renamed = renamed
        self._called: set[str] = set()

    def functions_used(self) -> list[list[str]]:
        """The lines that declare each function that the text printed so far calls."""
        return [text.splitlines() for key, text in _FUNCTIONS.items() if key in self._called]

    def name(self, net: Net) -> str:
        """What the architecture calls the net."""
        return self._renamed.get(net, net.name)

    def selection(self, term: Term) -> str:
        """A ``net``, ``row`` or ``bit`` in its net's own type. A bit's guard is left out."""
        assert term.net
        name = self.name(term.net)
        if term.op != "net":
            name += f"({self._integer(term.args[0])})"
        if term.op == "bit" or term.width == term.net.width:
            return name
        low = term.value
        high = low + term.width - 1
        return f"{name}({high} downto {low})" if term.width > 1 else f"{name}({low})"

    def alternatives(self, target: Term, term: Term, in_process: bool = False) -> list[Alternative]:
        """What an assignment chooses from, in order: one value, unless the term is a choice."""
        if term.op == "tristate":
            enable, value = term.args
            floating = "'Z'" if term.width == 1 else "(others => 'Z')"
            driven = Alternative(self.condition(enable), self.value(target, value))
            return [driven, Alternative("", floating)]
        if term.op == "?":
            condition, if_high, if_low = term.args
            first = Alternative(self.condition(condition), self.value(target, if_high))
            return [first, *self.alternatives(target, if_low, in_process)]
        if _is_boolean(term) and not in_process:
            return [Alternative(self.condition(term), "'1'"), Alternative("", "'0'")]
        return [Alternative("", self.value(target, term))]

    def value(self, target: Term, term: Term) -> str:
        """The term in the type of the target to which it is assigned."""
        if term.width == 1:
            return self._bit(term)
        signed = tree.is_of_signed_net(target)
        if term.op == "number" and (signed or not _has_a_spelling(term)):
            if term.value == 0:
                return "(others => '0')"
            suits_decimal = term.width > MAX_BINARY_WIDTH and term.value <= MAX_INTEGER
            if signed or tree.is_text(term) or not suits_decimal:
                return literal(term)
        return self._signed(term) if signed else self.vector(term)

    def condition(self, term: Term) -> str:
        """A one-bit term as a ``boolean``."""
        match term.op:
            case "number":
                return "true" if term.value else "false"
            case "&" | "|":
                return _infix(term.op, [self._subcondition(arg) for arg in term.args])
            case "any":
                return f"{self._operand(term.args[0])} /= 0"
            case "all":
                (vector,) = term.args
                return f"{self._operand(vector)} = {literal(tree.number(-1, vector.width))}"
            case "~":
                return self._opposite_condition(term.args[0])
            case "bit" if term.is_guarded_bit:
                _, guard = term.args
                return f"{self.condition(guard)} and {self.selection(term)} = '1'"
            case op if op in tree.COMPARISONS:
                return self._numeric_infix(term)
        return f"{self._operand(term)} = '1'"

    def _subcondition(self, term: Term) -> str:
        """VHDL does not let ``and`` and ``or`` mix without brackets."""
        is_compound = term.op in ("&", "|") or term.is_guarded_bit
        return f"({self.condition(term)})" if is_compound else self.condition(term)

    def _opposite_condition(self, term: Term) -> str:
        if term.op == "any":
            return f"{self._operand(term.args[0])} = 0"
        if _is_boolean(term):
            return f"not ({self.condition(term)})"
        return f"{self._operand(term)} = '0'"

    def _bit(self, term: Term) -> str:
        """A one-bit term as a ``std_logic``."""
        if _is_boolean(term):
            return self._call("to_std_logic", self.condition(term))
        match term.op:
            case "number":
                return tree.name_of(term) or literal(term)
            case "net" if _may_be_weak(term):
                return f"to_x01({self.selection(term)})"
            case "net" | "row" | "bit":
                return self.selection(term)
            case "parity":
                return self._call("parity", self.vector(term.args[0]))
            case "?":
                condition, *values = term.args
                return self._call("choose bit", self.condition(condition), *map(self._bit, values))
        return self._bitwise(term)

    def vector(self, term: Term) -> str:
        """Any term as an ``unsigned``."""
        if term.width == 1:
            return f"unsigned'(0 => {self._bit(term)})"
        match term.op:
            case "number":
                return self._unsigned_number(term)
            case "net" if _may_be_weak(term):
                return f"unsigned(to_x01(std_logic_vector({self.selection(term)})))"
            case "net" | "row":
                name = self.selection(term)
                return f"unsigned({name})" if tree.is_of_signed_net(term) else name
            case "cat":
                return self._concatenation(term)
            case "repeat":
                return f"unsigned'({term.width - 1} downto 0 => {self._bit(term.args[0])})"
            case "?":
                condition, *values = term.args
                return self._call("choose", self.condition(condition), *map(self.vector, values))
            case "neg":
                return f"0 - {self._operand(term.args[0])}"
            case "<<" | ">>":
                return self._shift(term)
            case "+" | "-" | "*" | "/" | "%":
                return self._arithmetic(term)
        return self._bitwise(term)

    def _unsigned_number(self, term: Term) -> str:
        if character := tree.character_of(term):
            return self._call("ascii", f"'{character}'")
        if name := tree.name_of(term):
            return name
        if term.value > MAX_INTEGER:
            return f"unsigned'({literal(term)})"
        return f"to_unsigned({term.value}, {term.width})"

    def _concatenation(self, term: Term) -> str:
        match term.args:
            case (low, high) if low.width > 1 and high == tree.number(0, high.width):
                return f"resize({self.vector(low)}, {term.width})"
        parts = [
            literal(part) if part.op == "number" else self._operand(part)
            for part in reversed(term.args)
        ]
        return f"unsigned'({' & '.join(parts)})"

    def _shift(self, term: Term) -> str:
        value, amount = term.args
        function = "shift_left" if term.op == "<<" else "shift_right"
        if term.signed:
            return f"unsigned({function}({self._signed(value)}, {self._integer(amount)}))"
        return f"{function}({self.vector(value)}, {self._integer(amount)})"

    def _arithmetic(self, term: Term) -> str:
        result = self._numeric_infix(term)
        if term.op == "*":  # a product is as wide as both its operands together
            result = f"resize({result}, {term.width})"
        return f"unsigned({result})" if term.signed else result

    def _bitwise(self, term: Term) -> str:
        """One of ``~ & | ^``, on bits or on vectors."""
        if term.op == "~":
            return f"not {self._operand(term.args[0])}"
        first, *rest = term.args
        continues_a_run = first.op == term.op and not _is_boolean(first)
        parts = [self._bitwise(first) if continues_a_run else self._operand(first, of_bitwise=True)]
        parts += (
            literal(arg) if arg.op == "number" else self._operand(arg, of_bitwise=True)
            for arg in rest
        )
        return _infix(term.op, parts)

    def _operand(self, term: Term, of_bitwise: bool = False) -> str:
        """A bit or a vector, as its width says, and in brackets where it needs them."""
        inner = self._bit(term) if term.width == 1 else self.vector(term)
        return f"({inner})" if _needs_brackets(term, of_bitwise) else inner

    def _numeric_infix(self, term: Term) -> str:
        """A comparison or arithmetic, with both operands in the sign that the term asks for."""
        a, b = term.args
        if term.signed:
            return _infix(term.op, [self._signed(a), self._signed(b)])
        continues_a_sum = a.op == term.op == "+"
        left = self.vector(a) if continues_a_sum else self._numeric_operand(a, beside=b)
        return _infix(term.op, [left, self._numeric_operand(b, beside=a)])

    def _numeric_operand(self, term: Term, beside: Term) -> str:
        """Beside a vector, a small number is an integer."""
        is_plain_number = term.op == "number" and not _has_a_spelling(term)
        is_beside_a_vector = beside.op != "number" and term.width > 1
        if is_plain_number and is_beside_a_vector and term.value <= MAX_INTEGER:
            return str(term.value)
        return self._operand(term)

    def _signed(self, term: Term) -> str:
        if term.op == "net" and tree.is_of_signed_net(term):
            return self.selection(term)
        if term.op == "number":
            return f"signed'({literal(term)})"
        return f"signed({self.vector(term)})"

    def _integer(self, term: Term) -> str:
        return str(term.value) if term.op == "number" else f"to_integer({self.vector(term)})"

    def _call(self, key: str, *arguments: str) -> str:
        """A call of one of ``_FUNCTIONS``, which is noted so that it will be declared."""
        self._called.add(key)
        name, _, _ = key.partition(" ")
        return f"{name}({', '.join(arguments)})"


def _infix(op: str, operands: list[str]) -> str:
    return f" {_OPERATORS.get(op, op)} ".join(operands)


def _may_be_weak(term: Term) -> bool:
    """Whether it is of a pad, which a resistor may hold at ``'H'`` or ``'L'``."""
    return term.net is not None and term.net.is_pad and term.net.way == "inout"


def _has_a_spelling(number: Term) -> bool:
    """Whether a number is written as the name of a state or as a character."""
    return bool(tree.name_of(number) or tree.character_of(number))


def _is_boolean(term: Term) -> bool:
    """Whether the term is one bit that comes more naturally as a ``boolean``."""
    if term.op in ("&", "|", "~") and term.width == 1:
        return any(map(_is_boolean, term.args))
    return term.op in (*tree.COMPARISONS, "any", "all") or term.is_guarded_bit


def _needs_brackets(term: Term, of_bitwise: bool) -> bool:
    if _is_boolean(term):  # it is inside to_std_logic()
        return False
    if term.op in ("/", "%"):
        return not term.signed  # a signed one is inside unsigned()
    if term.op == "~":
        return not of_bitwise
    return term.op in ("&", "|", "^", "+", "-", "neg")
