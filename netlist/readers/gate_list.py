"""A block as plain data: one-bit gates and flip-flops on one clock, and nothing that can run.

Nets are numbers, of which 0 and 1 are the constants. Each other has a driver:

=========================  =================================================================
``["in"]``                 an input's bit. ``rst`` is a port like any other; ``clk`` is none
``["x"]``                  unknown: undriven, floating, or written as x
``["not", a]`` and so on   also ``buf``, ``and``, ``or``, ``xor``, and ``mux`` as in ``graph``
``["dff", d, init]``       a flip-flop, whose first value is 0, 1 or ``None`` for unknown
=========================  =================================================================
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, Self

from amaranth import Cat, Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from ..errors import DesignError
from ..formal.gates import Gates, three_valued
from ..from_amaranth import Design
from ..graph import cone

MAX_GATES = 20_000
_OPERANDS = {"in": 0, "x": 0, "buf": 1, "not": 1, "and": 2, "or": 2, "xor": 2, "mux": 3, "dff": 1}


@dataclass
class GateList:
    ports: dict[str, tuple[str, list[int]]]
    """Each port's direction, ``in`` or ``out``, and its nets from the lowest bit."""
    drivers: dict[int, list[Any]]
    names: dict[int, str]
    """For messages."""

    def __post_init__(self) -> None:
        """Keeps only what the outputs depend on, in an order in which to work it out."""
        pending = [net for _, nets in self.ports.values() for net in nets]
        needs: dict[int, list[int]] = {0: [], 1: []}
        while pending:
            if (net := pending.pop()) not in needs:
                op, *rest = self.drivers.setdefault(net, ["x"])
                pending += (operands := rest[: _OPERANDS[op]])
                needs[net] = [] if op == "dff" else operands
        if len(needs) > MAX_GATES:
            raise DesignError(f"the design has more than the limit of {MAX_GATES:,} gates")
        try:
            self.drivers = {
                n: self.drivers[n] for n in TopologicalSorter(needs).static_order() if n > 1
            }
        except CycleError as error:
            names = dict.fromkeys(self.names[net] for net in error.args[1] if net in self.names)
            raise DesignError(
                f"combinational loop through {', '.join(names) or 'some gates'}; or a latch, from "
                "an if or a case that leaves a signal with no value"
            ) from None

    @classmethod
    def of(cls, design: Design) -> Self:
        gates, domain = Gates(design), design.the_domain()
        ways = dict(design.top.ports) | ({"rst": "in"} if domain and domain.reset else {})
        if domain and domain.name != "sync":
            raise DesignError(f"the clock domain must be sync, not {domain.name}")
        if driven := [
            name for name, way in ways.items() if way == "in" and name not in gates.inputs
        ]:
            raise DesignError(f"the input {driven[0]} is driven from inside")
        bits = {name: gates.wire(name) for name in ways}
        flip_flops = gates.flip_flops([bit for each in bits.values() for bit in each])
        nodes = cone(
            [*(bit for each in bits.values() for bit in each), *flip_flops, *flip_flops.values()]
        )
        nets = {node: node.detail if node.op == "const" else n for n, node in enumerate(nodes, 2)}
        inputs = {bit for name, way in ways.items() if way == "in" for bit in bits[name]}
        undriven = {
            bit
            for name, way in ways.items()
            if way == "out" and name in gates.inputs
            for bit in bits[name]
        }
        drivers: dict[int, list[Any]] = {}
        for node in nodes:
            if node.op == "register":
                drivers[nets[node]] = ["dff", nets[flip_flops[node]], node.detail]
            elif node.op == "input":
                drivers[nets[node]] = (
                    ["in"]
                    if node in inputs
                    else ["x"]
                    if node in undriven
                    else ["buf", node.detail]
                )
            elif node.args:
                drivers[nets[node]] = [node.op, *(nets[arg] for arg in node.args)]
        return cls(
            {name: (way, [nets[bit] for bit in bits[name]]) for name, way in ways.items()},
            drivers,
            {},
        )

    def to_json(self) -> str:
        return json.dumps([self.ports, self.drivers])

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        """The text may be anything at all."""
        try:
            ports, drivers = json.loads(text)
            ports = {str(name): (way, list(map(int, nets))) for name, (way, nets) in ports.items()}
            gates = cls(ports, {int(net): driver for net, driver in drivers.items()}, {})
            for op, *rest in gates.drivers.values():
                if len(rest) != _OPERANDS[op] + (op == "dff") or (
                    op == "dff" and rest[1] not in (0, 1)
                ):
                    raise ValueError(op)
            return gates
        except (TypeError, ValueError, KeyError, AttributeError, RecursionError) as error:
            raise DesignError(f"the design could not be read back: {error}") from error

    def run(self, steps: list[dict[str, int]]) -> Iterator[list[int | None]]:
        """For each cycle's changes of input, the outputs' bits, highest first. ``None`` is x."""
        values: dict[int, int | None] = {0: 0, 1: 1}
        values |= {net: driver[2] for net, driver in self.drivers.items() if driver[0] == "dff"}
        gates = [
            (net, d[0], d[1:]) for net, d in self.drivers.items() if d[0] not in ("in", "x", "dff")
        ]
        flip_flops = {net: driver[1] for net, driver in self.drivers.items() if driver[0] == "dff"}
        outputs = [net for way, nets in self.ports.values() if way == "out" for net in nets[::-1]]
        for changes in steps:
            for name, value in changes.items():
                values |= {net: value >> place & 1 for place, net in enumerate(self.ports[name][1])}
            for net, op, operands in gates:
                values[net] = three_valued(op, list(map(values.get, operands)))
            yield list(map(values.get, outputs))
            values |= {net: values.get(following) for net, following in flip_flops.items()}

    def check_ports(self) -> None:
        inputs = [net for way, nets in self.ports.values() if way == "in" for net in nets]
        if sorted(inputs) != sorted(
            net for net, driver in self.drivers.items() if driver[0] == "in"
        ):
            raise DesignError("an input is driven from inside, or joined to another")
        for name, (way, nets) in self.ports.items():
            for place, net in enumerate(nets if way == "out" else ()):
                if net > 1 and self.drivers[net] == ["x"]:
                    raise DesignError(
                        f"the output {name}{f'[{place}]' * (len(nets) > 1)} is undriven, "
                        "or always x or z"
                    )


