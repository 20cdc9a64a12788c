"""A design as one-bit gates and flip-flops: ``not``, ``and``, ``or``, ``xor`` and ``mux``.

Gates are made only for the wires that are asked for, and for the flip-flops that those depend on.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

from ..design import Memory, Wire
from ..errors import DesignError
from ..flatten import Netlist, flatten
from ..from_amaranth import Design
from ..graph import Node, cone
from ..resolve import resolve
from .logic import Bits, Logic


class Gates:
    """The gates of one design, made as they are asked for.

    ``rewire`` drives wires from other wires or from constants, to tie inputs or plant bugs.

    Several designs can be built in one ``logic``, and ``inputs`` gives them inputs in common.
    """

    def __init__(
        self,
        design: Design,
        rewire: Mapping[str, str | int] | None = None,
        logic: Logic | None = None,
        inputs: Mapping[str, Bits] | None = None,
    ) -> None:
        self.logic = logic or Logic()
        self.paths = design.top.paths()
        netlist = flatten(design.top, design.the_domain())
        for path, source in (rewire or {}).items():
            self._rewire(netlist, path, source)
        self._netlist = resolve(netlist)
        self._bits: dict[Node, Bits] = {}
        self._rows: dict[Memory, list[Bits]] = {}
        self._following: dict[Node, Node] = {}
        self._homes: dict[Node, Node | Memory] = {}  # the register or memory of each flip-flop

        self.inputs: dict[str, Bits] = {}
        """The bits of each wire that nothing drives, under the first of its paths."""
        self._add_inputs(inputs or {})

    def wire(self, path: str) -> Bits:
        """The gates that give each bit of the wire at a dotted path."""
        return self._blast(self._netlist.wires[self._find(path)])

    def following(self, flip_flop: Node) -> Node:
        """The value that a flip-flop takes at the next clock edge."""
        if flip_flop not in self._following:
            home = self._homes[flip_flop]
            if isinstance(home, Memory):
                self._write(home)
            else:
                after = self._blast(self._netlist.registers[home])
                self._following.update(zip(self._bits[home], after, strict=True))
        return self._following[flip_flop]

    def flip_flops(self, roots: Iterable[Node]) -> dict[Node, Node]:
        """This design's flip-flops that can ever affect the roots, each with its next value."""
        found: dict[Node, Node] = {}
        seen: set[Node] = set()
        while new_nodes := cone(roots, stop=seen.__contains__):
            seen.update(new_nodes)
            reached = {node: self.following(node) for node in new_nodes if node in self._homes}
            found |= reached
            roots = reached.values()
        return found

    def _rewire(self, netlist: Netlist, path: str, source: str | int) -> None:
        wire = self._find(path)
        if isinstance(source, str):
            driver = netlist.wires[self._find(source)]
        else:
            driver = netlist.graph.const(int(source), wire.width)
        netlist.wires[wire].args = (netlist.graph.resize(driver, wire.width),)
        netlist.inputs.pop(wire, None)

    def _add_inputs(self, shared: Mapping[str, Bits]) -> None:
        for path, wire in self.paths.items():
            node = self._netlist.inputs.get(wire)
            if node and node not in self._bits:
                self._bits[node] = shared.get(path) or self._sources("input", node)
                self.inputs[path] = self._bits[node]

    def _find(self, path: str) -> Wire:
        if path not in self.paths:
            raise DesignError(f"the design has no wire {path!r}")
        return self.paths[path]

    def _sources(self, op: str, word: Node) -> Bits:
        self.logic.graph.owner = word.owner
        return self.logic.sources(op, word.width, word.detail)

    def _blast(self, goal: Node) -> Bits:
        """Bit-blast a word: make the gates for it, and for all that it is computed from."""
        for node in cone([goal], stop=self._bits.__contains__):
            self.logic.graph.owner = node.owner
            self._bits[node] = self._operation(node, [self._bits[arg] for arg in node.args])
        return self._bits[goal]

    def _operation(self, node: Node, args: list[Bits]) -> Bits:
        logic = self.logic
        match node.op, args:
            case (("const" | "input"), _):  # an input with no name keeps its first value
                return logic.constant(node.detail, node.width)
            case "register", _:
                bits = self._sources("register", node)
                self._homes |= dict.fromkeys(bits, node)
                return bits
            case "read", [address]:
                return logic.select(self._memory(node.detail), address, node.width)
            case "slice", [a]:
                return a[node.detail : node.detail + node.width]
            case "cat", _:
                return [bit for part in args for bit in part]
            case "not", [a]:
                return list(map(logic.invert, a))
            case "parity", [a]:
                return [reduce(lambda x, y: logic.gate("xor", x, y), a)]
            case "mux", [[choice], a, b]:
                return logic.choose(choice, a, b)
            case (("and" | "or" | "xor"), [a, b]):
                return logic.bitwise(node.op, a, b)
            case "add", [a, b]:
                return logic.add(a, b).bits
            case "sub", [a, b]:
                return logic.add(a, b, subtract=True).bits
            case "lt", [a, b]:
                return [logic.add(a, b, subtract=True).carry]
            case "eq", [a, b]:
                return [logic.equal(a, b)]
            case "mul", [a, b]:
                return logic.multiply(a, b)
            case "div", [a, b]:
                return logic.divide(a, b).quotient
            case "rem", [a, b]:
                return logic.divide(a, b).remainder
            case "shr", [a, b]:
                return logic.shift_down(a, b)
            case "shl", [a, b]:
                return logic.shift_down(a[::-1], b)[::-1]
        raise AssertionError(node.op)

    def _memory(self, memory: Memory) -> list[Bits]:
        """A memory's rows: flip-flops if it can be written, and otherwise constants."""
        if memory not in self._rows:
            if memory.write_ports:
                rows = [self._row_of_flip_flops(memory, init) for init in memory.init]
            else:
                rows = [self.logic.constant(init, memory.width) for init in memory.init]
            self._rows[memory] = rows
        return self._rows[memory]

    def _row_of_flip_flops(self, memory: Memory, init: int) -> Bits:
        row = [
            self.logic.graph.fresh("register", 1, detail=(init >> place) & 1)
            for place in range(memory.width)
        ]
        self._homes |= dict.fromkeys(row, memory)
        return row

    def _write(self, memory: Memory) -> None:
        """Work out the next value of every bit of a memory. A later port wins."""
        logic = self.logic
        ports = [
            (self._blast(write.address), self._blast(write.data), self._blast(write.bits))
            for write in self._netlist.memories[memory]
        ]
        for number, row in enumerate(self._rows[memory]):
            after = row
            for address, data, enables in ports:
                chosen = logic.equal(address, logic.constant(number, len(address)))
                after = [
                    logic.mux(logic.gate("and", chosen, enable), new, old)
                    for enable, new, old in zip(enables, data, after, strict=True)
                ]
            self._following.update(zip(row, after, strict=True))


