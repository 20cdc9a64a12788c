"""A design's pieces as LLVM functions, with the tables through which the kernel calls them.

For a piece that holds ``count <= count + 1``, the function says in effect::

    next_values[count] = values[count] + 1

and the tables say that ``count`` is its output, and that a change of the clock to 1 wakes it.
"""

import ctypes
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ....netlist import design as form
from ....netlist.from_amaranth import Design
from ....netlist.graph import Node, mask
from ....netlist.process import Firing, Write
from ..jit.compiler import MachineCode, is_cached
from ..jit.emitter import Emitter, Value, WritePort, literal
from ..jit.layout import Layout, words_for, zeroed_words
from .pieces import Piece, Pieces, Update
from .records import EFFECTS_WORD

_PARAMETERS = "ptr noalias %state, ptr noalias %next, ptr noalias %outputs"


class Program:
    """It holds no state. The tables are those of ``records.Control``."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.layout = Layout(reserved=EFFECTS_WORD + 1)
        """Places each wire and memory. An effect's condition and values are among next values."""
        for wire in design.signals:
            self.layout.place(wire, wire.width)
        for memory in design.memories.values():
            self.layout.place(memory, memory.width, len(memory.init) + 1)

        logic = Pieces(design.top)
        self._wire_of = logic.wire_of
        for node, wire in logic.wire_of.items():
            self.layout.offsets[node] = self.layout.offsets[wire]
        self._pieces = dict(enumerate(logic.pieces, 1))
        self.piece_count = len(self._pieces)
        self.combinational = [number for number, piece in self._pieces.items() if not piece.domain]
        self.effects: dict[form.Effect, Firing] = {}

        self.lists = array("Q", [0])
        self.outputs = array("Q", [0])
        functions = [self._function(number, piece) for number, piece in self._pieces.items()]
        self.text = "".join([*functions, self._table_of_functions()])
        self.woken_by_zero = self._readers_table(level=0)
        self.woken_by_other = self._readers_table(level=1)

    def is_cached(self) -> bool:
        return is_cached(self.text)

    @cached_property
    def functions(self) -> int:
        """The address of the table of functions. The first use compiles them."""
        self._code = MachineCode(self.text)
        return ctypes.CFUNCTYPE(ctypes.c_uint64)(self._code.address_of("functions"))()

    def _table_of_functions(self) -> str:
        entries = ["ptr null", *(f"ptr @piece{number}" for number in self._pieces)]
        return (
            f"@table = internal constant [{len(entries)} x ptr] [{', '.join(entries)}]\n"
            "define ptr @functions() nounwind { ret ptr @table }\n"
        )

    def _function(self, number: int, piece: Piece) -> str:
        out = Emitter(f"@piece{number}({_PARAMETERS})", self.layout)
        values: dict[Node, Value] = {}
        for node in sorted(piece.nodes, key=lambda node: node.index):
            if node.op == "const":
                values[node] = literal(node.detail, node.width)
            elif node.op == "register":
                values[node] = out.load(self._next(out, node), node.width)
            else:
                values[node] = out.operation(node, values.__getitem__)

        outputs: list[int] = []
        for memory, write in piece.writes:
            self._write(out, memory, write, values, outputs)
        for update in piece.updates:
            self._update(out, update, values[update.value])
            outputs += self._words_of(update.wire)
        if piece.effects:
            self._report(out, piece.effects, values)
            outputs.append(EFFECTS_WORD)
        self.outputs.append(self._add_list(outputs))
        return out.text()

    def _update(self, out: Emitter, update: Update, value: Value) -> None:
        place = self._next(out, update.wire)
        other_bits = mask(value.width) & ~update.bits
        if other_bits:
            kept = out.binary("and", out.load(place, value.width), literal(other_bits))
            value = out.binary("or", kept, out.binary("and", value, literal(update.bits)))
        out.store(place, value)

    def _write(
        self,
        out: Emitter,
        memory: form.Memory,
        write: Write,
        values: dict[Node, Value],
        outputs: list[int],
    ) -> None:
        """Which row is an output is known only as the piece runs, so it fills in its own list."""
        port = WritePort(values[write.address], values[write.data], values[write.bits])
        first_word, _ = out.write_row("%next", memory, port)
        for word in range(words_for(memory.width)):
            entry = out.pointer("%outputs", len(outputs))
            out.store(entry, out.binary("add", first_word, literal(word)))
            outputs.append(self.layout.offsets[memory])

    def _report(
        self, out: Emitter, effects: dict[form.Effect, Firing], values: dict[Node, Value]
    ) -> None:
        """Leave each effect's condition and values for Python, and have it look if any holds."""
        self.effects |= effects
        for firing in effects.values():
            for place, node in enumerate([firing.when, *firing.values]):
                self.layout.place((firing, place), node.width)
                out.store(self._next(out, (firing, place)), values[node])
        any_holds = out.any_of([values[firing.when] for firing in effects.values()])
        counter = out.pointer("%next", EFFECTS_WORD)
        count = out.load(counter, 64)
        out.store(counter, out.binary("add", count, out.resize(any_holds, count.width)))

    def _next(self, out: Emitter, key: Any) -> str:
        return out.pointer("%next", self.layout.offsets[key])

    def _readers_table(self, level: int) -> "array[int]":
        """For each word, the list of the pieces that wake when it changes to 0, or from it."""
        readers: dict[form.Wire | form.Memory, list[int]] = defaultdict(list)
        for number, piece in self._pieces.items():
            for source in self._wakers_of(piece, level):
                readers[source].append(number)
        table = zeroed_words(self.layout.size)
        for source, numbers in readers.items():
            words = self._words_of(source)
            table[words.start : words.stop] = array("Q", [self._add_list(numbers)]) * len(words)
        return table

    def _wakers_of(self, piece: Piece, level: int) -> set[form.Wire | form.Memory]:
        wakers: set[form.Wire | form.Memory] = set()
        domain = piece.domain
        if domain is None:
            wakers.update(self._wire_of[node] for node in piece.nodes if node.op == "input")
            wakers.update(node.detail for node in piece.nodes if node.op == "read")
            return wakers
        if level == (0 if domain.falling_edge else 1):
            wakers.add(domain.clock)
        if level == 1 and domain.async_reset and domain.reset:
            wakers.add(domain.reset)
        return wakers

    def _words_of(self, source: form.Wire | form.Memory) -> range:
        rows = len(source.init) if isinstance(source, form.Memory) else 1
        first = self.layout.offsets[source]
        return range(first, first + rows * words_for(source.width))

    def _add_list(self, numbers: Iterable[int]) -> int:
        start = len(self.lists)
        self.lists.extend([*numbers, 0])
        return start
