"""A user's own words in VHDL: strings, attributes, and names that must not be changed."""

import re
from collections.abc import Iterable
from itertools import groupby

from .. import design as form
from ..graph import mask
from .layout import unbroken
from .names import VHDL_WORDS, exact
from .tree import PRINTABLE_ASCII, Settings, fits_an_integer


def string(text: str) -> str:
    """An expression of type ``string``, in ASCII, that holds the text's UTF-8 bytes."""
    parts = []
    for is_printable, run in groupby(text.encode("utf-8", "replace"), PRINTABLE_ASCII.__contains__):
        if is_printable:
            doubled = bytes(run).decode().replace('"', '""')
            parts.append(unbroken(f'"{doubled}"'))
        else:
            parts += (f"character'val({byte})" for byte in run)
    if not parts or (len(parts) == 1 and not parts[0].startswith('"')):
        parts.insert(0, '""')
    return " & ".join(parts)


def identifier(name: str) -> str:
    """Exactly this name, as an extended identifier if it is reserved or is no basic one."""
    if re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) and name.lower() not in VHDL_WORDS:
        return name
    return "\\" + exact(name).replace("\\", "\\\\") + "\\"


def setting(value: form.Setting) -> tuple[str, str]:
    """The type and the value of an attribute or a generic."""
    if isinstance(value, str):
        return "string", string(value)
    if isinstance(value, float):
        digits, e, exponent = repr(value).partition("e")
        point = "" if "." in digits else ".0"
        return "real", digits + point + e + exponent
    if isinstance(value, int):
        if fits_an_integer(value):
            return "integer", str(value)
        value = form.Const(value.bit_length() + (value < 0), value < 0, value)
    return "std_logic_vector", f'"{value.value & mask(value.width):0{value.width}b}"'


class AttributePrinter:
    """Prints the attributes of one entity, in which each name can have only one type.

    A name that is used with values of several types is a string.
    """

    def __init__(self, all_attributes: Iterable[Settings]) -> None:
        self._names: dict[str, str] = {}  # by the name in lower case, as VHDL ignores case
        self._types: dict[str, str] = {}
        for attributes in all_attributes:
            for name, value in attributes.items():
                first_name = self._names.setdefault(name.lower(), name)
                kind, _ = setting(value)
                if self._types.setdefault(first_name, kind) != kind:
                    self._types[first_name] = "string"

    def declarations(self) -> list[str]:
        """A line for each name."""
        return [f"attribute {identifier(name)} : {kind};" for name, kind in self._types.items()]

    def of(self, owner: str, owner_class: str, attributes: Settings) -> list[str]:
        """The lines that give attributes to a ``signal``, ``constant``, ``label`` or ``entity``."""
        by_name = {self._names[name.lower()]: value for name, value in attributes.items()}
        lines = []
        for name, value in by_name.items():
            kind, text = setting(value)
            if kind != self._types[name]:
                text = string(text.strip('"'))
            lines.append(f"attribute {identifier(name)} of {owner} : {owner_class} is {text};")
        return lines
