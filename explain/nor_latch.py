from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from ..netlist.from_amaranth import Design
from ..sim.core.simulation import Simulation
from .waves import Wave

STIMULUS = (0, 0, 4), (1, 0, 4), (0, 0, 4), (0, 1, 4), (0, 0, 4), (1, 1, 5), (0, 0, 9)
"""``s``, ``r``, and for how many gate delays."""


class NorLatch(Component):
    """The RS trigger as textbooks first draw it: two cross-coupled NOR gates, and no clock.

    With s and r both high, q and q_n are both low, and no longer opposites. That input is
    forbidden: if s and r then fall together, the gates race. Equal gates, as here, oscillate; real
    ones settle either way. The device's rs_trigger is clocked instead, and reset wins.

    In this model each gate takes one tick, a nanosecond, so "next" means one gate delay later.
    """

    s: Signal
    r: Signal
    q: Signal
    q_n: Signal

    def __init__(self) -> None:
        super().__init__({"r": In(1), "s": In(1), "q": Out(1), "q_n": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += [self.q.eq(~(self.r | self.q_n)), self.q_n.eq(~(self.s | self.q))]
        return m


def latch_waves(design: Design) -> tuple[list[Wave], float]:
    """Set, hold, reset, hold, and then the forbidden input and its release."""
    simulation = Simulation(design, clock_hz=10**9, backend="amaranth")
    waves = [Wave(name, True, []) for name in ("s", "r", "q", "q_n")]
    for s, r, ticks in STIMULUS:
        simulation.set("s", s)
        simulation.set("r", r)
        for _ in range(ticks):
            for wave in waves:
                if not wave.changes or wave.changes[-1][1] != str(simulation.get(wave.name)):
                    wave.changes.append((simulation.cycle * 1e-9, str(simulation.get(wave.name))))
            simulation.tick()
    return waves, simulation.cycle * 1e-9
