"""A bench for any design, with seeded random inputs.

Inputs that are drawn afresh in every cycle seldom fill a queue or finish a transfer, and frequent
resets keep a counter from getting far. So the run is made of bursts. In each, every input has a
pace and a bias of its own, and every clock a rate; and resets come only near the run's two ends.
Some values are the constants that the design compares with.
"""

import random
from typing import NamedTuple

from ....netlist import design as form
from ....netlist.from_amaranth import Design
from ....netlist.graph import mask
from ....netlist.walk import every_expression, every_statement, values_in
from ....netlist.writers.benches.record import Record, listed
from ....netlist.writers.tree import COMPARISONS, Module, Net
from .inputs import every_combination, random_value
from .model import Model
from .recorder import Recorder, record_of

DEFAULT_CYCLES = 4000
RESET_SHARE = 0.05
"""The share of the run, at its start and again at its end, in which there are resets."""
RESET_CHANCE = 0.05
BURST_CYCLES = 5, 10, 20, 20, 50, 50, 200
CHANGE_CHANCES = 0, 0.05, 0.3, 1, 1
HIGH_CHANCES = 0, 0.1, 0.5, 0.5, 0.9, 1
CLOCK_RATES = 1, 1, 4
CONSTANT_CHANCE = 0.3
COPY_CHANCE = 0.05
"""How often an input takes another's value, as two addresses that are compared must."""
MID_CYCLE_CHANCE = 0.1
"""How often inputs change between a clock's edges too, which tells one edge from the other."""
MAX_DRAWS = 8
"""Inputs that violate one of the design's assertions are drawn again, up to so many times."""


def random_record(design: Design, module: Module, cycles: int = DEFAULT_CYCLES) -> Record:
    """A run of so many cycles of each clock, on average, for the design's top module.

    A design with no clock gets every combination of inputs, if there are no more than that.
    """
    model = Model(design, module)
    return record_of(model, lambda recorder: _Run(model, recorder).drive(cycles))


class _Habit(NamedTuple):
    """How an input behaves during one burst."""

    change_chance: float
    high_chance: float
    """For an input of one bit."""


