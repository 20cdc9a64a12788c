"""Terms in VHDL, where one bit, a truth value and a vector are three different types."""

from . import tree
from .tree import Net, Term

_WORDS = {"&": "and", "|": "or", "^": "xor", "==": "=", "!=": "/=", "%": "rem"}
_LOGIC = "&", "|", "^"


def _function(signature: str, *body: str, variables: str = "") -> list[str]:
    declared = [f"    {variables}"] if variables else []
    return [
        f"function {signature} is",
        *declared,
        "begin",
        *(f"    {line}" for line in body),
        "end function;",
    ]


_CHOICE = "if truth then", "    return if_true;", "end if;", "return if_false;"
FUNCTIONS = {
    "to_std_logic": _function(
        "to_std_logic(truth : boolean) return std_logic",
        *("if truth then", "    return '1';", "end if;", "return '0';"),
    ),
    "choose bit": _function(
        "choose(truth : boolean; if_true, if_false : std_logic) return std_logic", *_CHOICE
    ),
    "choose": _function(
        "choose(truth : boolean; if_true, if_false : unsigned) return unsigned", *_CHOICE
    ),
    "ascii": _function(
        "ascii(ascii_character : character) return unsigned",
        "return to_unsigned(character'pos(ascii_character), 8);",
    ),
    "parity": _function(
        "parity(parity_bits : unsigned) return std_logic",
        *(
            "for parity_place in parity_bits'range loop",
            "    parity_odd := parity_odd xor parity_bits(parity_place);",
            "end loop;",
            "return parity_odd;",
        ),
        variables="variable parity_odd : std_logic := '0';",
    ),
}


