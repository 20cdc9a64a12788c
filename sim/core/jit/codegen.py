"""Writes each piece of a design as the two LLVM functions that ``runtime.ll`` calls.

``settle`` works out the piece's values, marks as dirty the pieces that read one that changed, and
keeps its registers' next values. ``commit`` is the clock edge, which makes those the present ones.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce

from ....netlist.design import Memory
from ....netlist.flatten import Netlist
from ....netlist.graph import Node
from .counters import find_counters
from .emitter import Emitter, Value, literal
from .layout import Layout, StateLayout, words_for
from .partition import Piece, Sink, partition

NEVER = 2**63 - 1
"""A cycle that does not come."""


class Codegen:
    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        self._state = state
        self._counters = find_counters(netlist, watched)
        self._pieces = partition(self._sinks(netlist, watched)) or [Piece()]
        self.piece_count = len(self._pieces)
        self.flag_words = words_for(self.piece_count)
        self.work = Layout(reserved=2 * self.flag_words + self.piece_count)
        self.home = {node: at for at, piece in enumerate(self._pieces) for node in piece.nodes}
        """The piece that computes each node."""

        self._readers: dict[Hashable, int] = defaultdict(int)  # a bit for each piece
        for at, piece in enumerate(self._pieces):
            for item in (*piece.nodes, *piece.sinks):
                for arg in item.args:
                    if self.home.get(arg) != at:
                        self._readers[arg] |= 1 << at
                if isinstance(item, Node) and item.op == "read":
                    self._readers[item.detail] |= 1 << at

    def _sinks(self, netlist: Netlist, watched: Sequence[Node]) -> list[Sink]:
        sinks = [Sink(number, (node,), node.owner) for number, node in enumerate(watched)]
        for register, following in netlist.registers.items():
            counter = self._counters.get(register)
            jump = (counter.step, counter.room) if counter else ()
            sinks.append(Sink(register, (register, following, *jump), register.owner))
        for memory, writes in netlist.memories.items():
            if writes and memory.width:
                args = tuple(node for w in writes for node in (w.address, w.data, w.bits))
                sinks.append(Sink(memory, args, writes[0].bits.owner))
        return sinks

    def module(self) -> str:
        parts = [f"@FLAG_WORDS = internal constant i64 {self.flag_words}\n"]
        for phase, write in ("settle", self._settle), ("commit", self._commit):
            names = ", ".join(f"ptr @{phase}{at}" for at in range(self.piece_count))
            parts.append(f"@{phase} = internal constant [{self.piece_count} x ptr] [{names}]\n")
            parts += (write(at, piece) for at, piece in enumerate(self._pieces))
        return "".join(parts)

    def _settle(self, at: int, piece: Piece) -> str:
        arguments = "ptr noalias %state, ptr noalias %work, ptr noalias %control"
        out = Emitter(f"@settle{at}({arguments})", self._state)
        values: dict[Node, Value] = {}

        def value_of(node: Node) -> Value:
            if node.op == "const":
                return literal(node.detail, node.width)
            if node not in values:
                if node.op == "register":
                    values[node] = out.operation(node, value_of)
                else:
                    values[node] = out.load(self._slot(out, node, node.width), node.width)
            return values[node]

        changes: list[tuple[Value, int]] = []
        for node in piece.nodes:
            values[node] = value = out.operation(node, value_of)
            if readers := self._readers.get(node):
                changes.append((out.replace(self._slot(out, node, node.width), value), readers))
        self._mark_dirty(out, changes)

        moves: list[Value] = []  # true if something changes in a way that cannot be repeated
        rooms: list[Value] = []
        for sink in piece.sinks:
            args = [value_of(arg) for arg in sink.args]
            if isinstance(sink.subject, int):
                self._log(out, sink.subject, args[0])
            elif isinstance(sink.subject, Memory):
                for number, value in enumerate(args):
                    out.store(self._slot(out, (sink, number), value.width), value)
                moves += (out.compare("ne", bits, literal(0)) for bits in args[2::3])
            else:
                present, following, *jump = args
                out.store(self._slot(out, (sink, "next"), following.width), following)
                moved = out.compare("ne", present, following)
                if jump:
                    step, room = jump
                    out.store(self._slot(out, (sink, "step"), 64), step)
                    still = out.compare("eq", step, literal(0))
                    rooms.append(out.select(still, literal(NEVER), room))
                    moved = out.binary("and", moved, still)
                moves.append(moved)
        if moves:
            self._set_pending(out, at, _any(out, moves), rooms)
        return out.text()

    def _commit(self, at: int, piece: Piece) -> str:
        out = Emitter(
            f"@commit{at}(ptr noalias %state, ptr noalias %work, i64 %cycles)", self._state
        )
        changes: list[tuple[Value, int]] = []
        for sink in piece.sinks:
            if isinstance(sink.subject, Node):
                changes.append((self._clock_register(out, sink), self._readers[sink.subject]))
            elif isinstance(sink.subject, Memory):
                changes.append((self._clock_memory(out, sink), self._readers[sink.subject]))
        self._mark_dirty(out, changes)
        return out.text()

    def _clock_register(self, out: Emitter, sink: Sink) -> Value:
        register: Node = sink.subject
        value = out.load(self._slot(out, (sink, "next"), register.width), register.width)
        present = out.pointer("%state", self._state.offsets[register])
        if register not in self._counters:
            return out.replace(present, value)
        step = out.load(self._slot(out, (sink, "step"), 64), 64)
        further = out.binary("mul", step, out.binary("sub", Value(64, "%cycles"), literal(1)))
        changed = out.replace(present, out.binary("add", value, out.resize(further, value.width)))
        # A counter with no comparisons can come full circle, and must still be looked at again.
        return out.binary("or", changed, out.compare("ne", step, literal(0)))

    def _clock_memory(self, out: Emitter, sink: Sink) -> Value:
        widths = [max(arg.width, 1) for arg in sink.args]
        ports = [out.load(self._slot(out, (sink, n), w), w) for n, w in enumerate(widths)]
        changes = []
        for address, data, bits in zip(ports[::3], ports[1::3], ports[2::3], strict=True):
            row, exists = out.row(sink.subject, address)
            old = out.load(row, data.width)
            bits = out.select(exists, bits, literal(0, bits.width))
            flips = out.binary("and", out.binary("xor", old, data), bits)
            changes.append(out.replace(row, out.binary("xor", old, flips)))
        return _any(out, changes)

    def _slot(self, out: Emitter, key: Hashable, width: int) -> str:
        return out.pointer("%work", self.work.place(key, width))

    def _log(self, out: Emitter, watch: int, value: Value) -> None:
        first = self.work.place(watch, value.width)
        for word in range(words_for(value.width)):
            part = out.resize(out.binary("lshr", value, literal(64 * word)), 64)
            last = out.pointer("%work", first + word)
            out.do(f"call void @log(ptr %control, ptr {last}, i64 {watch}, i64 {word}, {part})")

    def _mark_dirty(self, out: Emitter, changes: list[tuple[Value, int]]) -> None:
        by_readers: dict[int, list[Value]] = defaultdict(list)
        for changed, readers in changes:
            by_readers[readers].append(changed)
        flags: dict[int, list[Value]] = defaultdict(list)
        for readers, group in by_readers.items():
            changed = _any(out, group)
            for word in range(self.flag_words):
                if bits := readers >> 64 * word & (2**64 - 1):
                    flags[word].append(out.select(changed, literal(bits), literal(0)))
        for word, marks in flags.items():
            dirty = out.pointer("%work", word)
            out.store(dirty, _any(out, [out.load(dirty, 64), *marks]))

    def _set_pending(self, out: Emitter, at: int, moved: Value, rooms: list[Value]) -> None:
        room = reduce(
            lambda a, b: out.make(64, f"call i64 @llvm.umin.i64({a}, {b})"),
            rooms,
            out.select(moved, literal(1), literal(NEVER)),
        )
        out.store(out.pointer("%work", 2 * self.flag_words + at), room)
        flags, flag = out.pointer("%work", self.flag_words + at // 64), 1 << at % 64
        mine = out.select(out.compare("ne", room, literal(NEVER)), literal(flag), literal(0))
        others = out.binary("and", out.load(flags, 64), literal(~flag))
        out.store(flags, out.binary("or", others, mine))


def _any(out: Emitter, values: Iterable[Value]) -> Value:
    return reduce(lambda a, b: out.binary("or", a, b), values)
