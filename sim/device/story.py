"""The GTKWave save file: the rows that tell the story of a move, in the order it happens."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from vcd.gtkw import GTKWColor, GTKWFlag, GTKWSave

from .simulated import SimulatedDevice

MARKERS = len(ascii_lowercase)
"""GTKWave has one marker for each letter."""
WINDOW = 1360, 900
NAMES_WIDTH = 270
COLOURS = {"x": GTKWColor.yellow, "o": GTKWColor.blue}


@dataclass(frozen=True)
class Move:
    time_ns: int
    seat: str
    """``x`` or ``o``, as in the wires' names."""
    cell: int
    by_key: bool

    @property
    def name(self) -> str:
        return f"{self.seat.upper()}{self.cell}"


@dataclass(frozen=True)
class Row:
    path: str
    label: str
    seat: str = ""
    form: str = "cells"
    """One of GTKWave's number formats, or ``cells``: bits with the first cell on the left."""
    bit: int | None = None


def write_story(
    file: Path,
    vcd: Path,
    device: SimulatedDevice,
    recorded: Collection[str],
    extras: Sequence[str],
    moves: Sequence[Move],
) -> None:
    """Opens on the first move made by key, or failing that the first move."""
    move = min(moves, key=lambda move: not move.by_key, default=Move(0, "x", 1, device.has_key(1)))
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        save: Any = GTKWSave(stream)
        save.dumpfile(str(vcd))
        save.savefile(str(file))
        save.size(*WINDOW)
        _write_view(save, device, move, moves)
        for letter, marked in zip(ascii_lowercase, moves, strict=False):
            print(f"[markername] {letter.upper()}{marked.name}", file=stream)
        save.treeopen("tribit")
        save.signals_width(NAMES_WIDTH)
        save.sst_expanded(False)

        for name in "clk", "move":
            if name in recorded:
                save.trace(f"tribit.{name}", name)
        # GTKWave would cut a label at its last dot.
        added = [Row(path, "/".join(path.split(".")[-2:]), form="hex") for path in extras]
        for title, rows in (_story(device, move) | {"Added": added}).items():
            if rows := [row for row in rows if row.path in recorded]:
                save.blank(title)
                _write_rows(save, device, rows)
        for title, rows in _the_rest(device).items():
            if rows := [row for row in rows if row.path in recorded]:
                with save.group(title, closed=True):
                    _write_rows(save, device, rows)


def _write_view(save: Any, device: SimulatedDevice, move: Move, moves: Sequence[Move]) -> None:
    frame_ns = 10e9 / device.timing.baud
    debounce_ns = device.simulation.time_of(device.timing.debounce_cycles + 4)
    lead_ns = frame_ns + 2 * debounce_ns if move.by_key else 11 * frame_ns
    save.timestart(max(0, round(move.time_ns - lead_ns)))
    # At zoom -z, GTKWave gives 200 pixels to 2^z ticks.
    zoom = -math.log2(1.15 * lead_ns * 200 / (WINDOW[0] - NAMES_WIDTH - 70))
    markers = {letter: move.time_ns for letter, move in zip(ascii_lowercase, moves, strict=False)}
    save.zoom_markers(zoom, move.time_ns, **markers)


def _write_rows(save: Any, device: SimulatedDevice, rows: list[Row]) -> None:
    for row in rows:
        wire = device.simulation._wire(row.path)
        fields = {f"_{name}": field for name, field in wire.fields.items()}
        for suffix, part in (fields or {"": wire}).items():
            name = f"tribit.{row.path}{suffix}"
            if part.width > 1 and not part.states:
                name += f"[{part.width - 1}:0]"
                name = name if row.bit is None else f"({part.width - 1 - row.bit}){name}"
            cells = row.form == "cells"
            save.trace(
                name,
                row.label + suffix.replace("_", " "),
                COLOURS.get(row.seat, GTKWColor.normal),
                "bin" if cells else row.form,
                extraflags=GTKWFlag.reverse if cells else GTKWFlag(0),
            )


def _story(device: SimulatedDevice, move: Move) -> dict[str, list[Row]]:
    seat, cell = move.seat, move.cell
    above, column = divmod(cell - 1, device.geometry.columns)
    row, output = above + 1, f"f{column + 1}"
    permit = f"controller.active_row_{row}.row_permit"
    triggers = f"controller.active_row_{row}.tri_bi_trigger"

    key = [
        Row(f"keys_{seat}", f"key {cell}", seat, bit=cell - 1),
        Row(f"console_{seat}.debounce.steady", "debounced", seat, bit=cell - 1),
        Row(f"console_{seat}.encoder.number", "number", seat, "dec"),
    ]
    return {
        f"Key, console {seat.upper()}": key if move.by_key else [],
        "Serial line": _console_line(seat) if move.by_key else _host_in(),
        "Bus": [
            *(Row(f"controller.arbiter.bus_{side}", f"bus_{side}", side, "dec") for side in "xo"),
            Row("controller.arbiter.fsm_state", "arbiter", form="hex"),
        ],
        f"Decoder, row {row}": [Row(f"controller.decoder_{seat}_{row}.{output}", output, seat)],
        f"Permit, cell {cell}": [Row(f"{permit}.set_{seat}", f"set_{seat}", seat, bit=column)],
        f"Trigger, cell {cell}": [Row(f"{triggers}.cells_{seat}", seat, seat, bit=column)],
        "Win": [
            Row("cells_x", "cells_x", "x"),
            Row("cells_o", "cells_o", "o"),
            Row("turn_o", "turn_o"),
            Row("x_wins", "x_wins", "x"),
            Row("o_wins", "o_wins", "o"),
            Row("draw", "draw"),
        ],
        "Host link": [
            *(_host_in() if move.by_key else ()),
            Row("host_tx", "host_tx"),
            Row("host_link.reporter.text_payload", "next to send", form="ascii"),
        ],
    }


def _the_rest(device: SimulatedDevice) -> dict[str, list[Row]]:
    """The same path for every other move, to go in folded groups."""
    groups: dict[str, list[Row]] = {}
    for seat in "xo":
        keys = Row(f"keys_{seat}", f"keys_{seat}", seat)
        steady = Row(f"console_{seat}.debounce.steady", "debounced", seat)
        groups[f"Console {seat.upper()}"] = [keys, steady, *_console_line(seat)]
    wires = ("select", "row_permit"), ("set", "row_permit"), ("cells", "tri_bi_trigger")
    for row in range(1, device.geometry.rows + 1):
        groups[f"Row {row}"] = [
            Row(f"controller.active_row_{row}.{block}.{wire}_{seat}", f"{wire}_{seat}", seat)
            for wire, block in wires
            for seat in "xo"
        ]
    return groups


def _console_line(seat: str) -> list[Row]:
    return [
        Row(f"controller.line_{seat}", f"line_{seat}", seat),
        Row(f"controller.serial_rx_{seat}.fsm_state", "receiver", seat, "hex"),
    ]


def _host_in() -> list[Row]:
    return [
        Row("host_rx", "host_rx"),
        Row("host_link.command_parser.fsm_state", "parser", form="hex"),
    ]
