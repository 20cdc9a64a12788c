"""The GTKWave save file: the rows that tell the story of a move, in the order it happens."""

import io
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from vcd.gtkw import GTKWColor, GTKWFlag, GTKWSave

from ...netlist.design import Field, Wire
from ..models.uart import FRAME_BITS
from .simulated import SYNCHRONISER_CYCLES, SimulatedDevice

MAX_MARKERS = len(ascii_lowercase)
"""GTKWave has one marker for each letter."""
# Sizes in pixels.
WINDOW_WIDTH = 1360
WINDOW_HEIGHT = 900
NAMES_WIDTH = 270
WAVES_WIDTH = WINDOW_WIDTH - NAMES_WIDTH - 70  # the rest is the window's own furniture
ZOOM_PIXELS = 200
"""At zoom -z, GTKWave gives so many pixels to 2^z ticks."""
VIEW_SPAN = 1.15
"""The time in view, as a multiple of the time that leads up to the move."""
COMMAND_FRAMES = 11
"""The time that leads up to a move by the host, in serial frames."""
COLOURS = {"x": GTKWColor.yellow, "o": GTKWColor.blue}


@dataclass(frozen=True)
class Move:
    """A mark, and the time at which the device stored it."""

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
    """One trace in the viewer. ``seat`` gives it its colour."""

    path: str
    label: str
    seat: str = ""
    form: str = "cells"
    """One of GTKWave's number formats, or ``cells``: bits with the first cell on the left."""
    bit: int | None = None
    """The one bit to show, from 0, if not the whole wire."""


def story_text(
    file: Path,
    vcd: Path,
    device: SimulatedDevice,
    recorded: Collection[str],
    extras: Sequence[str],
    moves: Sequence[Move],
) -> str:
    """The text of the save ``file`` for a waveform that holds the ``recorded`` paths.

    ``extras`` are the paths that the user added. The viewer opens on the first move made by key,
    or failing that the first move.
    """
    move = _opening_move(device, moves)
    with io.StringIO() as stream:
        save: Any = GTKWSave(stream)
        save.dumpfile(str(vcd))
        save.savefile(str(file))
        save.size(WINDOW_WIDTH, WINDOW_HEIGHT)
        _write_view(save, device, move, moves)
        for letter, marked in zip(ascii_lowercase, moves, strict=False):
            print(f"[markername] {letter.upper()}{marked.name}", file=stream)
        save.treeopen("tribit")
        save.signals_width(NAMES_WIDTH)
        save.sst_expanded(False)

        for name in "clk", "move":
            if name in recorded:
                save.trace(f"tribit.{name}", name)
        sections = _story(device, move) | {"Added": [_added_row(path) for path in extras]}
        for title, rows in _only_recorded(sections, recorded).items():
            save.blank(title)
            _write_rows(save, device, rows)
        for title, rows in _only_recorded(_the_rest(device), recorded).items():
            with save.group(title, closed=True):
                _write_rows(save, device, rows)
        return stream.getvalue()


def _opening_move(device: SimulatedDevice, moves: Sequence[Move]) -> Move:
    for move in moves:
        if move.by_key:
            return move
    if moves:
        return moves[0]
    return Move(time_ns=0, seat="x", cell=1, by_key=device.has_key(1))


def _added_row(path: str) -> Row:
    block_and_wire = path.split(".")[-2:]
    label = "/".join(block_and_wire)  # GTKWave would cut a label at its last dot
    return Row(path, label, form="hex")


def _only_recorded(
    sections: dict[str, list[Row]], recorded: Collection[str]
) -> dict[str, list[Row]]:
    """Leave out the rows that the waveform lacks, and any section that is then empty."""
    kept = {}
    for title, rows in sections.items():
        present = [row for row in rows if row.path in recorded]
        if present:
            kept[title] = present
    return kept


def _write_view(save: Any, device: SimulatedDevice, move: Move, moves: Sequence[Move]) -> None:
    """Zoom to what leads up to ``move``, and put a marker on each of the ``moves``."""
    frame_ns = FRAME_BITS * 1e9 / device.timing.baud
    debounce_ns = device.simulation.time_of(device.timing.debounce_cycles + SYNCHRONISER_CYCLES)
    lead_ns = frame_ns + 2 * debounce_ns if move.by_key else COMMAND_FRAMES * frame_ns
    save.timestart(max(0, round(move.time_ns - lead_ns)))
    zoom = -math.log2(VIEW_SPAN * lead_ns * ZOOM_PIXELS / WAVES_WIDTH)
    markers = {letter: each.time_ns for letter, each in zip(ascii_lowercase, moves, strict=False)}
    save.zoom_markers(zoom, move.time_ns, **markers)


def _write_rows(save: Any, device: SimulatedDevice, rows: list[Row]) -> None:
    """A wire that has fields gets a trace for each of them."""
    for row in rows:
        wire = device.simulation._wire(row.path)
        if wire.fields:
            for name, field in wire.fields.items():
                _write_trace(save, row, field, suffix=f"_{name}")
        else:
            _write_trace(save, row, wire)


def _write_trace(save: Any, row: Row, shown: Wire | Field, suffix: str = "") -> None:
    name = f"tribit.{row.path}{suffix}"
    if shown.width > 1 and not shown.states:
        top_bit = shown.width - 1
        name += f"[{top_bit}:0]"
        if row.bit is not None:
            name = f"({top_bit - row.bit}){name}"  # GTKWave counts a vector's bits from the left
    label = row.label + suffix.replace("_", " ")
    colour = COLOURS.get(row.seat, GTKWColor.normal)
    if row.form == "cells":
        save.trace(name, label, colour, "bin", extraflags=GTKWFlag.reverse)
    else:
        save.trace(name, label, colour, row.form, extraflags=GTKWFlag(0))


def _story(device: SimulatedDevice, move: Move) -> dict[str, list[Row]]:
    """The titled sections that follow one move from its key or its command to its report."""
    seat = move.seat
    cell = move.cell
    rows_above, column = divmod(cell - 1, device.geometry.columns)
    row = rows_above + 1
    output = f"f{column + 1}"
    permit = f"controller.active_row_{row}.row_permit"
    triggers = f"controller.active_row_{row}.tri_bi_trigger"

    if move.by_key:
        key = _console_key(seat, cell)
        serial_line = _console_line(seat)
        host_link = _host_in() + _host_out()
    else:
        key = []
        serial_line = _host_in()
        host_link = _host_out()
    return {
        f"Key, console {seat.upper()}": key,
        "Serial line": serial_line,
        "Bus": [
            Row("controller.arbiter.bus_x", "bus_x", "x", "dec"),
            Row("controller.arbiter.bus_o", "bus_o", "o", "dec"),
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
        "Host link": host_link,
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


def _console_key(seat: str, cell: int) -> list[Row]:
    return [
        Row(f"keys_{seat}", f"key {cell}", seat, bit=cell - 1),
        Row(f"console_{seat}.debounce.steady", "debounced", seat, bit=cell - 1),
        Row(f"console_{seat}.encoder.number", "number", seat, "dec"),
    ]


def _host_out() -> list[Row]:
    return [
        Row("host_tx", "host_tx"),
        Row("host_link.reporter.text_payload", "next to send", form="ascii"),
    ]


def _host_in() -> list[Row]:
    return [
        Row("host_rx", "host_rx"),
        Row("host_link.command_parser.fsm_state", "parser", form="hex"),
    ]
