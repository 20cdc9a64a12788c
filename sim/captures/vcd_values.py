"""The values in a value change dump, each brought to one spelling."""

import re
from typing import NamedTuple

_TO_FOUR_LEVELS = str.maketrans("lhuw-", "01xxx")
"""As VHDL's ``To_X01Z``: a weak level is that level, and any other that is no number is unknown."""
_ESCAPE = re.compile(r"\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]{2})|(?P<letter>.))")
_ESCAPED_LETTERS = dict(zip("abfnrtv\\'\"?", "\a\b\f\n\r\t\v\\'\"?", strict=True))


class Value(NamedTuple):
    text: str
    is_bits: bool = True
    """Bits are ``0``, ``1``, ``x`` and ``z``. Any other value is a string or a real number."""


UNKNOWN = Value("x")


def parsed(word: str) -> Value:
    """Read a word such as ``1``, ``b10x``, ``r1.5`` or ``sIDLE``, or raise ``ValueError``."""
    prefix = word[0].lower()
    rest = word[1:]
    if prefix == "s":
        return Value(_ESCAPE.sub(_character, rest), is_bits=False)
    if prefix == "r":
        return Value(repr(float(rest)).removesuffix(".0"), is_bits=False)
    digits = rest.removeprefix("0b") if prefix == "b" else word  # PyMTL writes `b0b101`
    bits = digits.lower().translate(_TO_FOUR_LEVELS)
    if bits.strip("01xz"):
        raise ValueError(word)
    return Value(bits)


def _character(escape: re.Match[str]) -> str:
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    if escape["hex"]:
        return chr(int(escape["hex"], 16))
    return _ESCAPED_LETTERS.get(escape["letter"], escape.group())


def fitted(bits: str, width: int) -> str:
    """Exactly ``width`` bits. A leading ``x`` or ``z`` is repeated, and a number gets zeros."""
    filler = "0" if bits.startswith(("0", "1")) else bits[:1]
    return bits[-width:].rjust(width, filler or "x")


def overflows(bits: str, width: int) -> bool:
    """Whether the bits beyond ``width`` are more than padding."""
    excess = bits[:-width]
    return bool(excess.strip("0")) and fitted(bits[-width:], len(bits)) != bits
