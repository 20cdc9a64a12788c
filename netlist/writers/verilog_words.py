"""A user's own words in Verilog: strings, attributes, and names that must not be changed."""

import re

from .. import design as form
from ..graph import mask
from .layout import unbroken
from .names import VERILOG_WORDS, exact
from .tree import PRINTABLE_ASCII, Settings, fits_an_integer

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\\": "\\\\"}
_IN_OCTAL = '"`'


def string(text: str) -> str:
    """A string literal, in ASCII, that holds the text's UTF-8 bytes."""
    characters = []
    for byte in text.encode("utf-8", "replace"):
        character = chr(byte)
        if byte not in PRINTABLE_ASCII or character in _IN_OCTAL:
            characters.append(_ESCAPES.get(character, f"\\{byte:03o}"))
        else:
            characters.append(_ESCAPES.get(character, character))
    body = "".join(characters).replace("*)", "*\\051")  # for Verilator, that ends an attribute
    return unbroken(f'"{body}"')


def identifier(name: str) -> str:
    """Exactly this name, escaped if it is reserved or is no plain identifier."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", name) and name not in VERILOG_WORDS:
        return name
    return unbroken(f"\\{exact(name)} ")


def setting(value: form.Setting) -> str:
    """The value of an attribute or a parameter."""
    if isinstance(value, str):
        return string(value)
    if isinstance(value, int) and not fits_an_integer(value):
        value = form.Const(value.bit_length() + (value < 0), value < 0, value)
    if isinstance(value, form.Const):
        sign = "s" if value.signed else ""
        return f"{max(value.width, 1)}'{sign}h{value.value & mask(value.width):X}"
    return repr(value)


def attribute_lines(attributes: Settings) -> list[str]:
    """The line that goes before a declaration, if there are any attributes."""
    pairs = [f"{identifier(name)} = {setting(value)}" for name, value in attributes.items()]
    return [f"(* {', '.join(pairs)} *)"] if pairs else []
