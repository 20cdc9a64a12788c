"""The insides of Amaranth's simulator, under names of our own. Times are in femtoseconds."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from amaranth import sim

from ..graph import mask
from .private import _ast, _async, _mem, _pyeval, _pyrtl, _pysim

TestbenchContext: Any = _async.TestbenchContext
ProcessContext: Any = _async.ProcessContext
TickBase: Any = _async.TickTrigger
TriggerState: Any = _pysim._PyTriggerState
"""A wait for any combination of edges, changes and delays."""

assign: Callable[[Any, Any, int], None] = _pyeval.eval_assign
value_to_string: Callable[[int], str] = _pyeval.value_to_string
raise_at: Callable[[tuple[str, int], Exception], None] = _pyrtl.pin_blame
"""Raises an exception as if from a file and line."""


_QUICK_OPERATORS = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def evaluate(state: Any, value: Any) -> int:
    """A value's number in a state, which has a *slot* for each signal and memory.

    Amaranth's evaluator is slow to tell the kinds of value apart, so the commonest are done here.
    """
    kind = type(value)
    if kind is _ast.Signal:
        return state.slots[state.get_signal(value)].curr
    if kind is _ast.Slice:
        return (evaluate(state, value.value) >> value.start) & mask(value.stop - value.start)
    if kind is _ast.Operator and value.operator in _QUICK_OPERATORS:
        left, right = value.operands
        return _QUICK_OPERATORS[value.operator](evaluate(state, left), evaluate(state, right))
    return _pyeval.eval_value(state, _ast.Value.cast(value))


class SimulatorBase(sim.Simulator):
    """Amaranth's simulator, with a way to its engine."""

    _engine: Any

    def _start_engine(self) -> Any:
        """From now on, the simulator refuses further clocks and testbenches."""
        self._running = True
        return self._engine


class EngineBase(_pysim.BaseEngine):
    """What a ``Simulator`` asks of its engine."""

    values: Any
    """The state in which expressions are evaluated."""

    @property
    def _state(self) -> Any:
        return self.values


class DelayBase(_async.TriggerCombination):
    """A combination of one delay, whose triggers are made only if Amaranth's methods need them."""

    def __init__(self, engine: Any, process: Any, interval: Any) -> None:
        self.engine = self._engine = engine
        self.process = self._process = process
        self._interval = interval

    @property
    def _triggers(self) -> tuple[Any]:
        return (_async.DelayTrigger(self._interval),)


def domain_named(context: Any, domain: Any, elaboratable: Any) -> Any:
    """The clock domain that ``context.tick`` means, or Amaranth's own error."""
    return _async.SimulatorContext.tick(context, domain, context=elaboratable)._domain


class PythonEngine(_pysim.PySimEngine):
    """Amaranth's engine, for an owner that keeps the time and runs the testbenches."""

    def __init__(self, design: Any) -> None:
        super().__init__(design)
        self.active_triggers: set[Any] = self._active_triggers
        """Those that will be run in the next delta cycle."""

    def add_process(self, process: Any) -> None:
        self._processes.add(process)

    def check_clock(self, signal: Any) -> None:
        """Raise Amaranth's own error if a clock cannot drive this signal."""
        processes = set(self._processes)
        self.add_clock_process(signal, phase=0, period=0)
        self._processes = processes

    def set_time(self, time: int) -> None:
        self._state.timeline.now = time

    @property
    def deltas(self) -> int:
        """How many delta cycles there have been."""
        return self._delta_cycles

    @deltas.setter
    def deltas(self, count: int) -> None:
        self._delta_cycles = count

    def waveforms(self) -> list["Waveforms"]:
        """Those that are being written."""
        return [Waveforms(writer) for writer in self._vcd_writers if writer.vcd_writer]


class VcdVariable(NamedTuple):
    """A variable that shows some bits of a signal, or of a memory's row."""

    source: Any
    """The ``Signal`` or the ``MemoryData``."""
    row: int | None
    lowest_bit: int
    width: int
    identifier: str
    line_for: Callable[[int], str] | None
    """Gives the line of the file for a value of those bits, unless that just has their digits."""


class Waveforms:
    """A VCD that Amaranth has opened, and whose variables it has chosen."""

    def __init__(self, writer: Any) -> None:
        self._writer = writer
        self.fs_per_delta: int = writer.fs_per_delta

    def record_everything(self) -> None:
        """Have it note the present value of every slot, as that of time 0."""
        for signal in self._writer.vcd_signal_vars:
            self._writer.update_signal(0, signal)
        for memory, rows in self._writer.vcd_memory_vars.items():
            for row in range(len(rows)):
                self._writer.update_memory(0, memory, row)

    def end_header(self) -> None:
        """After this, lines can be written from outside."""
        self._writer.vcd_writer.flush()

    def write(self, text: str) -> None:
        self._writer.vcd_file.write(text)

    def variables(self) -> Iterator[VcdVariable]:
        for signal, views in self._writer.vcd_signal_vars.items():
            for variable, view in views:
                yield _vcd_variable(signal, None, variable, view)
        for memory, rows in self._writer.vcd_memory_vars.items():
            for row, views in enumerate(rows):
                for variable, view in views:
                    yield _vcd_variable(memory, row, variable, view)


def _vcd_variable(source: Any, row: int | None, variable: Any, view: Any) -> VcdVariable:
    """``view`` is what the variable shows: a value, a format, or a signal's decoder."""
    whole = source if row is None else _ast.Value.cast(source[row])
    shown = view._value if isinstance(view, _ast.Format.Enum) else view
    lowest_bit = _place_in_whole(shown)
    if lowest_bit is None:
        line_for = partial(_line_for, variable, view, whole, 0)
        return VcdVariable(source, row, 0, len(whole), variable.ident, line_for)
    line_for = None
    if isinstance(view, _ast.Format.Enum):
        line_for = _MemberLines(partial(_line_for, variable, view, whole, lowest_bit), view)
    return VcdVariable(source, row, lowest_bit, len(shown), variable.ident, line_for)


class _MemberLines:
    """Amaranth is slow to name an enumeration's member, and gives all other values one name."""

    def __init__(self, line_for: Callable[[int], str], enumeration: Any) -> None:
        self._line_for = line_for
        self._members = {number & mask(len(enumeration._value)) for number in enumeration._variants}
        self._lines: dict[int | None, str] = {}

    def __call__(self, bits: int) -> str:
        member = bits if bits in self._members else None
        if member not in self._lines:
            self._lines[member] = self._line_for(bits)
        return self._lines[member]


def _place_in_whole(value: Any) -> int | None:
    """The lowest bit of a value that is a run of bits of a signal or a row, and else ``None``."""
    lowest_bit = 0
    while not isinstance(value, _ast.Signal | _mem.MemoryData._Row):
        if isinstance(value, _ast.Slice):
            lowest_bit += value.start
            value = value.value
        elif isinstance(value, _ast.Operator) and value.operator in ("u", "s"):
            value = value.operands[0]
        else:
            return None
    return lowest_bit


def _line_for(variable: Any, view: Any, whole: Any, lowest_bit: int, bits: int) -> str:
    value = _ast.Const(bits << lowest_bit, whole.shape()).value
    slot = SimpleNamespace(curr=value, read=lambda row: value)
    state = SimpleNamespace(slots=[slot], get_signal=lambda _: 0, get_memory=lambda _: 0)
    if isinstance(view, _ast.Value):
        shown = evaluate(state, view)
    elif isinstance(view, _ast.Format | _ast.Format.Enum):
        shown = _pyeval.eval_format(state, view)
    else:
        shown = view(value)
    return variable.format_value(shown) + "\n"
