from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from .debounce import Debounce
from .encoder import Encoder
from .serial_tx import SerialTx


class Console(Component):
    """A player's console (игровой пульт): a key goes down, and its number goes out as one byte.

        keys --> debounce --> encoder --> serial_tx --> tx

    A press is sent once, however long it is held. Several keys together send nothing. Either
    way, all keys must come up before the next press.
    """

    keys: Signal
    tx: Signal

    def __init__(self, cells: int = 9, divisor: int = 8, debounce_cycles: int = 16) -> None:
        self.cells = cells
        self.divisor = divisor
        self.debounce_cycles = debounce_cycles
        super().__init__({"keys": In(cells), "tx": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.debounce = debounce = Debounce(self.cells, self.debounce_cycles)
        m.submodules.encoder = encoder = Encoder(self.cells)
        m.submodules.serial_tx = serial_tx = SerialTx(self.divisor)
        m.d.comb += [
            debounce.raw.eq(self.keys),
            encoder.keys.eq(debounce.steady),
            serial_tx.data.payload.eq(encoder.number),
            self.tx.eq(serial_tx.tx),
        ]

        with m.FSM():
            with m.State("READY"):
                with m.If(encoder.number != 0):
                    m.d.comb += serial_tx.data.valid.eq(1)
                    with m.If(serial_tx.data.ready):
                        m.next = "HELD"
                with m.Elif(debounce.steady.any()):
                    m.next = "HELD"

            with m.State("HELD"):
                with m.If(~debounce.steady.any()):
                    m.next = "READY"
        return m
