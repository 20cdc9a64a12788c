"""Terms in Verilog."""

from . import tree
from .tree import Term

MAX_BINARY_WIDTH = 12
"""A pattern of more bits is written in hexadecimal."""
MAX_DECIMAL = 2**32 - 1
"""A larger number is written in hexadecimal."""

_BITWISE = "&", "|", "^"
_LOGICAL = {"&": "&&", "|": "||"}
_PREFIXES = {"~": "~", "neg": "-", "any": "|", "all": "&", "parity": "^"}
_BIND_TIGHTLY = "number", "net", "row", "bit", "cat", "repeat", "~"


def text(term: Term, logical: bool = False, mask: bool = False) -> str:
    """The term as an expression.

    ``logical`` is for conditions, which use ``!``, ``&&`` and ``||``. ``mask`` is for numbers that
    are patterns of bits, which are not written in decimal.
    """
    args = term.args
    logical = logical and term.width == 1
    match term.op:
        case "number":
            return _number(term, mask)
        case "net" | "row" | "bit":
            return _selection(term)
        case "cat":
            return "{" + ", ".join(text(part, mask=True) for part in reversed(args)) + "}"
        case "repeat":
            return "{" + str(term.width) + "{" + text(args[0]) + "}}"
        case "any" if logical:
            return _compared_with_zero(args[0], "!=")
        case "~" if term.is_zero_test:
            (any_bit,) = args
            return _compared_with_zero(any_bit.args[0], "==")
        case "~" if logical:
            return "!" + _operand(args[0], logical=True)
        case "~" | "neg" | "any" | "all" | "parity":
            return _prefixed(term)
        case "?":
            return _mux(term)
        case "tristate":
            enable, value = args
            return f"{_operand(enable, logical=True)} ? {_operand(value)} : {term.width}'bz"
        case "<<" | ">>":
            return _shift(term)
        case "<" | "<=" | ">" | ">=" | "/" | "%":
            return _sign_dependent(term)
        case "&" | "|" if logical:
            return _logical_chain(term)
    return _infix(term)


def _compared_with_zero(term: Term, op: str) -> str:
    return f"{_operand(term)} {op} {term.width}'d0"


def _prefixed(term: Term) -> str:
    operand = _operand(term.args[0])
    if operand.startswith(tuple(_PREFIXES.values())):  # two in a row could read as one operator
        operand = f"({operand})"
    return _PREFIXES[term.op] + operand


def _mux(term: Term) -> str:
    condition, if_high, if_low = term.args
    otherwise = text(if_low) if if_low.op == "?" else _operand(if_low)
    return f"{_operand(condition, logical=True)} ? {_operand(if_high)} : {otherwise}"


def _shift(term: Term) -> str:
    value, amount = term.args
    places = str(amount.value) if amount.op == "number" else _operand(amount)
    if term.signed:
        return f"$unsigned({_as_signed(value)} >>> {places})"
    return f"{_operand(value)} {term.op} {places}"


def _sign_dependent(term: Term) -> str:
    """Verilog works out an operator's sign from its operands', so say where they might differ."""
    a, b = term.args
    if not term.signed:
        return f"{_as_unsigned(a)} {term.op} {_as_unsigned(b)}"
    result = f"{_as_signed(a)} {term.op} {_as_signed(b)}"
    return result if term.op in tree.COMPARISONS else f"$unsigned({result})"


def _logical_chain(term: Term) -> str:
    parts = []
    for arg in term.args:
        if _is_comparison(arg):  # binds more tightly than && and ||
            parts.append(text(arg, logical=True))
        else:
            parts.append(_operand(arg, logical=True))
    return f" {_LOGICAL[term.op]} ".join(parts)


def _infix(term: Term) -> str:
    first, *rest = term.args
    continues_a_run = first.op == term.op and term.op in (*_BITWISE, "+")
    parts = [text(first) if continues_a_run else _operand(first)]
    parts += (_operand(arg, mask=term.op in _BITWISE) for arg in rest)
    return f" {term.op} ".join(parts)


def _is_comparison(term: Term) -> bool:
    return term.op in (*tree.COMPARISONS, "any") or term.is_zero_test


def _operand(term: Term, logical: bool = False, mask: bool = False) -> str:
    """As ``text``, in brackets unless it binds more tightly than any operator around it."""
    inner = text(term, logical, mask)
    is_tight = term.op in _BIND_TIGHTLY and not term.is_guarded_bit and not term.is_zero_test
    return inner if is_tight else f"({inner})"


def _is_declared_signed(term: Term) -> bool:
    """A slice of a signed net is unsigned in Verilog."""
    return term.is_whole_net and tree.is_of_signed_net(term)


def _as_signed(term: Term) -> str:
    if term.op == "number":
        return f"{term.width}'sh{term.value:X}"
    if _is_declared_signed(term):
        return _operand(term)
    return f"$signed({text(term)})"


def _as_unsigned(term: Term) -> str:
    if any(_is_declared_signed(inner) for inner in term.walk()):
        return f"$unsigned({text(term)})"
    return _operand(term)


def _selection(term: Term) -> str:
    """A ``net``, ``row`` or ``bit``: a name, with an index and a range where it needs them."""
    assert term.net
    name = term.net.name
    if term.op != "net":
        name += f"[{text(term.args[0])}]"
    if term.is_guarded_bit:
        _, guard = term.args
        return f"{text(guard)} && {name}"
    if term.op == "bit" or term.width == term.net.width:
        return name
    low = term.value
    high = low + term.width - 1
    return f"{name}[{high}:{low}]" if term.width > 1 else f"{name}[{low}]"


def _number(term: Term, mask: bool) -> str:
    if name := tree.name_of(term):
        return name
    character = tree.character_of(term)
    if character and character not in ('"', "\\"):
        return f'"{character}"'
    if term.width == 1 or (mask and term.value == 0):
        return f"{term.width}'b{term.value}"
    if mask and term.width <= MAX_BINARY_WIDTH:
        return f"{term.width}'b{term.value:0{term.width}b}"
    if mask or tree.is_text(term) or term.value > MAX_DECIMAL:
        return f"{term.width}'h{term.value:X}"
    return f"{term.width}'d{term.value}"
