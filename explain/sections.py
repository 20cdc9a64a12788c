"""Everything that can be said of one design, part by part."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from ..netlist.from_amaranth import Design
from ..netlist.writers import modules_of
from ..netlist.writers.tree import Module
from . import karnaugh, tables
from .functions import Functions
from .minimise import TooLarge
from .nor_latch import NorLatch, latch_waves
from .report import Figure, Section, Table
from .schematic import MAX_GATES, Sheet, block_sheet, gate_sheet
from .state_diagram import state_diagram
from .states import machines
from .timing_diagram import timing_diagram
from .waves import Axis

PARTS = "table", "equations", "maps", "schematic", "states"
FEW_GATES = 10
MAX_WIRE_BITS = 1500
"""Above this, a design is not taken apart into gates."""


class Explanation:
    def __init__(self, design: Design, name: str, iec: bool = False) -> None:
        self.design, self.name, self._iec = design, name, iec
        self._is_latch = design.top.cls is NorLatch
        self.timing = {w.name for each in design.domains for w in (each.clock, each.reset) if w}

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.design.top.doc).replace("``", "")

    @cached_property
    def modules(self) -> list[Module]:
        return modules_of(self.design, self.name)

    @cached_property
    def _functions(self) -> Functions | None:
        memories = (block.memory for block in self.design.top.walk() if block.memory)
        size = sum(wire.width for wire in self.design.signals) + sum(
            m.width * len(m.init) for m in memories
        )
        return (
            Functions(self.design)
            if size <= MAX_WIRE_BITS and len(self.design.domains) < 2
            else None
        )

    @property
    def functions(self) -> Functions:
        if self._functions is None:
            raise TooLarge
        return self._functions

    def sections(self, part: str) -> list[Section]:
        """None where the part does not apply. Raises ``TooLarge`` where it would be of no use."""
        make: Callable[[], list[Section]] = getattr(self, f"_{part}")
        return [section for section in make() if section.items]

    def smaller_blocks(self) -> list[str]:
        """Those inside it that hold no others, the fewest pins first."""
        leaves = [module for module in self.modules[:-1] if not module.instances]
        return [
            m.name
            for m in sorted(
                leaves, key=lambda m: sum(net.width for net in (*m.ports.values(), *m.nets))
            )
        ]

    def sheet(self) -> tuple[str, Sheet]:
        """Gates where they are few; for a block that is made of others, only very few."""
        top = self.modules[-1]
        with suppress(TooLarge):
            most = FEW_GATES if top.instances else MAX_GATES
            return "Schematic", gate_sheet(self.functions, most, delays=self._is_latch)
        return "Block diagram", block_sheet(top, self.timing)

    def _table(self) -> list[Section]:
        found = tables.truth_tables(self.functions)
        partial = any("else" in table.rows[-1] for table in found)
        note = ["A dash is an input that does not matter. Any input not listed gives the last row."]
        return [Section("Truth table", [*note * partial, *found])]

    def _equations(self) -> list[Section]:
        forms = {"sums of products": False, "products of sums": True}
        found = {
            title: list(tables.equations(self.functions, of_sums))
            for title, of_sums in forms.items()
        }
        if all(isinstance(item, str) for items in found.values() for item in items):
            raise TooLarge
        return [Section(f"Minimal {title}", list(items)) for title, items in found.items()]

    def _maps(self) -> list[Section]:
        if len(self.functions.results) > tables.MAX_RESULTS:
            raise TooLarge
        return [Section("Karnaugh maps", list(karnaugh.maps(self.functions)))]

    def _schematic(self) -> list[Section]:
        title, sheet = self.sheet()
        note = ["Clock and reset go to every flip-flop, and are not drawn."] * bool(
            self.timing and not self._is_latch
        )
        sections = [Section(title, [Figure("schematic", sheet.drawing(self._iec)), *note])]
        if self._is_latch:
            waves, end = latch_waves(self.design)
            figure = timing_diagram(waves, Axis(waves, 0, end, fold=False))
            sections.append(Section("Set, reset, and the forbidden input", [figure]))
        return sections

    def _states(self) -> list[Section]:
        sections = []
        for machine in (
            [] if self._is_latch else machines(self._functions, self.modules[-1], self.timing)
        ):
            rows = [
                [
                    str(n),
                    now,
                    then,
                    " or ".join(f"({c})" if " and " in c and len(when) > 1 else c for c in when),
                ]
                for n, (now, then, when) in enumerate(machine.transitions, 1)
            ]
            stem = "" if machine.name in ("state", "fsm_state") else f"{machine.name}_"
            table = Table(f"{stem}transitions", ["", "from", "to", "when"], rows, 0)
            note = "At any other clock edge the state stays as it is."
            sections.append(
                Section("States", [Figure(f"{stem}states", state_diagram(machine)), table, note])
            )
        return sections
