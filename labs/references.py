# amaranth: UnusedElaboratable=no
"""The right answers to variants: the device's own blocks, twisted so that no export matches."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib.wiring import Component, In, Out

from ..engine import Geometry
from ..hdl.win_logic import WinLogic
from ..netlist.from_amaranth import ports_of


class Twisted(Component):
    """A block with some inputs active low, and with bit n of some ports on its bit ``order[n]``."""

    def __init__(
        self,
        block: Any,
        inverted: Collection[str] = (),
        orders: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        self._block, self._inverted, self._orders = block, inverted, orders or {}
        ports = ports_of(block).items()
        super().__init__({n: (In if way == "in" else Out)(len(wire)) for n, (way, wire) in ports})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.block = self._block
        for name, (way, wire) in ports_of(self._block).items():
            inner = Cat(wire[bit] for bit in self._orders.get(name, range(len(wire))))
            outer: Signal = getattr(self, name)
            if way == "in":
                m.d.comb += inner.eq(~outer if name in self._inverted else outer)
            else:
                m.d.comb += outer.eq(inner)
        return m


class CodeDecoder(Component):
    """A decoder for any three numbers."""

    def __init__(self, codes: Sequence[int]) -> None:
        self._codes = codes
        super().__init__(
            {f"x{n}": In(1) for n in (1, 2, 3, 4)} | {f"f{n}": Out(1) for n in (1, 2, 3)}
        )

    def elaborate(self, platform: object) -> Module:
        m, number = Module(), Cat(getattr(self, f"x{n}") for n in (1, 2, 3, 4))
        m.d.comb += [getattr(self, f"f{n}").eq(number == c) for n, c in enumerate(self._codes, 1)]
        return m


def win_logic_with(game: str, extra: tuple[int, ...]) -> WinLogic:
    """With one more winning set."""
    geometry = Geometry.parse(game)
    return WinLogic(geometry.with_lines((*geometry.lines, extra)))
