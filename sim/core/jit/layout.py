"""Where values are kept: arrays of 64-bit words, least significant word first."""

from array import array
from collections.abc import Hashable

from ....netlist.flatten import Netlist
from ....netlist.graph import Node, compute, cone, mask


def words_for(width: int) -> int:
    return max(1, -(-width // 64))


def split(value: int, width: int) -> list[int]:
    return [value >> 64 * word & mask(64) for word in range(words_for(width))]


def fetch(words: "array[int]", offset: int, width: int) -> int:
    return int.from_bytes(words[offset : offset + words_for(width)].tobytes(), "little")


def put(words: "array[int]", offset: int, width: int, value: int) -> None:
    words[offset : offset + words_for(width)] = array("Q", split(value, width))


class Layout:
    def __init__(self, reserved: int = 0) -> None:
        self.size = reserved
        self.offsets: dict[Hashable, int] = {}

    def place(self, key: Hashable, width: int, rows: int = 1) -> int:
        """The first word of ``key``, which is given room if it has none."""
        if key not in self.offsets:
            self.offsets[key] = self.size
            self.size += words_for(width) * rows
        return self.offsets[key]


class StateLayout(Layout):
    """A design's whole state. It depends on the netlist alone, not on what is compiled from it."""

    def __init__(self, netlist: Netlist) -> None:
        super().__init__()
        self.initial = array("Q")
        forces = [node for pair in netlist.forces.values() for node in pair]
        edges = [netlist.edges] if netlist.edges else []
        for node in (*netlist.inputs.values(), *forces, *edges, *netlist.registers):
            if node.width:
                self.place(node, node.width)
                self.initial.extend(split(node.detail, node.width))
        for memory in netlist.memories:
            # One more row, always 0, answers reads past the end.
            self.place(memory, memory.width, len(memory.init) + 1)
            for row in (*memory.init, 0):
                self.initial.extend(split(row, memory.width))
        self.initial.append(0)  # an empty array has no address

    def value_of(self, goal: Node, state: "array[int]", known: dict[Node, int]) -> int:
        """Worked out in Python. ``known`` keeps what is found, until the state changes."""
        for node in cone([goal], stop=known.__contains__):
            if node.op in ("input", "register"):
                known[node] = fetch(state, self.offsets[node], node.width)
            elif node.op == "read":
                row = min(known[node.args[0]], len(node.detail.init))
                offset = self.offsets[node.detail] + row * words_for(node.width)
                known[node] = fetch(state, offset, node.width)
            else:
                values = [known[arg] for arg in node.args]
                known[node] = compute(node.op, node.width, node.args, node.detail, values)
        return known[goal]
