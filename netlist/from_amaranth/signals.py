"""What a signal says of itself: its shape, states, fields and attributes."""

from collections.abc import Iterator
from typing import Any

from .. import design as form
from ..graph import mask
from .private import _ast

_MAX_STATE_BITS = 12
"""Of an FSM's state signal, only the values that fit in this many bits are looked up by name."""


def new_wire(signal: Any) -> form.Wire:
    return form.Wire(
        width=len(signal),
        signed=signal.shape().signed,
        name=signal.name,
        init=signal.init & mask(len(signal)),
        reset_less=signal.reset_less,
        states=_states(signal),
        fields=dict(_fields(signal._format, 0, "")),
        is_text=signal.decoder is chr,
        attributes=settings_of(signal.attrs),
    )


def settings_of(values: Any) -> dict[str, form.Setting]:
    """Attributes or parameters. What is neither a number nor a constant is taken as text."""
    settings: dict[str, form.Setting] = {}
    for name, value in values.items():
        if isinstance(value, _ast.Const):
            setting = form.Const(len(value), value.shape().signed, value.value)
        elif isinstance(value, int):
            setting = int(value)
        else:
            setting = value if isinstance(value, float) else str(value)
        settings[str(name)] = setting
    return settings


def _states(signal: Any) -> dict[int, str]:
    """The names of a signal's values, if it holds an enumeration or an FSM's state."""
    if isinstance(signal._format, _ast.Format.Enum):
        return _variants(signal._format)
    # An FSM's state signal has a decoder that gives "NAME/number", and fails on unused numbers.
    states: dict[int, str] = {}
    if signal.decoder and signal.name.endswith("_state"):
        for number in range(1 << min(len(signal), _MAX_STATE_BITS)):
            try:
                states[number] = str(signal.decoder(number)).removesuffix(f"/{number}")
            except Exception:  # a user's decoder may fail in any way
                break
    return states


def _variants(enumeration: Any) -> dict[int, str]:
    width = len(enumeration._value)
    return {number & mask(width): name for number, name in enumeration._variants.items()}


def _fields(layout: Any, offset: int, prefix: str) -> Iterator[tuple[str, form.Field]]:
    """The members of a structure, with the names of nested ones joined by ``_``."""
    if not isinstance(layout, _ast.Format.Struct):
        return
    for name, member in layout._fields.items():
        value = _formatted_value(member)
        if not isinstance(value, _ast.Slice):
            continue
        if isinstance(member, _ast.Format.Struct):
            yield from _fields(member, offset + value.start, f"{prefix}{name}_")
        else:
            states = _variants(member) if isinstance(member, _ast.Format.Enum) else {}
            yield prefix + name, form.Field(offset + value.start, len(value), states)


def _formatted_value(member: Any) -> Any:
    """The value that a member's format shows, without any ``as_signed()`` around it."""
    if isinstance(member, _ast.Format):
        values = [chunk[0] for chunk in member._chunks if not isinstance(chunk, str)]
        value: Any = values[0] if values else None
    else:
        value = member._value
    while isinstance(value, _ast.Operator):
        value = value.operands[0]
    return value
