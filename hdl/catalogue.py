"""The blocks by name, for ``--block`` and ``--use``."""

import re
from dataclasses import dataclass
from typing import Any

from amaranth.lib.wiring import Component

from ..engine.geometry import Geometry
from .active_row import ActiveRow
from .arbiter import Arbiter
from .bi_trigger import BiTrigger
from .chip_heuristic import ChipHeuristic
from .chip_player import ChipPlayer
from .chip_rules import FIELD, ChipRules
from .command_parser import CommandParser
from .command_queue import CommandQueue
from .console import Console
from .controller import Controller
from .debounce import Debounce
from .decoder import Decoder
from .encoder import Encoder
from .host_link import HostLink
from .limits import MAX_KEYS, ParameterError, check_size
from .press_buffer import PressBuffer
from .reporter import Reporter
from .row_permit import RowPermit
from .rs_trigger import RSTrigger
from .serial_rx import SerialRx
from .serial_tx import SerialTx
from .timing import Timing
from .tri_bi_trigger import TriBiTrigger
from .tribit import Tribit
from .turn import Turn
from .turn_length import TurnLength
from .ultimate_logic import UltimateLogic
from .win_logic import WinLogic


@dataclass(frozen=True)
class Kind:
    """A block with one set of parameters. A device may hold many instances of a kind."""

    name: str
    """The module's name: ``encoder``, or ``decoder_2`` where a block has several kinds."""
    cls: type[Component]
    parameters: dict[str, Any]

    def make(self) -> Component:
        return self.cls(**self.parameters)

    def describes(self, instance: object) -> bool:
        """It may be of a user's copy of the class, which keeps the name of its file."""
        homes = [
            (cls.__module__.rpartition(".")[2], cls.__name__) for cls in (type(instance), self.cls)
        ]
        return homes[0] == homes[1] and all(
            getattr(instance, name) == value for name, value in self.parameters.items()
        )


def catalogue(
    geometry: Geometry, timing: Timing, chip_player: bool = False
) -> dict[str, list[Kind]]:
    """Every kind of every block in this device."""
    check_size(geometry)
    cells, columns, width = geometry.cells, geometry.columns, geometry.cells.bit_length()
    divisor, cycles = timing.divisor, timing.debounce_cycles
    has_keys = cells <= MAX_KEYS
    key_groups = dict.fromkeys([cells, 1] if has_keys else [1])

    found: dict[str, list[Kind]] = {}

    def add(name: str, cls: type[Component], *kinds: dict[str, Any]) -> None:
        found[name] = [
            Kind(name if len(kinds) == 1 else f"{name}_{number}", cls, parameters)
            for number, parameters in enumerate(kinds, 1)
        ]

    chip = {"chip_player": chip_player}
    add("tribit", Tribit, {"geometry": geometry, "timing": timing, **chip})
    if has_keys:
        add("console", Console, {"cells": cells, "divisor": divisor, "debounce_cycles": cycles})
        add("encoder", Encoder, {"cells": cells})
        add("press_buffer", PressBuffer, {"width": width})
    add("debounce", Debounce, *({"width": keys, "cycles": cycles} for keys in key_groups))
    add("serial_tx", SerialTx, {"divisor": divisor})
    add("serial_rx", SerialRx, {"divisor": divisor})
    add("controller", Controller, {"geometry": geometry, "divisor": divisor, **chip})
    add("arbiter", Arbiter, {"cells": cells, **chip})
    rows = range(1, geometry.rows + 1)
    add("decoder", Decoder, *({"row": row, "columns": columns, "width": width} for row in rows))
    add("active_row", ActiveRow, {"columns": columns})
    add("row_permit", RowPermit, {"columns": columns})
    add("tri_bi_trigger", TriBiTrigger, {"columns": columns})
    add("bi_trigger", BiTrigger, {})
    add("rs_trigger", RSTrigger, {})
    add("turn", Turn, {})
    if geometry.marks != (1, 1):
        add("turn_length", TurnLength, dict(zip(("first", "later"), geometry.marks, strict=True)))
    if geometry.ultimate:
        add("ultimate_logic", UltimateLogic, {"closing": geometry.rule == "ultimate-closed"})
    add("win_logic", WinLogic, {"geometry": FIELD if geometry.ultimate else geometry})
    add("host_link", HostLink, {"geometry": geometry, "divisor": divisor, **chip})
    add("command_parser", CommandParser, {"cells": cells, **chip})
    add("command_queue", CommandQueue, {"cells": cells})
    add("reporter", Reporter, {"geometry": geometry})
    if chip_player:
        add("chip_player", ChipPlayer, {"geometry": geometry})
        if geometry == FIELD:
            add("chip_rules", ChipRules, {})
        else:
            add("chip_heuristic", ChipHeuristic, {"geometry": geometry})
    return found


def is_of_chip_player(block: str) -> bool:
    """Naming one of the on-chip player's blocks asks for a device that has it."""
    return block.strip().lower().startswith("chip")


def find_kind(block: str, geometry: Geometry, timing: Timing, chip_player: bool = False) -> Kind:
    """Look up ``encoder`` or ``decoder:2``. A bare name means the first kind."""
    blocks = catalogue(geometry, timing, chip_player or is_of_chip_player(block))
    spelled = block.strip().lower().replace("-", "_")
    match = re.fullmatch(r"([a-z_]+?)(?:[:_]([0-9]{1,9}))?", spelled)
    if not match or match[1] not in blocks:
        raise ParameterError(
            f"the {geometry.name} device has no block {block!r}; it has {', '.join(sorted(blocks))}"
        )
    kinds, number = blocks[match[1]], int(match[2] or 1)
    if not 1 <= number <= len(kinds):
        choice = "one kind" if len(kinds) == 1 else f"kinds 1 to {len(kinds)}"
        raise ParameterError(f"there is no {block.strip()}: {match[1]} has {choice}")
    return kinds[number - 1]
