from amaranth import Cat, Module, Signal
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out


class Keypad(Component):
    """Scans a keypad of four rows, a row each ``tick``, and shows the one key that is down.

    Bit ``4 × row + column`` of ``keys`` is that key.

    A keypad has no diodes, so three keys at the corners of a rectangle make the fourth look
    pressed too. The scanner cannot tell which is the ghost. So once it has seen several keys in
    one scan, it shows none until all have come up.
    """

    tick: Signal
    rows: Signal
    columns: Signal
    keys: Signal

    def __init__(self, columns: int) -> None:
        super().__init__({"tick": In(1), "rows": Out(4), "columns": In(columns), "keys": Out(16)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        down = Signal(4)
        m.submodules.synchroniser = FFSynchronizer(self.columns, down[: len(self.columns)])

        row = Signal(2)
        m.d.comb += self.rows.eq(1 << row)

        found = Signal()  # a key has been seen in this scan
        several = Signal()  # more than one has, and not all have come up since
        key = Signal(4)  # the number of the last key seen
        shown = Signal(4)  # that number, as the last whole scan left it
        showing = Signal()  # that scan saw just the one key
        finished = Signal()  # high for a clock after each scan
        m.d.sync += finished.eq(self.tick & (row == 3))

        with m.If(self.tick):
            m.d.sync += row.eq(row + 1)
            with m.If(down.any()):
                column = Cat(down[1] | down[3], down[2] | down[3])  # one-hot to binary
                m.d.sync += [found.eq(1), key.eq(Cat(column, row))]
                with m.If(found | ~down.matches(1, 2, 4, 8)):
                    m.d.sync += several.eq(1)
        with m.Elif(finished):
            m.d.sync += [
                shown.eq(key),
                showing.eq(found & ~several),
                several.eq(several & found),
                found.eq(0),
            ]

        m.d.comb += self.keys.eq(showing << shown)
        return m
