"""Lets a user's block that was written for one kind serve the other kinds too.

The labs ask for the decoder of row 1, and for a debouncer of nine keys. The device also has other
rows, and a lone key.
"""

from abc import abstractmethod
from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib.wiring import Component

from ...hdl.debounce import Debounce
from ...hdl.decoder import Decoder
from ...netlist.from_amaranth import ports_of


class Adapter(Component):
    """Has the ports of our block ``original``, and the user's block ``yours`` inside."""

    def __init__(self, yours: Component, original: Component) -> None:
        self._yours: Any = yours
        self._original = original
        super().__init__(original.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules[type(self._original).__name__.lower()] = self._yours
        self._join(m)
        return m

    @abstractmethod
    def _join(self, m: Module) -> None: ...


class RowOffset(Adapter):
    """Your decoder, which knows row 1 only. It is given the number less the cells above this row.

    In row 2 of the 3×3 field, 4, 5 and 6 reach it as 1, 2 and 3.
    """

    def _join(self, m: Module) -> None:
        original = self._original
        assert isinstance(original, Decoder)
        inputs = [f"x{bit}" for bit in range(1, original.width + 1)]
        outputs = [f"f{column}" for column in range(1, original.columns + 1)]
        cells_above = (original.row - 1) * original.columns

        number = Signal(original.width)
        m.d.comb += number.eq(Cat(getattr(self, name) for name in inputs) - cells_above)
        for bit, name in enumerate(inputs):
            m.d.comb += getattr(self._yours, name).eq(number[bit])
        for name in outputs:
            m.d.comb += getattr(self, name).eq(getattr(self._yours, name))


class SpareKeys(Adapter):
    """Your debouncer, which takes more keys than there are here. The spare ones stay up."""

    def _join(self, m: Module) -> None:
        for name, (direction, _) in ports_of(self).items():
            outer = getattr(self, name)
            inner = getattr(self._yours, name)
            m.d.comb += inner.eq(outer) if direction == "in" else outer.eq(inner)


ADAPTERS: dict[type[Component], type[Adapter]] = {Decoder: RowOffset, Debounce: SpareKeys}
"""For each of our blocks that has several kinds."""
