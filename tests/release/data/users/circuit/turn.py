from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out


class Turn(Component):
    """Whose turn it is: a toggle flip-flop that a new game sets back to X.

        next turn_o = (turn_o xor accepted) and not clear

    It changes on every accepted move, the last one too, and on nothing else.
    """

    accepted: Signal
    clear: Signal
    turn_o: Signal

    def __init__(self) -> None:
        super().__init__({"accepted": In(1), "clear": In(1), "turn_o": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += self.turn_o.eq((self.turn_o ^ self.accepted) & ~self.clear)
        return m
