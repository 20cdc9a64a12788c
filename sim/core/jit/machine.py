"""Drives compiled code: feeds it stimuli, collects its changes, and reads any wire.

Compiled code logs the changes of *watches*, which are numbered in the order that they were added.
Wires that are joined have one node, and so share one watch.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence

from ....netlist.errors import DesignError
from ....netlist.graph import Node
from ..backend import Change, SavedState
from .build import Build
from .layout import (
    WORD_BITS,
    WORD_BYTES,
    WORD_MASK,
    read_value,
    to_words,
    words_for,
    write_value,
    zeroed_words,
)
from .probe import Probe
from .program import Program
from .race import Race
from .runtime import (
    ENTRY_BYTES,
    ENTRY_CYCLE,
    ENTRY_SIZE,
    ENTRY_VALUE,
    ENTRY_WATCH,
    ENTRY_WORD,
    NEVER,
    NO_WATCH,
    Control,
    address_of,
)

LOG_ENTRIES = 4096
"""Compiled code hands its log over once that holds more entries than this."""

_Entry = tuple[int, int, int]
"""A cycle, a watch, and its value from then on."""


class Machine:
    """The ``Backend`` that runs compiled code. That is made at its first run after a new watch."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._netlist = build.netlist
        self._layout = self._build.layout

        self._state = array("Q", self._layout.initial)
        self._probe = Probe(build)
        self._control = Control()
        self._program: Program | None = None
        self._is_settled = False  # whether the work area has the watches' present values
        self._has_jumped = False  # whether they are those of a moment before a restore

        self._watches: dict[Node, int] = {}
        self._wires_of_watch: list[list[int]] = []
        self._last_values: list[int] = []  # of each watch: when it was added, or last put together
        self._has_wide_watch = False

    @property
    def cycle(self) -> int:
        return self._control.cycle

    def is_input(self, wire: int) -> bool:
        return wire in self._build.inputs

    def get(self, wire: int) -> int:
        """A run keeps only the watched wires. Any other is worked out when it is asked for."""
        node = self._build.node(wire)
        if self._program and self._is_settled and node in self._watches:
            offset = self._program.work.offsets[self._watches[node]]
            return read_value(self._work, offset, node.width)
        return self._probe.value_of(node, self._state)

    def watch(self, wire: int) -> None:
        node = self._build.node(wire)
        if node.op == "const":
            return
        if node not in self._watches:
            self._unload()
            self._watches[node] = len(self._watches)
            self._wires_of_watch.append([])
            self._last_values.append(self.get(wire))
            if node.width > WORD_BITS:
                self._has_wide_watch = True
        self._wires_of_watch[self._watches[node]].append(wire)

    def run(self, end: int, stimuli: Sequence[Change], until: int | None) -> Iterator[list[Change]]:
        if self._has_jumped:
            self._has_jumped = False
            if until is not None:  # a change that the restore made must not end the run
                yield from self.run(self.cycle, [], None)
        if self._program is None:
            self._load()
        encoded = self._encode(stimuli)
        control = self._control
        control.end = end
        control.stimulus = address_of(encoded)
        control.woken = 0
        if until is None:
            control.until = NO_WATCH
        else:
            control.until = self._watches.get(self._build.node(until), NO_WATCH)
        while True:
            control.log = self._log_start
            self._race.run(self._state, self._work, control)
            self._probe.forget()
            self._is_settled = True
            finished = control.cycle >= end or control.woken
            yield self._logged_changes()
            if finished:
                return

    def force(self, wire: int, value: int | None, bits: int) -> None:
        if not self._netlist.forces:
            raise DesignError("forcing a wire needs a simulation made with debug=True")
        held_bits, held_value = self._netlist.forces[self._build.wires[wire]]
        if value is None:
            self._set_bits(held_bits, bits, 0)
            self._set_bits(held_value, bits, 0)
        else:
            self._set_bits(held_bits, bits, bits)
            self._set_bits(held_value, bits, value)
        self._invalidate()

    def save(self) -> SavedState:
        return SavedState(self._build, self.cycle, self._state.tobytes())

    def restore(self, saved: SavedState) -> None:
        if saved.build is not self._build:
            raise DesignError("this snapshot was taken from another design")
        self._control.cycle = saved.cycle
        self._state = array("Q", saved.contents)
        self._has_jumped = True
        self._invalidate()

    def _set_bits(self, source: Node, bits: int, value: int) -> None:
        if source.width:
            offset = self._layout.offsets[source]
            others = read_value(self._state, offset, source.width) & ~bits
            write_value(self._state, offset, source.width, others | (value & bits))

    def _load(self) -> None:
        """Get the program for the present watches, and make the work area and log that it needs."""
        program = self._build.program(tuple(self._watches))
        self._program = program
        self._race = Race(program)
        self._work = zeroed_words(program.work.size)
        for node, watch in self._watches.items():
            offset = program.work.offsets[watch]
            write_value(self._work, offset, node.width, self._last_values[watch])
        self._invalidate()

        # The run stops only between cycles, so past its mark the log has room for one more.
        entries_a_cycle = sum(words_for(node.width) for node in self._watches)
        self._log = zeroed_words(ENTRY_SIZE * (LOG_ENTRIES + 1 + entries_a_cycle))
        self._log_start = address_of(self._log)
        self._control.log_full = self._log_start + ENTRY_BYTES * LOG_ENTRIES

        self._inputs = self._places_of_inputs(program)

    def _places_of_inputs(self, program: Program) -> dict[int, tuple[int, int, int]]:
        """For each input: its first word of the state, the piece that reads it, and its width."""
        places = {}
        for wire, node in self._build.inputs.items():
            first_word = self._layout.offsets.get(node, 0)
            piece = program.piece_of.get(node, 0)
            places[wire] = (first_word, piece, node.width)
        return places

    def _unload(self) -> None:
        """Drop the program, keeping the values that it last logged for the next one."""
        if self._program:
            offsets = self._program.work.offsets
            for node, watch in self._watches.items():
                self._last_values[watch] = read_value(self._work, offsets[watch], node.width)
        self._program = None

    def _invalidate(self) -> None:
        """The state was changed from outside, so everything must be worked out again."""
        self._probe.forget()
        self._is_settled = False
        if self._program:
            self._program.mark_all_dirty(self._work)

    def _encode(self, stimuli: Sequence[Change]) -> "array[int]":
        """The stimuli as ``control.ll`` reads them: one for each word of each value."""
        encoded: list[int] = []
        inputs = self._inputs
        for cycle, wire, value in stimuli:
            first_word, piece, width = inputs[wire]
            if width > WORD_BITS:
                for offset, word in enumerate(to_words(value, width), first_word):
                    encoded += (cycle, offset, word, piece)
            elif width:
                encoded += (cycle, first_word, value, piece)
        encoded.append(NEVER)
        return array("Q", encoded)

    def _logged_changes(self) -> list[Change]:
        log = self._log[: (self._control.log - self._log_start) // WORD_BYTES]
        cycles = log[ENTRY_CYCLE::ENTRY_SIZE]
        watches = log[ENTRY_WATCH::ENTRY_SIZE]
        values = log[ENTRY_VALUE::ENTRY_SIZE]
        entries = zip(cycles, watches, values, strict=True)
        if self._has_wide_watch:
            entries = self._join_words(entries, log[ENTRY_WORD::ENTRY_SIZE])
        wires = self._wires_of_watch
        return [(cycle, wire, value) for cycle, watch, value in entries for wire in wires[watch]]

    def _join_words(self, entries: Iterable[_Entry], words: Iterable[int]) -> Iterator[_Entry]:
        """From an entry for each word that changed, to one for each whole value."""
        last_values = self._last_values
        joined: dict[tuple[int, int], int] = {}
        for (cycle, watch, bits), word in zip(entries, words, strict=True):
            shift = WORD_BITS * word
            value = (last_values[watch] & ~(WORD_MASK << shift)) | (bits << shift)
            last_values[watch] = value
            joined[cycle, watch] = value
        return ((cycle, watch, value) for (cycle, watch), value in joined.items())
