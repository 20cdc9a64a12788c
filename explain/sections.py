"""Everything that can be said of one design, part by part."""

import inspect
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ..netlist import design as form
from ..netlist.errors import UnsupportedError
from ..netlist.from_amaranth import Design
from ..netlist.walk import registers_in, with_domains
from ..netlist.writers import modules_of
from ..netlist.writers.tree import Module
from . import karnaugh, tables
from .block_diagram import block_sheet
from .functions import Functions
from .gate_schematic import MAX_GATES, gate_sheet
from .minimise import TooLarge
from .nor_latch import NorLatch, latch_waves
from .report import Equation, Figure, Item, Section, Table
from .schematic import Sheet
from .state_diagram import state_diagram
from .states import Machine, machines
from .timing_diagram import timing_diagram
from .waves import Axis

PARTS = "table", "equations", "maps", "schematic", "states"
MAX_GATES_WITH_INSTANCES = 10
"""A block that is made of others is drawn as gates only up to so many."""
MAX_WIRE_BITS = 1500
"""Above this, a design is not taken apart into gates."""


class Explanation:
    """Works out each of a design's ``PARTS`` when asked. With ``iec``, gates are IEC symbols."""

    def __init__(self, design: Design, name: str, iec: bool = False) -> None:
        self.design = design
        self.name = name
        self._iec = iec
        self._is_latch = design.top.cls is NorLatch
        self.obstacle = ""
        """Why the design could not be taken apart into gates, if not for its size."""
        self.clocks_and_resets: set[str] = set()
        for domain in design.domains:
            self.clocks_and_resets |= {wire.name for wire in (domain.clock, domain.reset) if wire}

    @property
    def doc(self) -> str:
        """The top block's docstring, as plain text."""
        return inspect.cleandoc(self.design.top.doc).replace("``", "")

    @cached_property
    def _modules(self) -> list[Module]:
        return modules_of(self.design, self.name)

    @property
    def module(self) -> Module:
        """The top block, as the HDL writers have it."""
        return self._modules[-1]

    @cached_property
    def _functions(self) -> Functions | None:
        bits = sum(wire.width for wire in self.design.signals)
        for block in self.design.top.walk():
            if block.memory:
                bits += block.memory.width * len(block.memory.init)
        if bits > MAX_WIRE_BITS:
            return None
        try:
            return Functions(_logic_alone(self.design))
        except UnsupportedError as error:
            self.obstacle = str(error)
            return None

    @property
    def functions(self) -> Functions:
        """The design as gates. Raises ``TooLarge`` if it is large, or has an ``obstacle``."""
        if self._functions is None:
            raise TooLarge
        return self._functions

    def sections(self, part: str) -> list[Section]:
        """There are none if the part does not apply. Raises ``TooLarge`` if it is of no use."""
        make = {
            "table": self._table,
            "equations": self._equations,
            "maps": self._maps,
            "schematic": self._schematic,
            "states": self._states,
        }[part]
        return [section for section in make() if section.items]

    def smaller_blocks(self) -> list[str]:
        """The names of the blocks inside it that hold no others, the smallest first."""

        def bits(module: Module) -> int:
            return sum(net.width for net in (*module.ports.values(), *module.nets))

        leaves = [module for module in self._modules[:-1] if not module.instances]
        return [module.name for module in sorted(leaves, key=bits)]

    def inner_classes(self) -> list[str]:
        """The names of the public classes in it, but for Amaranth's, the smallest first."""

        def bits(block: form.Block) -> int:
            return sum(wire.width for wire in block.paths().values())

        _, *inner = self.design.top.walk()
        classes = [block.cls for block in sorted(inner, key=bits) if block.cls]
        own = [cls for cls in classes if not cls.__module__.startswith("amaranth.")]
        names = dict.fromkeys(cls.__name__ for cls in own)
        return [name for name in names if not name.startswith("_")]

    def variable_bits(self) -> int:
        """How many bits its inputs and registers have together."""
        top = self.design.top
        wires = [top.wires[name] for name, way in top.ports.items() if way == "in"]
        return sum(wire.width for wire in {*wires, *registers_in(top)})

    def sheet(self) -> Sheet:
        """A schematic of gates where they are few, and else a block diagram."""
        max_gates = MAX_GATES_WITH_INSTANCES if self.module.instances else MAX_GATES
        with suppress(TooLarge):
            return gate_sheet(self.functions, max_gates, delays=self._is_latch)
        return block_sheet(self.module, self.clocks_and_resets)

    def _table(self) -> list[Section]:
        found = tables.truth_tables(self.functions)
        items: list[Item] = []
        if any(table.has_else_row for table in found):
            items.append(
                "A dash is an input that does not matter. Any input not listed gives the last row."
            )
        items += found
        return [Section("Truth table", items)]

    def _equations(self) -> list[Section]:
        sums: list[Item] = list(tables.equations(self.functions, of_sums=False))
        products: list[Item] = list(tables.equations(self.functions, of_sums=True))
        if not any(isinstance(item, Equation) for item in sums + products):
            raise TooLarge
        return [
            Section("Minimal sums of products", sums),
            Section("Minimal products of sums", products),
        ]

    def _maps(self) -> list[Section]:
        if len(self.functions.results) > tables.MAX_RESULTS:
            raise TooLarge
        return [Section("Karnaugh maps", list(karnaugh.maps(self.functions)))]

    def _schematic(self) -> list[Section]:
        sheet = self.sheet()
        section = Section(sheet.title, [Figure("schematic", sheet.drawing(self._iec))])
        if self._is_latch:
            return [section, self._latch_timing()]
        if self.clocks_and_resets:
            section.items.append("Clock and reset go to every flip-flop, and are not drawn.")
        return [section]

    def _latch_timing(self) -> Section:
        waves, end = latch_waves(self.design)
        figure = timing_diagram(waves, Axis(waves, 0, end, fold=False))
        return Section("Set, reset, and the forbidden input", [figure])

    def _states(self) -> list[Section]:
        if self._is_latch:
            return []
        found = machines(self._functions, self.module, self.clocks_and_resets)
        return [_states_section(machine) for machine in found]


