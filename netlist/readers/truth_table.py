"""Builds gates from a truth table, as a decision diagram.

An output's column is cut in two by the first input, each half by the next, and so on. Each cut is a
multiplexer, and equal pieces share theirs. ``0001``, which is ``a and b``, becomes
``a ? (b ? 1 : 0) : 0``.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from .gate_list import GateList, Port, bit_name


def gates_of_table(
    inputs: Mapping[str, int], outputs: Mapping[str, int], columns: Sequence[str]
) -> GateList:
    """The ports are given with their widths, and their bits go leftmost first.

    Each output bit has a column, with a 0, a 1 or an x for each input in counting order.
    """
    new_nets = count(2)
    selects = [next(new_nets) for _ in range(sum(inputs.values()))]
    drivers: dict[int, list[Any]] = {net: ["in"] for net in selects}
    built = {"0": 0, "1": 1}

    def build(column: str, depth: int) -> int:
        if column not in built:
            half = len(column) // 2
            low = column[:half]
            high = column[half:]
            if low == high:
                return build(low, depth + 1)
            driver: list[Any] = ["x"]
            if half:
                driver = ["mux", selects[depth], build(high, depth + 1), build(low, depth + 1)]
            built[column] = next(new_nets)
            drivers[built[column]] = driver
        return built[column]

    ports = _ports("in", inputs, selects)
    ports |= _ports("out", outputs, [build(column, 0) for column in columns])
    names = {}
    for name, port in ports.items():
        for place, net in enumerate(port.nets):
            names.setdefault(net, bit_name(name, place, len(port.nets)))
    return GateList(ports, drivers, names)


def _ports(direction: str, widths: Mapping[str, int], nets: list[int]) -> dict[str, Port]:
    ports = {}
    for name, width in widths.items():
        ports[name] = Port(direction, list(reversed(nets[:width])))
        nets = nets[width:]
    return ports
