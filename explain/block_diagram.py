"""A module that is too large for a schematic of gates, as a sheet of blocks.

A module with instances shows each of them, and a box for the logic behind each of its other nets.
One without gets the classic picture of a clocked block: next-state logic, registers, output logic.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from ..netlist.writers import tree, verilog
from ..netlist.writers.tree import Instance, Module, Net, Statement, Term
from .schematic import Sheet
from .symbols import Pin, Symbol, input_port, output_port

_GATE_KINDS = {"&": "and", "|": "or", "^": "xor", "~": "not"}

_Logic = list[tree.Set | tree.Process]
_Sources = dict[Net, list[Net]]
"""For each net that logic drives, the nets that this logic reads."""


@dataclass(frozen=True)
class _NextValue:
    """The wire into a register, which is no net of the module."""

    register: Net

    @property
    def width(self) -> int:
        return self.register.width


def block_sheet(module: Module, clocks_and_resets: set[str]) -> Sheet:
    """The module's block diagram. Clocks and resets go everywhere, and are left out."""
    sheet = Sheet("Block diagram", _Diagram(module, clocks_and_resets).symbols())
    sheet.buses = set(filter(_is_bus, sheet.wires))
    return sheet


def _is_bus(wire: Hashable) -> bool:
    return isinstance(wire, Net | Term | _NextValue) and wire.width > 1


class _Diagram:
    def __init__(self, module: Module, clocks_and_resets: set[str]) -> None:
        self._module = module
        self._hidden = {net for name, net in module.ports.items() if name in clocks_and_resets}
        self._slices: dict[Net, list[Pin]] = defaultdict(list)
        """The nets that instances drive piece by piece, with those pieces."""
        self._originals: dict[Net, Net] = {}
        """For each net that only copies another, that other."""
        self._logic: _Logic = []
        """All of the module's logic but those copies."""
        for item in module.logic:
            match item:
                case tree.Set(target, value) if target.is_whole_net and value.is_whole_net:
                    assert target.net and value.net
                    self._originals[target.net] = value.net
                case _:
                    self._logic.append(item)

    def symbols(self) -> list[Symbol]:
        ports = self._module.ports.values()
        shown_inputs = [net for net in ports if net.way == "in" and net not in self._hidden]
        symbols = [input_port(net, _with_range(net)) for net in shown_inputs]
        if self._module.instances:
            symbols += self._instances_and_glue()
        else:
            symbols += _logic_and_registers(self._sources(self._logic))
        symbols += (
            output_port(self._wire(net), _with_range(net)) for net in ports if net.way == "out"
        )
        return symbols

    def _wire(self, net: Net) -> Net:
        """A net and its copies are drawn as one wire."""
        while net in self._originals:
            net = self._originals[net]
        return net

    def _instances_and_glue(self) -> list[Symbol]:
        symbols = [self._instance(instance) for instance in self._module.instances]
        other_logic: _Logic = []
        for item in self._logic:
            symbol = self._gate_or_join(item)
            if symbol:
                symbols.append(symbol)
            else:
                other_logic.append(item)
        symbols += (Symbol("join", pins, [Pin(net)]) for net, pins in self._slices.items())
        for net, sources in self._sources(other_logic).items():
            if net not in self._slices:
                inputs = _named_pins([source for source in sources if source is not net])
                caption = "register" if net.is_register else "logic"
                symbols.append(Symbol("block", inputs, _named_pins([net]), caption))
        return symbols

    def _instance(self, instance: Instance) -> Symbol:
        """Also notes in ``_slices`` each output that drives only a piece of a net."""
        symbol = Symbol("block", caption=instance.name, tag=f"block {instance.name}")
        for port, term in instance.connections.items():
            if term.op == "number" or not term.net or term.net in self._hidden:
                continue
            if port.way == "in":
                label = f"{_selection(term)} {port.name}".strip()
                symbol.inputs.append(Pin(self._wire(term.net), label))
            elif term.is_whole_net:
                symbol.outputs.append(Pin(term.net, port.name))
            else:
                symbol.outputs.append(Pin(term, port.name))
                self._slices[term.net].append(Pin(term, _selection(term)))
        return symbol

    def _gate_or_join(self, item: tree.Set | tree.Process) -> Symbol | None:
        """The symbol for whole nets that are put through one gate, or gathered into a bus."""
        if not isinstance(item, tree.Set) or not item.target.is_whole_net:
            return None
        target = item.target.net
        operands = [arg.net for arg in item.value.args if arg.is_whole_net and arg.net]
        if not target or not operands or len(operands) != len(item.value.args):
            return None
        if item.value.op == "cat":
            return Symbol("join", self._joined_pins(operands), [Pin(target)])
        if item.value.op in _GATE_KINDS:
            inputs = [Pin(self._wire(net)) for net in operands]
            return Symbol(_GATE_KINDS[item.value.op], inputs, [Pin(target)], target.name)
        return None

    def _joined_pins(self, nets: list[Net]) -> list[Pin]:
        """Each is labelled with the bits that it gives to the bus."""
        pins = []
        low = 0
        for net in nets:
            high = low + net.width - 1
            label = f"[{high}:{low}]" if net.width > 1 else f"[{high}]"
            pins.append(Pin(self._wire(net), label))
            low += net.width
        return pins

    def _sources(self, logic: _Logic) -> _Sources:
        sources: _Sources = defaultdict(list)
        for item in logic:
            for target, nets in _dependencies(tree.body_of(item), []):
                sources[target] += (self._wire(net) for net in nets if net not in self._hidden)
        return {target: list(dict.fromkeys(nets)) for target, nets in sources.items()}


