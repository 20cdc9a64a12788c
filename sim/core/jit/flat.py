"""Writes a whole design as the LLVM functions that ``flat.ll`` calls.

Nothing here asks what has changed. Where most of the logic changes on every clock, the asking costs
more than it saves.
"""

from collections.abc import Sequence

from ....netlist.flatten import Netlist
from ....netlist.graph import Node
from .branches import Branch, Step, schedule
from .emitter import Emitter, Value, WritePort, literal
from .layout import WORD_BITS, Layout, StateLayout, words_for

_PARAMETERS = "ptr %state, ptr %registers"


def roots_of(netlist: Netlist) -> list[Node]:
    """All that a clock edge stores."""
    roots = list(netlist.registers.values())
    for writes in netlist.memories.values():
        for write in writes:
            roots += [write.address, write.data, write.bits]
    return roots


def flat_module(
    netlist: Netlist, state: StateLayout, work: Layout, watches: dict[int, Node]
) -> str:
    """The LLVM IR that completes ``flat.ll``. The watches are logged in the order given."""
    registers = [node for node in netlist.registers if node.width]
    fields = {register: number for number, register in enumerate(registers)}

    unpack = _Function(f"@unpack({_PARAMETERS})", state, fields)
    pack = _Function(f"@pack({_PARAMETERS})", state, fields)
    for register in registers:
        unpack.set_register(register, unpack.load_state(register))
        pack.store(pack.pointer("%state", state.offsets[register]), pack.value_of(register))

    observe = _Function(f"@observe({_PARAMETERS}, ptr %work, ptr %control)", state, fields)
    observe.take(schedule(list(watches.values())))
    for watch, node in watches.items():
        observe.log(watch, node, work.offsets[watch])

    clock = _Function(f"@clock({_PARAMETERS})", state, fields)
    clock.take(schedule(roots_of(netlist)))
    clock.write_memories(netlist)
    next_values = [clock.value_of(netlist.registers[register]) for register in registers]
    for register, value in zip(registers, next_values, strict=True):
        clock.set_register(register, value)

    types = ", ".join(f"i{register.width}" for register in registers)
    functions = "".join(function.text() for function in (unpack, pack, observe, clock))
    return f"%Registers = type {{ {types} }}\n{functions}"


class _Function(Emitter):
    """One in which the registers are the ``fields`` of ``%registers``."""

    def __init__(self, header: str, state: StateLayout, fields: dict[Node, int]) -> None:
        super().__init__(f"{header} alwaysinline", state)
        self._fields = fields
        self._values: dict[Node, Value] = {}

    def value_of(self, node: Node) -> Value:
        """A source is loaded at each use, since an earlier load may lie in another branch."""
        match node.op:
            case "const":
                return literal(node.detail, node.width)
            case "input":
                return self.load_state(node)
            case "register":
                return self.make(node.width, f"load i{node.width}, ptr {self._field(node)}")
        return self._values[node]

    def set_register(self, register: Node, value: Value) -> None:
        self.do(f"store {value}, ptr {self._field(register)}")

    def take(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if isinstance(step, Branch):
                self._branch(step)
            else:
                self._values[step] = self.operation(step, self.value_of)

    def log(self, watch: int, node: Node, first_word: int) -> None:
        value = self.value_of(node)
        for word in range(words_for(node.width)):
            bits = self.slice(value, WORD_BITS * word, WORD_BITS)
            last = self.pointer("%work", first_word + word)
            with self.only_if(self.compare("ne", bits, self.load(last, WORD_BITS))):
                self.do(
                    f"call void @log(ptr %control, ptr {last}, i64 {watch}, i64 {word}, {bits})"
                )

    def write_memories(self, netlist: Netlist) -> None:
        for memory, writes in netlist.memories.items():
            for write in writes:
                port = WritePort(*map(self.value_of, (write.address, write.data, write.bits)))
                with self.only_if(self.is_nonzero(port.bits)):
                    self.write_row("%state", memory, port)

    def _branch(self, branch: Branch) -> None:
        one = self.new_label("one")
        zero = self.new_label("zero")
        joined = self.new_label("joined")
        self.do(f"br {self.value_of(branch.choice)}, label %{one}, label %{zero}")
        ones = self._arm(one, branch.if_one, [mux.args[1] for mux in branch.muxes], joined)
        zeros = self._arm(zero, branch.if_zero, [mux.args[2] for mux in branch.muxes], joined)
        self.place(joined)
        for mux, if_one, if_zero in zip(branch.muxes, ones, zeros, strict=True):
            self._values[mux] = self.make(mux.width, f"phi i{mux.width} {if_one}, {if_zero}")

    def _arm(self, label: str, steps: list[Step], results: list[Node], joined: str) -> list[str]:
        """Gives each result as a ``phi`` takes it: with the block that it comes from."""
        self.place(label)
        self.take(steps)
        values = [self.value_of(result) for result in results]
        self.do(f"br label %{joined}")
        return [f"[ {value.name}, %{self.block} ]" for value in values]

    def _field(self, register: Node) -> str:
        number = self._fields[register]
        return self.make(0, f"getelementptr %Registers, ptr %registers, i32 0, i32 {number}").name
