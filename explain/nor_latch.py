"""A teaching model of the RS trigger, and the waveform that shows its forbidden input."""

from typing import NamedTuple

from amaranth import Module, Signal
from amaranth.lib.wiring import Component, In, Out

from ..netlist.from_amaranth import Design
from ..sim.core.simulation import Simulation
from .waves import Wave, record

GATE_DELAY = 1e-9
"""In seconds. It is one tick of the model's clock."""


class _Step(NamedTuple):
    s: int
    r: int
    gate_delays: int


_STIMULUS = (
    _Step(s=0, r=0, gate_delays=4),
    _Step(s=1, r=0, gate_delays=4),  # set
    _Step(s=0, r=0, gate_delays=4),  # hold
    _Step(s=0, r=1, gate_delays=4),  # reset
    _Step(s=0, r=0, gate_delays=4),  # hold
    _Step(s=1, r=1, gate_delays=5),  # the forbidden input
    _Step(s=0, r=0, gate_delays=9),  # its release
)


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
    """The latch's pins under the stimulus above, and the time at which it ends, in seconds."""
    simulation = Simulation(design, clock_hz=round(1 / GATE_DELAY), backend="amaranth")
    waves = [Wave(name, is_bit=True, changes=[]) for name in ("s", "r", "q", "q_n")]
    for step in _STIMULUS:
        simulation.set("s", step.s)
        simulation.set("r", step.r)
        for _ in range(step.gate_delays):
            for wave in waves:
                record(wave.changes, simulation.cycle * GATE_DELAY, str(simulation.get(wave.name)))
            simulation.tick()
    return waves, simulation.cycle * GATE_DELAY