def _logic_alone(design: Design) -> Design:
    """Without what no table shows: effects, which edge the clock acts on, and when reset does."""
    plain = {each: replace(each, falling_edge=False, async_reset=False) for each in design.domains}

    def copy(block: form.Block) -> form.Block:
        statements = {domain: _without_effects(body) for domain, body in block.statements.items()}
        children = [copy(child) for child in block.children]
        return replace(block, statements=statements, children=children, effects=[])

    top = with_domains(copy(design.top), plain)
    return replace(design, top=top, domains=list(plain.values()))


def _without_effects(body: list[form.Statement]) -> list[form.Statement]:
    result: list[form.Statement] = []
    for statement in body:
        match statement:
            case form.Assign():
                result.append(statement)
            case form.If(branches):
                arms = tuple((test, _without_effects(inner)) for test, inner in branches)
                result.append(form.If(arms))
            case form.Switch(test, cases):
                arms = tuple((keys, _without_effects(inner)) for keys, inner in cases)
                result.append(form.Switch(test, arms))
    return result


def _states_section(machine: Machine) -> Section:
    prefix = "" if machine.name in ("state", "fsm_state") else f"{machine.name}_"
    rows = [
        [str(number), source, target, _any_of(conditions)]
        for number, (source, target, conditions) in enumerate(machine.transitions, 1)
    ]
    items: list[Item] = [
        Figure(f"{prefix}states", state_diagram(machine)),
        Table(f"{prefix}transitions", ["", "from", "to", "when"], rows, inputs=0),
        "At any other clock edge the state stays as it is.",
    ]
    return Section("States", items)


def _any_of(conditions: list[str]) -> str:
    if len(conditions) > 1:
        conditions = [f"({each})" if " and " in each else each for each in conditions]
    return " or ".join(conditions)
