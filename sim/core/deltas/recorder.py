"""Has the kernel write the changes of a VCD whose header Amaranth has written.

The kernel writes binary digits, between a prefix and a suffix. That is all that a plain wire needs.
For a variable that shows text, such as an FSM's state, the prefix and the suffix mark the digits
out, and Python puts in their place the line that it has worked out for that value.
"""

import ctypes
from array import array
from collections.abc import Callable

from ....netlist.from_amaranth.simulator import VcdVariable, Waveforms
from ....netlist.graph import mask
from ..jit.layout import WORD_BITS, WORD_MASK
from ..jit.runtime import address_of
from .records import Recording, Variable
from .storage import Storage

BUFFER_BYTES = 200_000
"""The text goes to the file when there is this much of it."""
MAX_LINE_EXTRA = 16
"""The bytes of a line besides its digits, and those that the kernel stores past its end."""
MAX_TIME_BYTES = 64
MAX_KNOWN_LINES = 10_000

_MARK = "\0"
_DIGITS = array("Q", b"".join(f"{byte:08b}".encode() for byte in range(256)))


class _Lines(dict[str, str]):
    """The line for what stands between two marks: digits, a space and a variable's identifier."""

    def __init__(self) -> None:
        self.makers: dict[str, Callable[[int], str]] = {}

    def __missing__(self, marked: str) -> str:
        if len(self) >= MAX_KNOWN_LINES:
            self.clear()
        digits, identifier = marked.split(" ")
        self[marked] = self.makers[identifier](int(digits, 2))
        return self[marked]


class Recorder:
    def __init__(self, waveforms: Waveforms, storage: Storage, deltas: int) -> None:
        """``deltas`` is how many delta cycles there have been, which is at least one."""
        self._waveforms = waveforms
        self._storage = storage
        self._lines = _Lines()
        self._records: list[Variable] = []
        most_in_a_delta = MAX_TIME_BYTES
        for variable in waveforms.variables():
            if variable.width:
                self._add(variable)
                most_in_a_delta += variable.width + MAX_LINE_EXTRA

        self._buffer = ctypes.create_string_buffer(BUFFER_BYTES + most_in_a_delta)
        self._start = ctypes.addressof(self._buffer)
        self.recording = Recording(
            digits=address_of(_DIGITS),
            end=self._start,
            full=self._start + BUFFER_BYTES,
            deltas=deltas,
            fs_per_delta=waveforms.fs_per_delta,
        )
        storage.start_recording(self.recording)

    def flush_if_full(self) -> None:
        if self.recording.end > self.recording.full:
            self.flush()

    def flush(self) -> None:
        text = ctypes.string_at(self._start, self.recording.end - self._start).decode("ascii")
        self.recording.end = self._start
        parts = text.split(_MARK)
        parts[1::2] = map(self._lines.__getitem__, parts[1::2])
        self._waveforms.write("".join(parts))

    def _add(self, variable: VcdVariable) -> None:
        """List a variable under each word that holds any of its bits."""
        first_word = self._first_word(variable)
        prefix, suffix = self._text_around(variable)
        bits = mask(variable.width) << variable.lowest_bit
        original = 0
        for offset in range(variable.lowest_bit // WORD_BITS, _words_up_to(bits)):
            record = Variable(
                following=self._storage.variables[first_word + offset],
                word=first_word,
                bits_here=(bits >> (WORD_BITS * offset)) & WORD_MASK,
                lowest_bit=variable.lowest_bit,
                width=variable.width,
                prefix=int.from_bytes(prefix.encode(), "little"),
                prefix_length=len(prefix),
                suffix=int.from_bytes(suffix.encode(), "little"),
                suffix_length=len(suffix),
            )
            original = original or ctypes.addressof(record)
            record.original = original
            self._storage.variables[first_word + offset] = ctypes.addressof(record)
            self._records.append(record)

    def _first_word(self, variable: VcdVariable) -> int:
        storage = self._storage
        if variable.row is None:
            return storage.slot_of(variable.source).word
        return storage.slots[storage.get_memory(variable.source)].word_of(variable.row)

    def _text_around(self, variable: VcdVariable) -> tuple[str, str]:
        if variable.line_for:
            self._lines.makers[variable.identifier] = variable.line_for
            return _MARK, f" {variable.identifier}{_MARK}"
        if variable.width == 1:
            return "", f"{variable.identifier}\n"
        return "b", f" {variable.identifier}\n"


def _words_up_to(bits: int) -> int:
    return (bits.bit_length() + WORD_BITS - 1) // WORD_BITS
