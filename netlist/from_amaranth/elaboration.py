"""Elaborates a design, with stand-ins for some of its blocks, and finds what each was made from."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from amaranth.hdl import Signal, Value
from amaranth.lib import wiring

from .private import _ir, _xfrm

Substitute = Callable[[Any], Any | None]
"""Given a submodule, a component with the same ports to stand in its place, or ``None``."""


class Port(NamedTuple):
    """A port that a component's signature declares."""

    direction: Literal["in", "out"]
    value: Value


def elaborate(elaboratable: Any, substitute: Substitute | None = None, platform: Any = None) -> Any:
    """Amaranth's fragment, which its own tools take in place of the elaboratable."""
    fragment = _ir.Fragment.get(elaboratable, platform)
    return _substituted(fragment, substitute) if substitute else fragment


def ports_of(component: Any) -> dict[str, Port]:
    """A component's declared ports, with the names in a nested interface joined by ``_``."""
    signature: Any = getattr(component, "signature", None)
    if not isinstance(signature, wiring.Signature):
        return {}
    members: Any = signature.flatten(component)
    ports = {}
    for path, member, value in members:
        name = "_".join(map(str, path))
        ports[name] = Port("in" if member.flow == wiring.In else "out", Value.cast(value))
    return ports


def discard(elaboratable: Any) -> None:
    """Stop Amaranth from warning that this object was made and never used."""
    elaboratable._MustUse__used = True


def origin_of(fragment: Any) -> Any:
    """The object that a fragment was elaborated from, beneath any inserter or renamer."""
    for origin in fragment.origins or ():
        if not isinstance(origin, _xfrm.TransformedElaboratable):
            return origin
    return None


class _Rewire(_xfrm.FragmentTransformer, _xfrm.ValueTransformer, _xfrm.StatementTransformer):
    """Copies a fragment with some signals, given by their ids, replaced."""

    def __init__(self, signals: dict[int, Value]) -> None:
        self._signals = signals

    def on_Signal(self, value: Signal) -> Value:
        return self._signals.get(id(value), value)


def _substituted(top: Any, substitute: Substitute) -> Any:
    """A fragment with stand-ins, whose ports take the place of the originals' everywhere."""
    rewired: dict[int, Value] = {}
    replaced: list[Any] = []  # keeps alive the signals whose ids are the keys above

    def visit(fragment: Any) -> Any:
        original = origin_of(fragment)
        stand_in = substitute(original)
        if stand_in is not None:
            new_ports = ports_of(stand_in)
            for name, port in ports_of(original).items():
                rewired[id(port.value)] = new_ports[name].value
            replaced.append(original)
            fragment = _ir.Fragment.get(stand_in, None)
        fragment.subfragments = [(visit(sub), *rest) for sub, *rest in fragment.subfragments]
        return fragment

    return _Rewire(rewired)(visit(top))
