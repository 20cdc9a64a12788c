"""The ``ctx`` that a testbench or a process is given.

A plain signal of a compiled design is read and set here directly. All else goes Amaranth's way.
"""

from typing import Any

from ....netlist.from_amaranth import simulator as amaranth
from .delays import Delay
from .processes import Process
from .ticks import Tick


class _Context:
    def __init__(self, design: Any, engine: Any, process: Process) -> None:
        base: Any = super()
        base.__init__(design, engine, process)
        self._scheduler = engine
        self._owner = process
        self._ticks: dict[Any, Tick] = {}  # by the domain, or by its name in the top block
        ports = engine.ports
        self._readable = ports.readable
        self._writable = ports.writable
        self._values = ports.values
        self._next_values = ports.next_values
        self._poked = ports.poked

    def tick(self, domain: Any = "sync", *, context: Any = None) -> Tick:
        if context is None and domain in self._ticks:
            return self._ticks[domain]
        found = amaranth.domain_named(self, domain, context)
        if found not in self._ticks:
            self._ticks[found] = Tick(self._scheduler.add_ticker(self._owner, found))
        if context is None:
            self._ticks[domain] = self._ticks[found]
        return self._ticks[found]

    def delay(self, interval: Any) -> Any:
        if interval < 0:
            base: Any = super()
            return base.delay(interval)  # for Amaranth's own error
        return Delay(self._scheduler, self._owner, interval)


class TestbenchContext(_Context, amaranth.TestbenchContext):
    def get(self, expr: Any) -> Any:
        port = self._readable.get(id(expr))
        if port is None:
            return self._scheduler.read(expr)
        word, sign = port
        if sign:
            return (self._values[word] ^ sign) - sign
        return self._values[word]

    def set(self, expr: Any, value: Any) -> None:
        port = self._writable.get(id(expr))
        if port is None or not isinstance(value, int):
            super().set(expr, value)
            return
        word, bits = port
        value &= bits
        if self._next_values[word] != value:
            self._next_values[word] = value
            self._scheduler.circuit.settle_after(word)


class ProcessContext(_Context, amaranth.ProcessContext):
    def set(self, expr: Any, value: Any) -> None:
        port = self._writable.get(id(expr))
        if port is None or not isinstance(value, int):
            super().set(expr, value)
            return
        word, bits = port
        self._next_values[word] = value & bits
        self._poked.add(word)
