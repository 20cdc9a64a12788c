"""A memory as an array, with a process for each clock and logic for each unclocked read port.

As in Amaranth, a write beyond the last row does nothing, and a read there gives 0.
"""

from dataclasses import replace
from typing import NamedTuple

from .. import design as form
from .folding import HIGH, chain, compare
from .nets import Nets
from .statements import when
from .tree import Net, Process, Set, Statement, Term, number


def memory_logic(memory: form.Memory, name: str, nets: Nets) -> list[Set | Process]:
    """Declares the memory's array in ``nets``, and gives the logic of its ports."""
    if not memory.init:  # every address is beyond the last row
        reads = [replace(port, transparent_for=()) for port in memory.read_ports]
        memory = replace(memory, init=(0,), write_ports=[], read_ports=reads)
    array = Net(name, memory.width, rows=memory.init, attributes=memory.attributes)
    array.is_constant = not memory.write_ports
    nets.subject = nets.declare(array).name
    return _Ports(memory, array, nets).logic()


class _Lane(NamedTuple):
    """The bits of a row that one bit of a write port's enable governs."""

    enable: Term
    start: int
    width: int


class _Ports:
    def __init__(self, memory: form.Memory, array: Net, nets: Nets) -> None:
        self._memory = memory
        self._array = array
        self._bits = nets.sizing.bits

    def logic(self) -> list[Set | Process]:
        logic: list[Set | Process] = []
        clocked: dict[form.Domain, list[Statement]] = {}
        for port in self._memory.write_ports:
            clocked.setdefault(port.domain, []).extend(self._write(port))
        for port in self._memory.read_ports:
            data = self._bits(port.data)
            body = self._read(port, data)
            if port.domain and data.net:
                data.net.is_register = True
                clocked.setdefault(port.domain, []).extend(when(self._bits(port.enable), body))
            elif len(body) == 1 and isinstance(body[0], Set):
                logic.append(body[0])
            else:
                logic.append(Process(body))
        for domain, body in clocked.items():
            logic.append(Process(body, self._bits(domain.clock), domain.falling_edge))
        return logic

    def _write(self, port: form.WritePort) -> list[Statement]:
        body: list[Statement] = []
        for lane in self._lanes(port):
            index = self._index(port.address)
            target = Term("row", lane.width, (index,), self._array, lane.start)
            write = Set(target, self._bits(port.data, lane.start, lane.width))
            body += when(chain("&", [lane.enable, self._has_row(index)]), [write])
        return body

    def _read(self, port: form.ReadPort, data: Term) -> list[Statement]:
        index = self._index(port.address)
        row = Term("row", self._memory.width, (index,), self._array)
        body: list[Statement] = [Set(data, row)]
        has_row = self._has_row(index)
        if has_row != HIGH:
            body = [Set(data, number(0, data.width)), *when(has_row, body)]
        for write_port in port.transparent_for:
            body += self._bypass(port, write_port, data)
        return body

    def _bypass(self, read: form.ReadPort, write: form.WritePort, data: Term) -> list[Statement]:
        """Gives a transparent read port what is being written to its row in the same cycle."""
        same_row = compare("==", self._bits(read.address), self._bits(write.address))
        body: list[Statement] = []
        for lane in self._lanes(write):
            target = replace(data, value=lane.start, width=lane.width)
            forward = Set(target, self._bits(write.data, lane.start, lane.width))
            body += when(chain("&", [lane.enable, same_row]), [forward])
        return body

    def _lanes(self, port: form.WritePort) -> list[_Lane]:
        width = self._memory.width // port.enable.width
        return [
            _Lane(self._bits(port.enable, lane, 1), lane * width, width)
            for lane in range(port.enable.width)
        ]

    def _index(self, address: form.Expr) -> Term:
        """At least one bit, though the address of a memory with one row has none."""
        return self._bits(address, 0, max(address.width, 1))

    def _has_row(self, index: Term) -> Term:
        last_row = len(self._memory.init) - 1
        return compare("<=", index, number(last_row, index.width))
