from amaranth import Cat, Module, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from ..engine.geometry import FIELDS
from .tri_bi_trigger import TriBiTrigger
from .win_logic import WinLogic


class UltimateLogic(Component):
    """Ultimate's referee: the 3×3 win logic once for each field, and once more over their owners.

        cells --> 9 × win_logic --> owners (9 bi-triggers) --> win_logic --> x_wins, o_wins

    A field goes to whoever first has a line in it, and its bi-trigger keeps it theirs. ``target``
    has a bit for each field, and takes the place, within its own field, of each accepted move.

        done    = full, or with ``closing`` taken too
        free    = the target is done, or there is none yet
        playing = not done and (target or free)

    ``closed`` has a bit for each cell whose field is not ``playing``.
    """

    cells_x: Signal
    cells_o: Signal
    selected: Signal
    accepted: Signal
    clear: Signal
    closed: Signal
    fields_x: Signal
    fields_o: Signal
    x_wins: Signal
    o_wins: Signal
    draw: Signal

    def __init__(self, closing: bool = False) -> None:
        self.closing = closing
        super().__init__(
            {
                "cells_x": In(81),
                "cells_o": In(81),
                "selected": In(81),
                "accepted": In(1),
                "clear": In(1),
                "closed": Out(81),
                "fields_x": Out(9),
                "fields_o": Out(9),
                "x_wins": Out(1),
                "o_wins": Out(1),
                "draw": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        fields = self._judge_each_field(m)
        self._keep_owners(m, fields)
        self._judge_whole(m)
        target = self._follow_moves(m)

        done = Signal(9)
        full = Cat(field.full for field in fields)
        if self.closing:
            m.d.comb += done.eq(full | self.fields_x | self.fields_o)
        else:
            m.d.comb += done.eq(full)
        self._close_cells(m, target, done)
        m.d.comb += self.draw.eq(done.all() & ~self.x_wins & ~self.o_wins)
        return m

    def _judge_each_field(self, m: Module) -> list[WinLogic]:
        fields: list[WinLogic] = []
        for number, cells in enumerate(FIELDS, 1):
            m.submodules[f"field_{number}"] = field = WinLogic("3x3")
            m.d.comb += [
                field.cells_x.eq(bits_of(self.cells_x, cells)),
                field.cells_o.eq(bits_of(self.cells_o, cells)),
            ]
            fields.append(field)
        return fields

    def _keep_owners(self, m: Module, fields: list[WinLogic]) -> None:
        """A line takes a field, unless the other player has taken it already."""
        m.submodules.owners = owners = TriBiTrigger(9)
        m.d.comb += [
            self.fields_x.eq(Cat(field.x_wins for field in fields) & ~owners.cells_o),
            self.fields_o.eq(Cat(field.o_wins for field in fields) & ~owners.cells_x),
            owners.set_x.eq(self.fields_x),
            owners.set_o.eq(self.fields_o),
            owners.clear.eq(self.clear),
        ]

    def _judge_whole(self, m: Module) -> None:
        """Three fields in a line win the game."""
        m.submodules.whole = whole = WinLogic("3x3")
        m.d.comb += [
            whole.cells_x.eq(self.fields_x),
            whole.cells_o.eq(self.fields_o),
            self.x_wins.eq(whole.x_wins),
            self.o_wins.eq(whole.o_wins),
        ]

    def _follow_moves(self, m: Module) -> Signal:
        """Gives ``target``: the field to which the last move has sent the next."""
        target = Signal(9)
        places = zip(*FIELDS, strict=True)  # each is the same cell of all nine fields
        with m.If(self.clear):
            m.d.sync += target.eq(0)
        with m.Elif(self.accepted):
            m.d.sync += target.eq(Cat(bits_of(self.selected, cells).any() for cells in places))
        return target

    def _close_cells(self, m: Module, target: Signal, done: Signal) -> None:
        field_of: dict[int, int] = {}
        for index, cells in enumerate(FIELDS):
            for cell in cells:
                field_of[cell] = index

        free = Signal()
        playing = Signal(9)
        m.d.comb += [
            free.eq(~(target & ~done).any()),
            playing.eq(~done & (target | free.replicate(9))),
            self.closed.eq(Cat(~playing[field_of[cell]] for cell in sorted(field_of))),
        ]


def bits_of(bits: Signal, cells: tuple[int, ...]) -> Value:
    """Picks out these cells' bits, from a signal in which bit 0 is cell 1."""
    return Cat(bits[cell - 1] for cell in cells)
