"""A gate list as nodes, which can be proved things of, counted and run."""

import random
from collections.abc import Mapping

import numpy as np

from ...netlist.formal.gates import evaluate, is_gate
from ...netlist.formal.logic import Bits, Logic
from ...netlist.graph import Node, cone
from ...netlist.readers import GateList


class Wired:
    """Whatever is unknown, an x or a flip-flop's first value, is one of the ``doubts``: a free
    input. ``started`` is low in the first cycle alone."""

    def __init__(
        self, gates: GateList, logic: Logic, inputs: Mapping[str, Bits], started: Node
    ) -> None:
        self.doubts: Bits = []
        nets = {0: logic.low, 1: logic.high}
        for name, (way, bits) in gates.ports.items():
            nets |= dict(zip(bits, inputs[name], strict=True)) if way == "in" else {}
        stored: dict[Node, int] = {}
        for net, (op, *rest) in gates.drivers.items():
            if op == "dff":
                stored[value := logic.sources("register", 1, rest[1] or 0)[0]] = rest[0]
                nets[net] = (
                    logic.mux(started, value, self._doubt(logic)) if rest[1] is None else value
                )
            elif op == "x":
                nets[net] = self._doubt(logic)
            elif op == "buf":
                nets[net] = nets[rest[0]]
            elif op in ("not", "mux"):
                nets[net] = (logic.invert if op == "not" else logic.mux)(
                    *map(nets.__getitem__, rest)
                )
            elif op != "in":
                nets[net] = logic.gate(op, nets[rest[0]], nets[rest[1]])
        self.flip_flops = {value: nets[following] for value, following in stored.items()}
        self.outputs = {
            name: [nets[net] for net in bits]
            for name, (way, bits) in gates.ports.items()
            if way == "out"
        }

    def _doubt(self, logic: Logic) -> Node:
        self.doubts += logic.sources("input", 1)
        return self.doubts[-1]


class Alone(Wired):
    """With inputs of its own, and out of reset."""

    def __init__(self, gates: GateList, with_reset: bool = False) -> None:
        logic = Logic()
        self.inputs = {
            name: logic.sources("input", len(nets))
            for name, (way, nets) in gates.ports.items()
            if way == "in"
        }
        tied = {} if with_reset else {"rst": [logic.low]}
        super().__init__(gates, logic, self.inputs | tied, logic.high)
        roots = [bit for bits in self.outputs.values() for bit in bits]
        self.nodes = cone([*roots, *self.flip_flops, *self.flip_flops.values()])

    @property
    def size(self) -> str:
        gates, flip_flops = sum(map(is_gate, self.nodes)), len(self.flip_flops)
        return f"{gates} gates" + f" and {flip_flops} flip-flop{'s' * (flip_flops > 1)}" * bool(
            flip_flops
        )


class Runs:
    """Many runs at once, one in each bit of Python's integers. Unknown values are drawn at
    random."""

    def __init__(self, gates: GateList, lanes: int) -> None:
        self._wired, self._lanes, self._chance = (
            Alone(gates, with_reset=True),
            lanes,
            random.Random(0),
        )
        firsts = [driver[2] for driver in gates.drivers.values() if driver[0] == "dff"]
        self._state = {
            node: self._chance.getrandbits(lanes) if first is None else first * ((1 << lanes) - 1)
            for node, first in zip(self._wired.flip_flops, firsts, strict=True)
        }

    def step(self, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Each array has a value for each lane. The outputs are those before the clock edge."""
        wired, lanes = self._wired, self._lanes
        values = self._state | {node: self._chance.getrandbits(lanes) for node in wired.doubts}
        for name, bits in wired.inputs.items():
            planes = np.packbits(inputs[name] >> np.arange(len(bits))[:, None] & 1, 1, "little")
            values |= {
                bit: int.from_bytes(plane, "little")
                for bit, plane in zip(bits, planes, strict=True)
            }
        evaluate(wired.nodes, values, (1 << lanes) - 1)
        self._state = {now: values[then] for now, then in wired.flip_flops.items()}
        return {
            name: self._numbers([values[bit] for bit in bits])
            for name, bits in wired.outputs.items()
        }

    def _numbers(self, planes: list[int]) -> np.ndarray:
        packed = b"".join(plane.to_bytes((self._lanes + 7) // 8, "little") for plane in planes)
        octets = np.frombuffer(packed, np.uint8).reshape(len(planes), -1)
        return (1 << np.arange(len(planes))) @ np.unpackbits(octets, 1, self._lanes, "little")