class Terms:
    """``functions`` collects those of ``FUNCTIONS`` that the text has come to need."""

    def __init__(self, names: dict[Net, str]) -> None:
        self._names = names
        self.functions: set[str] = set()

    def name(self, net: Net) -> str:
        return self._names.get(net, net.name)

    def selection(self, term: Term) -> str:
        assert term.net
        name, low = self.name(term.net), term.value
        if term.op != "net":
            name += f"({self._integer(term.args[0])})"
        if term.op == "bit" or term.width == term.net.width:
            return name
        return (
            f"{name}({low + term.width - 1} downto {low})" if term.width > 1 else f"{name}({low})"
        )

    def literal(self, term: Term) -> str:
        if term.width == 1:
            return f"'{term.value}'"
        if term.width % 4 == 0 and term.width > 4:
            return f'x"{term.value:0{term.width // 4}X}"'
        return f'"{term.value:0{term.width}b}"'

    def alternatives(
        self, target: Term, term: Term, in_process: bool = False
    ) -> list[tuple[str, str]]:
        """Conditions and values for an assignment. The last has no condition."""
        if term.op == "?":
            first = self.condition(term.args[0]), self.value(target, term.args[1])
            return [first, *self.alternatives(target, term.args[2], in_process)]
        if term.width == 1 and _is_truth(term) and not in_process:
            return [(self.condition(term), "'1'"), ("", "'0'")]
        return [("", self.value(target, term))]

    def value(self, target: Term, term: Term) -> str:
        if term.width == 1:
            return self.bit(term)
        signed = target.net and target.net.signed
        if term.op == "number" and (signed or not (tree.name_of(term) or tree.character_of(term))):
            if not term.value:
                return "(others => '0')"
            if signed or term.width <= 4 or term.value >> 31 or (term.net and term.net.is_text):
                return self.literal(term)
        return self._signed(term) if signed else self.vector(term)

    def condition(self, term: Term) -> str:
        op, args = term.op, term.args
        match op:
            case "&" | "|":
                parts = (
                    f"({self.condition(a)})" if _is_compound(a) else self.condition(a) for a in args
                )
                return f" {_WORDS[op]} ".join(parts)
            case "any":
                return f"{self._operand(args[0])} /= 0"
            case "all":
                return f"{self._operand(args[0])} = {self.literal(tree.number(-1, args[0].width))}"
            case "~" if args[0].op == "any":
                return f"{self._operand(args[0].args[0])} = 0"
            case "~" if _is_truth(args[0]):
                return f"not ({self.condition(args[0])})"
            case "~":
                return f"{self._operand(args[0])} = '0'"
            case "bit" if len(args) > 1:
                return f"{self.condition(args[1])} and {self.selection(term)} = '1'"
            case _ if op in tree.COMPARISONS:
                return f" {_WORDS.get(op, op)} ".join(self._pair(term))
            case "number":
                return "true" if term.value else "false"
        return f"{self._operand(term)} = '1'"

    def bit(self, term: Term) -> str:
        op, args = term.op, term.args
        if _is_truth(term):
            return self._call("to_std_logic", self.condition(term))
        match op:
            case "number":
                return tree.name_of(term) or self.literal(term)
            case "net" | "row" | "bit":
                return self.selection(term)
            case "parity":
                return self._call("parity", self.vector(args[0]))
            case "?":
                return self._call("choose bit", self.condition(args[0]), *map(self.bit, args[1:]))
        return self._logic(term)

    def vector(self, term: Term) -> str:
        """As ``unsigned``."""
        op, args = term.op, term.args
        if term.width == 1:
            return f"unsigned'(0 => {self.bit(term)})"
        match op:
            case "number":
                if character := tree.character_of(term):
                    return self._call("ascii", f"'{character}'")
                small = f"to_unsigned({term.value}, {term.width})"
                return tree.name_of(term) or (
                    f"unsigned'({self.literal(term)})" if term.value >> 31 else small
                )
            case "net" | "row":
                name = self.selection(term)
                return f"unsigned({name})" if term.net and term.net.signed else name
            case "cat" if (
                len(args) == 2 and args[1] == tree.number(0, args[1].width) and args[0].width > 1
            ):
                return f"resize({self.vector(args[0])}, {term.width})"
            case "cat":
                parts = (
                    self.literal(a) if a.op == "number" else self._operand(a)
                    for a in reversed(args)
                )
                return f"unsigned'({' & '.join(parts)})"
            case "repeat":
                return f"unsigned'({term.width - 1} downto 0 => {self.bit(args[0])})"
            case "?":
                return self._call("choose", self.condition(args[0]), *map(self.vector, args[1:]))
            case "neg":
                return f"0 - {self._operand(args[0])}"
            case "<<" | ">>":
                value = self._signed(args[0]) if term.signed else self.vector(args[0])
                result = (
                    f"shift_{'left' if op == '<<' else 'right'}({value}, {self._integer(args[1])})"
                )
                return f"unsigned({result})" if term.signed else result
            case "+" | "-" | "*" | "/" | "%":
                result = f" {_WORDS.get(op, op)} ".join(self._pair(term))
                result = f"resize({result}, {term.width})" if op == "*" else result
                return f"unsigned({result})" if term.signed else result
        return self._logic(term)

    def _logic(self, term: Term) -> str:
        if term.op == "~":
            return f"not {self._operand(term.args[0])}"
        first, *rest = term.args
        same = first.op == term.op and not _is_truth(first)
        parts = [self._logic(first) if same else self._operand(first, True)]
        parts += (self.literal(a) if a.op == "number" else self._operand(a, True) for a in rest)
        return f" {_WORDS[term.op]} ".join(parts)

    def _operand(self, term: Term, of_logic: bool = False) -> str:
        inner = self.bit(term) if term.width == 1 else self.vector(term)
        loose = term.op in (*_LOGIC, "+", "-", "neg") or (term.op in "/%" and not term.signed)
        loose = loose or (term.op == "~" and not of_logic)
        return f"({inner})" if loose and not (term.width == 1 and _is_truth(term)) else inner

    def _pair(self, term: Term) -> list[str]:
        """Two operands. Beside a vector, a small number is an integer."""
        a, b = term.args
        if term.signed:
            return [self._signed(a), self._signed(b)]

        def one(x: Term, other: Term) -> str:
            plain = x.op == "number" != other.op and not (tree.name_of(x) or tree.character_of(x))
            return str(x.value) if plain and x.width > 1 and not x.value >> 31 else self._operand(x)

        return [self.vector(a) if a.op == term.op == "+" else one(a, b), one(b, a)]

    def _signed(self, term: Term) -> str:
        if term.op == "net" and term.net and term.net.signed:
            return self.selection(term)
        if term.op == "number":
            return f"signed'({self.literal(term)})"
        return f"signed({self.vector(term)})"

    def _integer(self, term: Term) -> str:
        return str(term.value) if term.op == "number" else f"to_integer({self.vector(term)})"

    def _call(self, function: str, *arguments: str) -> str:
        self.functions.add(function)
        return f"{function.split()[0]}({', '.join(arguments)})"


def _is_truth(term: Term) -> bool:
    """Whether a one-bit term comes more naturally as a ``boolean``."""
    if term.op in ("&", "|", "~") and term.width == 1:
        return any(map(_is_truth, term.args))
    return term.op in (*tree.COMPARISONS, "any", "all") or (term.op == "bit" and len(term.args) > 1)


def _is_compound(term: Term) -> bool:
    return term.op in ("&", "|") or (term.op == "bit" and len(term.args) > 1)
