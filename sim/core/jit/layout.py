"""Where values are kept: arrays of 64-bit words, least significant word first."""

from array import array
from collections.abc import Hashable

from ....netlist.design import Memory
from ....netlist.flatten import Netlist
from ....netlist.graph import Node, mask

WORD_BITS = 64
WORD_BYTES = 8
WORD_MASK = mask(WORD_BITS)


def words_for(width: int) -> int:
    """How many words a value of so many bits takes. A value of no bits still takes one."""
    return max(1, (width + WORD_BITS - 1) // WORD_BITS)


def zeroed_words(count: int) -> "array[int]":
    return array("Q", bytes(WORD_BYTES * count))


def to_words(value: int, width: int) -> list[int]:
    return [(value >> (WORD_BITS * word)) & WORD_MASK for word in range(words_for(width))]


def read_value(words: "array[int]", offset: int, width: int) -> int:
    """The value of ``width`` bits that starts at the word ``offset``."""
    return int.from_bytes(words[offset : offset + words_for(width)].tobytes(), "little")


def write_value(words: "array[int]", offset: int, width: int, value: int) -> None:
    """Replace the value of ``width`` bits that starts at the word ``offset``."""
    words[offset : offset + words_for(width)] = array("Q", to_words(value, width))


class Layout:
    """Hands out room in an array of words, after the first ``reserved`` of them."""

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
        """The state at power-up."""
        for node in _sources(netlist):
            if node.width:
                self.place(node, node.width)
                self.initial.extend(to_words(node.detail, node.width))
        for memory in netlist.memories:
            # One more row, always 0, answers reads past the end.
            self.place(memory, memory.width, len(memory.init) + 1)
            for row in (*memory.init, 0):
                self.initial.extend(to_words(row, memory.width))
        self.initial.append(0)  # an empty array has no address

    def row_offset(self, memory: Memory, row: int) -> int:
        return self.offsets[memory] + row * words_for(memory.width)


def _sources(netlist: Netlist) -> list[Node]:
    """The nodes that are stored and not computed: every kind of input, and then the registers."""
    sources = list(netlist.inputs.values())
    for force_inputs in netlist.forces.values():
        sources.extend(force_inputs)
    if netlist.edges:
        sources.append(netlist.edges)
    sources.extend(netlist.registers)
    return sources
