"""The ports of an ``Elaboratable`` that declares none: the signals that it offers to its user."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from amaranth.hdl import Elaboratable, Signal, Value, ValueCastable
from amaranth.lib import wiring

MAX_DEPTH = 4
"""Of lists and objects within each other, which may also refer to each other in a circle."""


def offered_signals(elaboratable: Any) -> dict[str, Signal]:
    """The signals in its public attributes, each once, with the names on the way joined by ``_``.

    If it lists its ``ports``, in an attribute or by a method, then only those.
    """
    found = list(_signals_in(_public_attributes(elaboratable), ()))
    listed = _listed_ports(elaboratable)
    if listed:
        names = {id(signal): name for name, signal in found if not name.startswith("ports_")}
        found = [(names.get(id(signal), signal.name), signal) for signal in listed]

    signals: dict[str, Signal] = {}
    seen: set[int] = set()
    for name, signal in found:
        if id(signal) not in seen:
            seen.add(id(signal))
            signals[unused_name(name, signals)] = signal
    return signals


def unused_name(wanted: str, taken: Mapping[str, object]) -> str:
    """The first of ``x``, ``x_2``, ``x_3`` and so on that is not taken."""
    name = wanted
    copies = 1
    while name in taken:
        copies += 1
        name = f"{wanted}_{copies}"
    return name


def _listed_ports(elaboratable: Any) -> list[Signal]:
    ports: Any = getattr(elaboratable, "ports", None)
    if callable(ports):
        ports = ports()
    if isinstance(ports, Iterator):
        ports = list(ports)
    return [signal for _, signal in _signals_in(ports, ())]


def _public_attributes(owner: Any) -> dict[str, Any]:
    """Those that were assigned, in that order, and then its properties."""
    attributes = dict(getattr(owner, "__dict__", {}))
    for name in dir(type(owner)):
        if isinstance(getattr(type(owner), name, None), property):
            with suppress(Exception):  # a property may not apply to this instance
                attributes[name] = getattr(owner, name)
    return {name: value for name, value in attributes.items() if not name.startswith("_")}


def _signals_in(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Signal]]:
    if isinstance(value, ValueCastable) and isinstance(Value.cast(value), Signal):
        value = Value.cast(value)
    if isinstance(value, Signal):
        yield "_".join(path), value
    elif len(path) <= MAX_DEPTH:
        for name, member in _members(value).items():
            yield from _signals_in(member, (*path, str(name)))


def _members(value: Any) -> Mapping[Any, Any]:
    """What a container, a record or an interface holds. A submodule's signals are its own."""
    if isinstance(value, Elaboratable | Value | type):
        return {}
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, ValueCastable):
        return vars(value).get("fields", {})
    if isinstance(signature := getattr(value, "signature", None), wiring.Signature):
        return {name: getattr(value, name, None) for name in signature.members}
    return _public_attributes(value)