class _Run:
    def __init__(self, model: Model, recorder: Recorder) -> None:
        self._model = model
        self._recorder = recorder
        self._rng = random.Random(0)
        self._constants = _constants_compared(model.design.top)
        self._habits: dict[Net, _Habit] = {}
        self._violated: dict[str, None] = {}  # a set that keeps its order

    def drive(self, cycles: int) -> None:
        widths = {port: port.width for port in self._model.inputs}
        if not self._model.design.domains and 1 << sum(widths.values()) <= cycles:
            self._try_all(widths)
        else:
            self._try_at_random(cycles)
        if self._violated:
            places = listed(list(self._violated))
            self._recorder.record.notices.append(
                f"Random inputs may violate the assertions at {places}; simulators report that."
            )

    def _try_all(self, widths: dict[Net, int]) -> None:
        """Combinations that violate an assertion are left out, unless all do."""
        allowed = []
        for values in every_combination(widths):
            self._recorder.set(values)
            if not self._recorder.violations():
                allowed.append(values)
        for values in allowed or every_combination(widths):
            self._recorder.set(values)
            self._step()

    def _try_at_random(self, cycles: int) -> None:
        rng = self._rng
        clocks = self._model.clocks
        self._start()
        total = cycles * max(len(clocks), 1)
        done = 0
        while done < total:
            self._habits = {
                port: _Habit(rng.choice(CHANGE_CHANCES), rng.choice(HIGH_CHANCES))
                for port in self._model.inputs
            }
            rates = [rng.choice(CLOCK_RATES) for _ in clocks]
            longest = max(total // len(BURST_CYCLES) // 2, 1)
            length = min(rng.choice(BURST_CYCLES), longest, total - done)
            for cycle in range(length):
                progress = (done + cycle) / total
                may_reset = not RESET_SHARE < progress < 1 - RESET_SHARE
                self._change_inputs(is_first=cycle == 0 or not clocks, may_reset=may_reset)
                self._one_cycle(rng.choices(clocks, rates) if clocks else [], may_reset)
            if done < total * (1 - RESET_SHARE) <= done + length:
                self._reset_each()
            done += length

    def _reset_each(self) -> None:
        """Whatever chance has done, each reset is tried once, after the long run without any."""
        for port, active in self._model.resets.items():
            for level in active, 1 - active:
                self._recorder.set({port: level})
                self._step()
                for clock in self._model.clocks:
                    self._step([clock])
                    self._step([clock])

    def _start(self) -> None:
        """Out of reset, so that the values at power-up are checked.

        Each clock then makes one edge, so that from here on inputs change between its two edges.
        """
        self._recorder.set({port: 1 - active for port, active in self._model.resets.items()})
        if self._model.timed:
            self._recorder.step()
        self._draw_until_allowed([])
        for clock in self._model.clocks:
            self._step([clock])

    def _one_cycle(self, clocks: list[Net], may_reset: bool) -> None:
        self._step(clocks)
        if clocks:
            if self._rng.random() < MID_CYCLE_CHANCE:
                self._change_inputs(is_first=False, may_reset=may_reset)
            self._step(clocks)

    def _step(self, clocks: list[Net] | None = None) -> None:
        self._violated |= dict.fromkeys(self._recorder.violations())
        self._recorder.step(clocks or [])

    def _change_inputs(self, is_first: bool, may_reset: bool) -> None:
        model = self._model
        rng = self._rng
        due = [
            port
            for port, habit in self._habits.items()
            if port not in model.resets and (is_first or rng.random() < habit.change_chance)
        ]
        values = {port: self._value(port) for port in due if port in model.timed}
        for port, active in model.resets.items():
            is_active = may_reset and rng.random() < RESET_CHANCE
            values[port] = active if is_active else 1 - active

        for port, value in values.items():
            if port in model.timed:
                self._change_bit_by_bit(port, value)
            else:
                self._recorder.set({port: value})
        self._draw_until_allowed([port for port in due if port not in model.timed])

    def _change_bit_by_bit(self, port: Net, value: int) -> None:
        """One bit of the port may be a clock, and another the data that it stores."""
        for bit in range(port.width):
            present = self._recorder.inputs[port]
            if (present ^ value) >> bit & 1:
                self._recorder.set({port: present ^ 1 << bit})
                self._step()

    def _draw_until_allowed(self, ports: list[Net]) -> None:
        """After the first draw, all the inputs that change no state by themselves are drawn."""
        model = self._model
        self._recorder.set({port: self._value(port) for port in ports})
        for _ in range(MAX_DRAWS):
            if not self._recorder.violations():
                return
            free = [port for port in model.inputs if port not in (*model.timed, *model.resets)]
            self._recorder.set({port: random_value(self._rng, port.width) for port in free})

    def _value(self, port: Net) -> int:
        rng = self._rng
        if port.width == 1:
            return int(rng.random() < self._habits[port].high_chance)
        fitting = [value for value in self._constants if value.bit_length() <= port.width]
        if fitting and rng.random() < CONSTANT_CHANCE:
            return (rng.choice(fitting) + rng.choice((0, 0, 0, 1, -1))) & mask(port.width)
        if rng.random() < COPY_CHANCE:
            others = [each for each in self._model.inputs if each.width == port.width]
            return self._recorder.inputs[rng.choice(others)]
        return random_value(rng, port.width)


def _constants_compared(top: form.Block) -> list[int]:
    """The numbers in comparisons and in the patterns of switches, each once."""
    statements: list[form.Statement] = []
    for block in top.walk():
        for body in block.statements.values():
            statements += body
    constants: set[int] = set()
    for expr in every_expression(values_in(statements)):
        if isinstance(expr, form.Operator) and expr.operator in COMPARISONS:
            constants.update(each.value for each in expr.operands if isinstance(each, form.Const))
    for statement in every_statement(statements):
        if isinstance(statement, form.Switch):
            for patterns, _ in statement.cases:
                constants.update(int("0" + bits.replace("-", "0"), 2) for bits in patterns or ())
    return sorted(constants)