def _logic_and_registers(sources: _Sources) -> list[Symbol]:
    """The block's state, and the logic before and after it. A box with no output is left out."""
    registers = [net for net in sources if net.is_register]
    outputs = [net for net in sources if not net.is_register and net.way == "out"]
    next_values = [Pin(_NextValue(net)) for net in registers]
    symbols = [
        Symbol(
            "block",
            inputs=_named_pins(_support(registers, sources)),
            outputs=next_values,
            caption="next-state logic",
        ),
        Symbol(
            "block",
            inputs=next_values,
            outputs=[Pin(net, _with_range(net)) for net in registers],
            caption="registers",
        ),
        Symbol(
            "block",
            inputs=_named_pins(_support(outputs, sources)),
            outputs=_named_pins(outputs),
            caption="output logic" if registers else "logic",
        ),
    ]
    return [symbol for symbol in symbols if symbol.outputs]


def _support(nets: list[Net], sources: _Sources) -> list[Net]:
    """The inputs, and then the registers, that these nets are computed from within one cycle."""
    found: dict[Net, None] = {}  # a set that keeps its order
    pending = deque(nets)
    while pending:
        for net in sources.get(pending.popleft(), []):
            if net not in found:
                found[net] = None
                if not net.is_register:
                    pending.append(net)
    inputs = [net for net in found if not net.is_register and net not in sources]
    registers = [net for net in found if net.is_register]
    return inputs + registers


def _dependencies(body: list[Statement], guards: list[Net]) -> Iterator[tuple[Net, list[Net]]]:
    """The target of each assignment, with the nets in its value and in the tests on its way."""
    for statement in body:
        if isinstance(statement, tree.Set):
            for target in tree.nets_set([statement]):
                yield target, guards + tree.nets_read([statement])
            continue
        if isinstance(statement, tree.Case):
            branches = [(statement.test, branch) for _, branch in statement.cases]
        else:
            branches = statement.branches
        tested = guards
        for test, branch in branches:
            if test:
                tested = tested + _nets_in(test)
            yield from _dependencies(branch, tested)


def _nets_in(term: Term) -> list[Net]:
    return [inner.net for inner in term.walk() if inner.net and inner.op != "number"]


def _named_pins(nets: list[Net]) -> list[Pin]:
    return [Pin(net, net.name) for net in nets]


def _selection(term: Term) -> str:
    """Which bits of its net the term takes, as in ``[5:3]``. For all of them it is empty."""
    if term.is_whole_net:
        return ""
    _, _, bits = verilog.text(term).partition("[")
    return f"[{bits}"


def _with_range(net: Net) -> str:
    return net.name + verilog.range_of(net.width)
