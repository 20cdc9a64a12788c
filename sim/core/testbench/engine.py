"""The scheduler: it keeps the delays, runs the testbenches, and has the design compiled in time.

Methods with no docstring are those that Amaranth's ``Simulator`` and triggers ask of an engine.
Times are in femtoseconds.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from amaranth.hdl import ShapeCastable, Value, ValueCastable

from ....netlist.errors import DesignError
from ....netlist.from_amaranth import simulator as amaranth
from ..deltas.ports import Ports
from . import tally
from .contexts import ProcessContext, TestbenchContext
from .delays import Timeline
from .interpreted import Interpreted
from .pacing import Pace
from .processes import Process
from .ticks import Ticker
from .wakers import SignalWakers, Waker

NO_DEADLINE = math.inf


class Engine(amaranth.EngineBase):
    def __init__(self, design: Any) -> None:
        self._design = design
        start = perf_counter()
        self.interpreted = Interpreted(design)
        self.pace = Pace(perf_counter() - start)
        self.circuit: Any = self.interpreted
        """What runs the design at present: that, or a ``Compiled``."""
        self.values = self.circuit.values
        self.ports = Ports()
        self._program: Any = None
        self._may_compile = True
        self._tally = tally.Entry()

        self.processes: list[Process] = []
        self._testbenches: list[Process] = []
        self.tickers: list[Ticker] = []
        self.signal_wakers: dict[int, SignalWakers] = {}  # by the id of the signal
        self.active_triggers = self.interpreted.python.active_triggers
        self.timeline = Timeline()

    @property
    def state(self) -> "Engine":
        return self

    @property
    def now(self) -> int:
        return self.circuit.now

    def reset(self) -> None:
        self._interpret()
        self.interpreted.reset()
        self.timeline.clear()
        self.active_triggers.clear()
        for each in (*self.tickers, *self._testbenches):
            each.reset()

    def add_clock_process(self, clock: Any, *, phase: int, period: int) -> None:
        self.interpreted.add_clock(clock, phase, period)

    def add_async_process(self, simulator: Any, constructor: Any) -> None:
        process = Process(is_testbench=False, is_background=True)
        process.start(constructor, ProcessContext(self._design, self, process))
        self.processes.append(process)
        self.interpreted.python.add_process(process)

    def add_async_testbench(self, simulator: Any, constructor: Any, *, background: bool) -> None:
        testbench = Process(is_testbench=True, is_background=background)
        testbench.start(constructor, TestbenchContext(self._design, self, testbench))
        self._testbenches.append(testbench)

    def add_trigger_combination(self, combination: Any, *, oneshot: bool) -> Any:
        return amaranth.TriggerState(self, combination, self.active_triggers, oneshot=oneshot)

    def add_ticker(self, process: Process, domain: Any) -> Ticker:
        """Call this once for each process and domain."""
        ticker = Ticker(self, process, domain)
        self.tickers.append(ticker)
        self.interpreted.follow_ticker(ticker)
        if self.circuit is not self.interpreted:
            self.circuit.follow_ticker(ticker)
        if ticker.has_async_reset:
            self.add_signal_waker(domain.rst, ticker.on_async_reset)
        return ticker

    def add_signal_waker(self, signal: Any, waker: Waker) -> None:
        wakers = self.signal_wakers.get(id(signal))
        if wakers is None:
            wakers = self.signal_wakers[id(signal)] = SignalWakers(signal)
            self.interpreted.follow_signal(wakers)
        wakers.wakers.append(waker)
        if self.circuit is not self.interpreted:
            self.circuit.follow_signal(wakers)

    def set_delay_waker(self, interval: int, waker: Callable[[], None]) -> None:
        self.timeline.add(self.circuit.now + interval, waker)

    def get_value(self, expr: Any) -> int:
        return self.read(Value.cast(expr))

    def read(self, expr: Any) -> Any:
        """An expression's value as a testbench gets it, which may be an enumeration's member."""
        port = self.ports.readable.get(id(expr))
        if port is not None:
            word, sign = port
            return (self.ports.values[word] ^ sign) - sign
        if not isinstance(expr, ValueCastable):
            return amaranth.evaluate(self.values, expr)
        value = amaranth.evaluate(self.values, Value.cast(expr))
        shape = expr.shape()
        return shape.from_bits(value) if isinstance(shape, ShapeCastable) else value

    def set_value(self, expr: Any, value: int) -> None:
        amaranth.assign(self.values, Value.cast(expr), value)

    def step_design(self) -> None:
        if self.circuit is not self.interpreted:
            self.circuit.settle()
            return
        start = perf_counter()
        self.interpreted.python.step_design()
        if self._may_compile and self.pace.has_earned_more(perf_counter() - start):
            self._try_to_compile()

    def advance(self) -> bool:
        self.step_design()
        self._run_testbenches()
        self._advance_time()
        return self._find_critical() is not None

    def run(self, deadline: float) -> None:
        """Take steps up to a deadline, or if there is none, for as long as anything is critical."""
        timeline = self.timeline
        critical = None
        self.step_design()
        while True:
            self._run_testbenches()
            if deadline is NO_DEADLINE and not (critical and critical.critical):
                critical = self._find_critical()
                if critical is None:
                    self._advance_time()
                    return
            limit = timeline.next_time if timeline.next_time < deadline else deadline
            if not self.circuit.coast(limit):
                self._advance_time()
                if self.circuit.now >= deadline:
                    return
                self.step_design()

    @contextmanager
    def write_vcd(self, **options: Any) -> Iterator[None]:
        """Amaranth begins and ends the file. The design may be compiled in between."""
        self._interpret()
        with self.interpreted.python.write_vcd(**options):
            if len(self.interpreted.python.waveforms()) > 1:
                self._give_up("it writes two VCDs at once")
            try:
                yield
            finally:
                self._interpret()

    def _run_testbenches(self) -> None:
        """In the order in which they were added, until all are waiting."""
        any_ran = True
        while any_ran:
            any_ran = False
            for testbench in self._testbenches:
                if testbench.runnable:
                    testbench.runnable = False
                    testbench.run()
                    any_ran = True

    def _find_critical(self) -> Process | None:
        for process in (*self._testbenches, *self.processes):
            if process.critical:
                return process
        return None

    def _advance_time(self) -> None:
        """Go to the next toggle of a clock or end of a delay, if there is any."""
        next_delay = self.timeline.next_time
        if self.circuit.begin_step(next_delay) == next_delay:
            self.timeline.wake()

    def _try_to_compile(self) -> None:
        from .compiled import Compiled, read_program  # LLVM is slow to import

        try:
            if self._program is None:
                start = perf_counter()
                self._program = read_program(self._design.fragment, self.interpreted.clocks)
                self.pace.note_reading(perf_counter() - start)
                if not self._program.is_cached() and not self.pace.has_earned_more(0):
                    return
            self.circuit = Compiled(self, self._program)
        except DesignError as error:
            self._give_up(str(error))
        except RecursionError:
            self._give_up("an expression is nested too deeply")
        else:
            self.values = self.circuit.values
            self._tally.note_compiled()

    def _give_up(self, cause: str) -> None:
        self._may_compile = False
        self._tally.give_up(cause)

    def _interpret(self) -> None:
        """Go back to Amaranth's engine, until its next step has shown that the run goes on."""
        if self.circuit is not self.interpreted:
            compiled = self.circuit
            self.circuit = self.interpreted
            self.values = self.interpreted.values
            compiled.hand_back()