def evaluate(nodes: Iterable[Node], values: dict[Node, int], ones: int = 1) -> dict[Node, int]:
    """Add each node's value to ``values``, and return that. Operands must come first in ``nodes``.

    Many cases can be worked out at once, one in each bit that is set in ``ones``.
    """
    for node in nodes:
        if node in values:
            continue
        match node.op, [values[arg] for arg in node.args]:
            case "and", [a, b]:
                values[node] = a & b
            case "or", [a, b]:
                values[node] = a | b
            case "xor", [a, b]:
                values[node] = a ^ b
            case "not", [a]:
                values[node] = a ^ ones
            case "mux", [choice, a, b]:
                values[node] = b ^ (choice & (a ^ b))
            case _:  # a constant, or a source left at its first value
                values[node] = ones if node.detail else 0
    return values


def is_gate(node: Node) -> bool:
    """Whether the node has operands, as a constant, an input or a flip-flop has not."""
    return bool(node.args)


def three_valued(op: str, args: list[int | None]) -> int | None:
    """A gate's output when its inputs are 0, 1 or ``None`` for unknown."""
    match op, args:
        case "buf", [a]:
            return a
        case "not", [int(a)]:
            return 1 - a
        case "xor", [int(a), int(b)]:
            return a ^ b
        case "mux", [choice, a, b]:
            if choice == 1 or a == b:
                return a
            if choice == 0:
                return b
        case (("and" | "or"), [a, b]):
            controlling = 1 if op == "or" else 0  # one such input settles the output
            if controlling in (a, b):
                return controlling
            if a == b:
                return a
    return None
