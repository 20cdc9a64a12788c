"""Writes each piece of a design as the two LLVM functions that ``pieces.ll`` calls.

``settle`` works out the piece's values, marks as dirty the pieces that read one that changed, and
keeps its registers' next values. ``commit`` is the clock edge, which makes those the present ones.

For a piece that holds ``count <= count + 1``, they say in effect::

    settle:  work.next = state.count + 1
             if work.next != state.count: this piece is pending
    commit:  state.count = work.next
             if that changed it: every piece that reads count is dirty

The work area starts with the dirty flags, the pending flags and each piece's room. After those
come the values that pass between pieces, or from a ``settle`` to its ``commit``.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from ....netlist.design import Memory
from ....netlist.flatten import Netlist
from ....netlist.graph import Node
from .counters import find_counters
from .emitter import Emitter, Value, WritePort, literal
from .layout import WORD_BITS, WORD_MASK, Layout, StateLayout, words_for
from .partition import Piece, Sink, partition
from .runtime import NEVER

_SETTLE_PARAMETERS = "ptr noalias %state, ptr noalias %work, ptr noalias %control"
_COMMIT_PARAMETERS = "ptr noalias %state, ptr noalias %work, i64 %cycles"
_CYCLES = Value(WORD_BITS, "%cycles")
"""How many clock edges a ``commit`` takes at once."""


class _Update(NamedTuple):
    """A value that has just been stored."""

    changed: Value
    readers: int
    """A bit for each piece that reads it."""


class Codegen:
    """Lays a netlist out in pieces. ``work`` is whole only after :meth:`module` has been called."""

    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        self._state = state
        self._counters = find_counters(netlist, watched)
        self._pieces = partition(self._sinks(netlist, watched)) or [Piece()]
        self.piece_count = len(self._pieces)

        self._flag_words = words_for(self.piece_count)
        self._pending_offset = self._flag_words
        self._rooms_offset = 2 * self._flag_words
        self.work = Layout(reserved=self._rooms_offset + self.piece_count)

        self.piece_of: dict[Node, int] = {}
        """The number of the piece that computes each node."""
        for number, piece in enumerate(self._pieces):
            self.piece_of.update(dict.fromkeys(piece.nodes, number))
        self._readers = self._find_readers()

        sinks = [sink for piece in self._pieces for sink in piece.sinks]
        self.log_order = [sink.subject for sink in sinks if isinstance(sink.subject, int)]
        """The watches, in the order in which one cycle's changes are logged."""

    def module(self) -> str:
        """The LLVM IR that completes ``pieces.ll``."""
        texts = [f"@FLAG_WORDS = internal constant i64 {self._flag_words}\n"]
        texts.append(self._table_of("settle"))
        texts.extend(self._settle(number, piece) for number, piece in enumerate(self._pieces))
        texts.append(self._table_of("commit"))
        texts.extend(self._commit(number, piece) for number, piece in enumerate(self._pieces))
        return "".join(texts)

    def _sinks(self, netlist: Netlist, watched: Sequence[Node]) -> list[Sink]:
        sinks = [Sink(watch, (node,), node.owner) for watch, node in enumerate(watched)]
        for register, next_value in netlist.registers.items():
            args = [register, next_value]
            if jump := self._counters.get(register):
                args += [jump.step, jump.room]
            sinks.append(Sink(register, tuple(args), register.owner))
        for memory, writes in netlist.memories.items():
            if writes and memory.width:
                args = []
                for write in writes:
                    args += [write.address, write.data, write.bits]
                sinks.append(Sink(memory, tuple(args), writes[0].bits.owner))
        return sinks

    def _find_readers(self) -> dict[Node | Memory, int]:
        """For each node and memory, a bit for each piece that reads it and does not compute it."""
        readers: dict[Node | Memory, int] = defaultdict(int)
        for number, piece in enumerate(self._pieces):
            for item in (*piece.nodes, *piece.sinks):
                for arg in item.args:
                    if self.piece_of.get(arg) != number:
                        readers[arg] |= 1 << number
                if isinstance(item, Node) and item.op == "read":
                    readers[item.detail] |= 1 << number
        return readers

    def _table_of(self, phase: str) -> str:
        functions = ", ".join(f"ptr @{phase}{number}" for number in range(self.piece_count))
        return f"@{phase} = internal constant [{self.piece_count} x ptr] [{functions}]\n"

    def _settle(self, number: int, piece: Piece) -> str:
        out = Emitter(f"@settle{number}({_SETTLE_PARAMETERS})", self._state)
        values: dict[Node, Value] = {}
        value_of = partial(self._operand, out, values)

        updates = []
        for node in piece.nodes:
            values[node] = out.operation(node, value_of)
            if readers := self._readers.get(node):
                changed = out.replace(self._slot(out, node, node.width), values[node])
                updates.append(_Update(changed, readers))
        self._mark_dirty(out, updates)

        moves: list[Value] = []  # each is true if something changes that cannot be jumped over
        rooms: list[Value] = []
        for sink in piece.sinks:
            args = [value_of(arg) for arg in sink.args]
            if isinstance(sink.subject, int):
                self._log(out, sink.subject, *args)
            elif isinstance(sink.subject, Memory):
                moves += self._prepare_writes(out, sink, args)
            elif sink.subject in self._counters:
                is_loaded, room = self._prepare_counter(out, sink, *args)
                moves.append(is_loaded)
                rooms.append(room)
            else:
                moves.append(self._prepare_register(out, sink, *args))
        if moves:
            self._set_pending(out, number, out.any_of(moves), rooms)
        return out.text()

    def _operand(self, out: Emitter, values: dict[Node, Value], node: Node) -> Value:
        """A node's value. If this piece did not compute it, it is loaded at its first use."""
        if node.op == "const":
            return literal(node.detail, node.width)
        if node not in values:
            if node.op == "register":
                values[node] = out.load_state(node)
            else:
                values[node] = self._recall(out, node, node.width)
        return values[node]

    def _log(self, out: Emitter, watch: int, value: Value) -> None:
        first_word = self.work.place(watch, value.width)
        for word in range(words_for(value.width)):
            bits = out.slice(value, WORD_BITS * word, WORD_BITS)
            last = out.pointer("%work", first_word + word)
            out.do(f"call void @log(ptr %control, ptr {last}, i64 {watch}, i64 {word}, {bits})")

    def _prepare_writes(self, out: Emitter, sink: Sink, args: list[Value]) -> list[Value]:
        """Keep a memory's write ports for ``commit``, and say of each whether it writes."""
        for index, value in enumerate(args):
            self._keep(out, (sink, index), value)
        return [out.is_nonzero(port.bits) for port in _write_ports(args)]

    def _prepare_register(
        self, out: Emitter, sink: Sink, present: Value, next_value: Value
    ) -> Value:
        """Keep a register's next value for ``commit``, and say whether it is a new one."""
        self._keep(out, (sink, "next"), next_value)
        return out.compare("ne", present, next_value)

    def _prepare_counter(
        self, out: Emitter, sink: Sink, present: Value, next_value: Value, step: Value, room: Value
    ) -> tuple[Value, Value]:
        """Say whether a counter changes other than by counting, and how long it can count for."""
        changes = self._prepare_register(out, sink, present, next_value)
        self._keep(out, (sink, "step"), step)
        is_not_counting = out.compare("eq", step, literal(0))
        room = out.select(is_not_counting, literal(NEVER), room)
        return out.binary("and", changes, is_not_counting), room

    def _set_pending(self, out: Emitter, number: int, moves: Value, rooms: list[Value]) -> None:
        """Store how many cycles the piece can take at once, and whether it has any to take."""
        room = out.select(moves, literal(1), literal(NEVER))
        for counter_room in rooms:
            room = out.make(WORD_BITS, f"call i64 @llvm.umin.i64({room}, {counter_room})")
        out.store(out.pointer("%work", self._rooms_offset + number), room)

        word, bit = divmod(number, WORD_BITS)
        flags = out.pointer("%work", self._pending_offset + word)
        is_pending = out.compare("ne", room, literal(NEVER))
        own_flag = out.select(is_pending, literal(1 << bit), literal(0))
        other_flags = out.binary("and", out.load(flags, WORD_BITS), literal(~(1 << bit)))
        out.store(flags, out.binary("or", other_flags, own_flag))

    def _commit(self, number: int, piece: Piece) -> str:
        out = Emitter(f"@commit{number}({_COMMIT_PARAMETERS})", self._state)
        updates = []
        for sink in piece.sinks:
            if isinstance(sink.subject, Node):
                changed = self._clock_register(out, sink)
            elif isinstance(sink.subject, Memory):
                changed = self._clock_memory(out, sink)
            else:
                continue  # a watch has nothing to do at the edge
            updates.append(_Update(changed, self._readers[sink.subject]))
        self._mark_dirty(out, updates)
        return out.text()

    def _clock_register(self, out: Emitter, sink: Sink) -> Value:
        """Store a register's next value, and say whether its readers must settle again."""
        register: Node = sink.subject
        next_value = self._recall(out, (sink, "next"), register.width)
        stored = out.pointer("%state", self._state.offsets[register])
        if register not in self._counters:
            return out.replace(stored, next_value)

        step = self._recall(out, (sink, "step"), WORD_BITS)
        further_cycles = out.binary("sub", _CYCLES, literal(1))
        further_steps = out.resize(out.binary("mul", step, further_cycles), register.width)
        changed = out.replace(stored, out.binary("add", next_value, further_steps))
        # A counter with no comparisons can come full circle, and must still be looked at again.
        return out.binary("or", changed, out.is_nonzero(step))

    def _clock_memory(self, out: Emitter, sink: Sink) -> Value:
        """Carry out a memory's writes, in order, and say whether any row changed."""
        args = []
        for index, node in enumerate(sink.args):
            args.append(self._recall(out, (sink, index), max(node.width, 1)))
        changes = []
        for port in _write_ports(args):
            _, changed = out.write_row("%state", sink.subject, port)
            changes.append(changed)
        return out.any_of(changes)

    def _mark_dirty(self, out: Emitter, updates: list[_Update]) -> None:
        """Set the dirty flags of the readers of what changed, with one store for each word."""
        changes_by_readers: dict[int, list[Value]] = defaultdict(list)
        for update in updates:
            changes_by_readers[update.readers].append(update.changed)

        marks_by_word: dict[int, list[Value]] = defaultdict(list)
        for readers, changes in changes_by_readers.items():
            changed = out.any_of(changes)
            for word in range(self._flag_words):
                flags = (readers >> (WORD_BITS * word)) & WORD_MASK
                if flags:
                    marks_by_word[word].append(out.select(changed, literal(flags), literal(0)))

        for word, marks in marks_by_word.items():
            dirty = out.pointer("%work", word)
            out.store(dirty, out.any_of([out.load(dirty, WORD_BITS), *marks]))

    def _slot(self, out: Emitter, key: Hashable, width: int) -> str:
        """A pointer to the place in the work area that belongs to ``key``."""
        return out.pointer("%work", self.work.place(key, width))

    def _keep(self, out: Emitter, key: Hashable, value: Value) -> None:
        out.store(self._slot(out, key, value.width), value)

    def _recall(self, out: Emitter, key: Hashable, width: int) -> Value:
        return out.load(self._slot(out, key, width), width)


def _write_ports(args: list[Value]) -> list[WritePort]:
    """Group the values of a memory's sink, which come one port after another."""
    size = len(WritePort._fields)
    return [WritePort(*args[start : start + size]) for start in range(0, len(args), size)]