class GateBlock(Component):
    """A gate list as a component, in which ``rst`` is the domain's reset.

    Unknown values are 0, and flip-flops with no first value start as a reset would leave them.
    """

    def __init__(self, gates: GateList) -> None:
        self._gates = gates
        ports = {
            name: (In if way == "in" else Out)(len(nets))
            for name, (way, nets) in gates.ports.items()
        }
        super().__init__({name: port for name, port in ports.items() if name != "rst"})

    def elaborate(self, platform: object) -> Module:
        m, drivers = Module(), self._gates.drivers
        first = self._after_reset()
        nets: dict[int, Value] = {0: Const(0, 1), 1: Const(1, 1)}
        for name, (way, bits) in self._gates.ports.items():
            port = ResetSignal(allow_reset_less=True) if name == "rst" else getattr(self, name)
            nets |= {net: port[n] for n, net in enumerate(bits) if way == "in"}

        flip_flops: dict[int, Signal] = {}
        for net, (op, *rest) in drivers.items():
            if op == "dff":
                init = first.get(net, 0) if rest[1] is None else rest[1]
                flip_flops[net] = nets[net] = Signal(
                    name=f"flip_flop_{net}", init=init, reset_less=True
                )
            elif op == "x":
                nets[net] = nets[0]
            elif op != "in":
                nets[net] = Signal(name="")
                m.d.comb += nets[net].eq(_work_out(op, [nets[operand] for operand in rest]))
        m.d.sync += [value.eq(nets[drivers[net][1]]) for net, value in flip_flops.items()]
        for name, (way, bits) in self._gates.ports.items():
            if way == "out":
                m.d.comb += getattr(self, name).eq(Cat(nets[net] for net in bits))
        return m

    def _after_reset(self) -> dict[int, int]:
        gates = self._gates
        flip_flops = [net for net, driver in gates.drivers.items() if driver[0] == "dff"]
        inputs = {name: port for name, port in gates.ports.items() if port[0] == "in"}
        probed = GateList(inputs | {"": ("out", flip_flops[::-1])}, dict(gates.drivers), {})
        *_, after = probed.run([{name: int(name == "rst") for name in inputs}, {}])
        return {net: value or 0 for net, value in zip(flip_flops, after, strict=True)}


def _work_out(op: str, operands: list[Value]) -> Value:
    """AND and OR are multiplexers, in which synthesis recognises a flip-flop's reset and set."""
    a, b = operands[0], operands[-1]
    if op == "mux":
        return Mux(*operands)
    return {"buf": a, "not": ~a, "and": Mux(a, b, 0), "or": Mux(a, 1, b), "xor": a ^ b}[op]
