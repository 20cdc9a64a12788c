"""The values of a running design: for each word a present value and a next one.

A signal or a memory that is no part of the design is given words when it is first used. To
Amaranth's evaluator of expressions, all this looks like its own simulator's slots.
"""

import ctypes
from array import array
from typing import Any

from amaranth.hdl import Shape

from ....netlist.graph import mask
from ..backend import sign_bit
from ..jit.layout import WORD_BITS, read_value, words_for, write_value, zeroed_words
from ..jit.runtime import address_of
from .ports import Ports
from .program import Program
from .records import Control, Recording

SPARE_QUEUE = 2
"""For the poked word, and for an output that is stored before it is known not to change."""


class SignalSlot:
    """A signal's words, as a slot of Amaranth's. ``original`` is the slot that it stands in for."""

    def __init__(self, ports: Ports, word: int, original: Any) -> None:
        self._ports = ports
        self.original = original
        self.word = word
        self.is_comb = original.is_comb
        shape = original.signal.shape()
        self.width = shape.width
        self.sign = sign_bit(shape.width, shape.signed)
        self.words = range(word, word + words_for(shape.width))

    @property
    def curr(self) -> int:
        return self._read(self._ports.values)

    @property
    def next(self) -> int:
        return self._read(self._ports.next_values)

    def update(self, value: int) -> None:
        write_value(self._ports.next_values, self.word, self.width, value & mask(self.width))
        self._ports.poked.update(self.words)

    def load(self) -> None:
        """Take the original's values."""
        bits = self.original.curr & mask(self.width)
        write_value(self._ports.values, self.word, self.width, bits)
        write_value(self._ports.next_values, self.word, self.width, bits)
        if self.original.next != self.original.curr:
            self.update(self.original.next)

    def write_back(self) -> None:
        self.original.curr = self.original.next = self.curr
        self.original.update(self.next)

    def _read(self, words: "array[int]") -> int:
        if self.width <= WORD_BITS:
            bits = words[self.word]
        else:
            bits = read_value(words, self.word, self.width)
        return (bits ^ self.sign) - self.sign


class MemorySlot:
    """As :class:`SignalSlot`, for a memory."""

    def __init__(self, ports: Ports, word: int, original: Any) -> None:
        self._ports = ports
        self.original = original
        self._word = word
        self.width = original.shape.width
        self._sign = sign_bit(self.width, original.shape.signed)

    def word_of(self, row: int) -> int:
        return self._word + row * words_for(self.width)

    def read(self, row: int) -> int:
        bits = read_value(self._ports.values, self.word_of(row), self.width)
        return (bits ^ self._sign) - self._sign

    def write(self, row: int, value: int, bits: int) -> None:
        word = self.word_of(row)
        others = read_value(self._ports.next_values, word, self.width) & ~bits
        write_value(self._ports.next_values, word, self.width, others | (value & bits))
        self._ports.poked.update(range(word, self.word_of(row + 1)))

    def load(self) -> None:
        row_bytes = words_for(self.width) * WORD_BITS // 8
        bits = mask(self.width)
        rows = [(row & bits).to_bytes(row_bytes, "little") for row in self.original.data]
        words = array("Q", b"".join(rows))
        self._ports.values[self._word : self._word + len(words)] = words
        self._ports.next_values[self._word : self._word + len(words)] = words

    def write_back(self) -> None:
        self.original.data[:] = map(self.read, range(len(self.original.data)))


class Storage:
    """Takes its first values from ``original``, the state of Amaranth's simulator."""

    def __init__(self, program: Program, ports: Ports, original: Any, clock_count: int) -> None:
        self._ports = ports
        self._original = original
        self.slots: list[Any] = []
        self._numbers: dict[int, int] = {}  # by the id of the signal or the memory
        self.size = program.layout.size
        """How many words are in use."""

        ports.values[:] = zeroed_words(self.size + 1)  # a VCD's last byte is read with 7 more
        ports.next_values[:] = ports.values
        queue_size = self.size + len(program.lists) + clock_count + SPARE_QUEUE
        self.queue = zeroed_words(queue_size)
        self.variables = zeroed_words(self.size)
        """For the recorder to fill in."""
        self._growing = {
            "values": ports.values,
            "next_values": ports.next_values,
            "woken_by_zero": program.woken_by_zero[:],
            "woken_by_other": program.woken_by_other[:],
            "queue": self.queue,
            "flips": zeroed_words(queue_size),
        }
        self._fixed = {
            "outputs": program.outputs,
            "lists": program.lists[:],
            "is_woken": zeroed_words(program.piece_count + 1),
            "woken": zeroed_words(program.piece_count + 1),
        }
        self.control = Control(functions=program.functions)
        self.recording: Recording | None = None
        self._point_at_arrays()

        for wire, signal in program.design.signals.items():
            self._add_signal(signal, program.layout.offsets[wire])
        for data, memory in program.design.memories.items():
            self._add_memory(data, program.layout.offsets[memory])

    def get_signal(self, signal: Any) -> int:
        if id(signal) not in self._numbers:
            self._add_signal(signal, self._grow(words_for(len(signal))))
        return self._numbers[id(signal)]

    def get_memory(self, data: Any) -> int:
        if id(data) not in self._numbers:
            words_a_row = words_for(Shape.cast(data.shape).width)
            self._add_memory(data, self._grow(data.depth * words_a_row))
        return self._numbers[id(data)]

    def slot_of(self, signal: Any) -> SignalSlot:
        return self.slots[self.get_signal(signal)]

    def queue_what_was_poked(self) -> None:
        length = self.control.queue_length
        words = array("Q", self._ports.poked.union(self.queue[:length]))
        self.queue[: len(words)] = words
        self.control.queue_length = len(words)
        self._ports.poked.clear()

    def wake(self, pieces: list[int]) -> None:
        """Have these pieces run in the next delta cycle. The design must be settled."""
        self._fixed["woken"][: len(pieces)] = array("Q", pieces)
        self.control.woken_count = len(pieces)

    def start_recording(self, recording: Recording) -> None:
        self.recording = recording
        self.control.recording = ctypes.addressof(recording)
        self._point_at_arrays()
        if self._counts_deltas():
            self._ports.writable.clear()

    def write_back(self) -> None:
        for slot in self.slots:
            slot.write_back()

    def _add_signal(self, signal: Any, word: int) -> None:
        original = self._original.slots[self._original.get_signal(signal)]
        slot = SignalSlot(self._ports, word, original)
        self._add_slot(signal, slot)
        if slot.width <= WORD_BITS:
            self._ports.readable[id(signal)] = word, slot.sign
            if not slot.is_comb and not self._counts_deltas():
                self._ports.writable[id(signal)] = word, mask(slot.width)

    def _counts_deltas(self) -> bool:
        """Then even a ``set`` that changes nothing shows, and must go the long way."""
        return self.recording is not None and self.recording.fs_per_delta > 0

    def _add_memory(self, data: Any, word: int) -> None:
        original = self._original.slots[self._original.get_memory(data)]
        self._add_slot(data, MemorySlot(self._ports, word, original))

    def _add_slot(self, owner: Any, slot: SignalSlot | MemorySlot) -> None:
        slot.load()
        self._numbers[id(owner)] = len(self.slots)
        self.slots.append(slot)

    def _grow(self, count: int) -> int:
        """Make room for more words, and give the first."""
        for words in (*self._growing.values(), self.variables):
            words.extend(zeroed_words(count))
        self._point_at_arrays()
        self.size += count
        return self.size - count

    def _point_at_arrays(self) -> None:
        for name, words in (self._growing | self._fixed).items():
            setattr(self.control, name, address_of(words))
        if self.recording is not None:
            self.recording.variables = address_of(self.variables)
