"""The GTKWave save file: the rows that tell the story of a move, in the order it happens."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from vcd.gtkw import GTKWSave

from .device import SimulatedDevice

MARKERS = len(ascii_lowercase)
"""GTKWave has one marker for each letter."""
WINDOW = 1400, 900
NAMES_WIDTH = 260

Row = tuple[str, str, str]
"""A wire's path, its label and its number format."""


@dataclass(frozen=True)
class Move:
    time_ns: int
    seat: str
    """``x`` or ``o``, as in the wires' names."""
    cell: int

    @property
    def name(self) -> str:
        return f"{self.seat.upper()}{self.cell}"


def write_story(
    file: Path,
    vcd: Path,
    device: SimulatedDevice,
    recorded: Sequence[str],
    extras: Sequence[str],
    moves: Sequence[Move],
) -> None:
    """Opens zoomed in on the first move, with that move's console, decoder and row unfolded."""
    first = moves[0] if moves else Move(0, "x", 1)
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        save: Any = GTKWSave(stream)
        save.dumpfile(str(vcd))
        save.savefile(str(file))
        save.size(*WINDOW)
        _write_view(save, device, first, moves)
        for number, (letter, move) in enumerate(zip(ascii_lowercase, moves, strict=False), 1):
            print(f"[markername] {letter.upper()}{number}: {move.name}", file=stream)
        save.treeopen("tribit")
        save.signals_width(NAMES_WIDTH)
        save.sst_expanded(False)

        shapes = device.simulation._wires
        known = set(recorded)
        groups = [*_groups(device, first), ("Added", False, [(p, p, "hex") for p in extras])]
        for path in "clk", "move":
            if path in known:
                save.trace(f"tribit.{path}", alias=path, color="normal")
        for title, closed, rows in groups:
            if not (rows := [row for row in rows if row[0] in known]):
                continue
            with save.group(title, closed=closed):
                for path, label, form in rows:
                    wire = shapes[path]
                    fields = {f"_{name}": field for name, field in wire.fields.items()}
                    for suffix, part in (fields or {"": wire}).items():
                        bits = f"[{part.width - 1}:0]" if part.width > 1 and not part.states else ""
                        name = f"tribit.{path}{suffix}{bits}"
                        save.trace(name, label + suffix, _colour(path), form)


def _write_view(save: Any, device: SimulatedDevice, first: Move, moves: Sequence[Move]) -> None:
    timing = device.timing
    frame_ns = 10e9 / timing.baud
    if device.has_key(first.cell):
        lead_ns = 2.2 * device.simulation.time_of(timing.debounce_cycles) + frame_ns
    else:
        lead_ns = 9 * frame_ns  # a command's length
    pixels = WINDOW[0] - NAMES_WIDTH - 50
    save.timestart(max(0, round(first.time_ns - lead_ns)))
    # At zoom -z, GTKWave gives 200 pixels to 2^z ticks.
    zoom = -math.log2(1.3 * lead_ns * 200 / pixels)
    markers = {letter: move.time_ns for letter, move in zip(ascii_lowercase, moves, strict=False)}
    save.zoom_markers(zoom, first.time_ns, **markers)


def _colour(path: str) -> str:
    words = set(path.replace(".", "_").split("_"))
    if path.endswith("turn_o"):
        return "normal"
    return "yellow" if "x" in words else "blue" if "o" in words else "normal"


def _groups(device: SimulatedDevice, first: Move) -> Iterator[tuple[str, bool, list[Row]]]:
    """Each group's title, whether it starts folded, and its rows."""
    columns = device.geometry.columns
    seat, other = first.seat, "o" if first.seat == "x" else "x"
    row = (first.cell - 1) // columns + 1

    def key(seat: str) -> list[Row]:
        return [
            (f"keys_{seat}", f"keys_{seat}", "bin"),
            (f"console_{seat}.debounce.steady", "debounced", "bin"),
            (f"console_{seat}.encoder.number", "key number", "dec"),
        ]

    def line(seat: str) -> list[Row]:
        receiver = f"controller.serial_rx_{seat}"
        return [
            (f"controller.line_{seat}", f"line_{seat}", "bin"),
            (f"{receiver}.fsm_state", "receiver", "hex"),
            (f"{receiver}.valid", "byte received", "bin"),
        ]

    def decoder(seat: str, row: int) -> list[Row]:
        block = f"controller.decoder_{seat}_{row}"
        outputs = [
            (f"{block}.f{f}", f"f{f} (cell {(row - 1) * columns + f})", "bin")
            for f in range(1, columns + 1)
        ]
        return outputs if device.has_key(1) else [inside(row, "row_permit", f"select_{seat}")]

    def inside(row: int, block: str, wire: str) -> Row:
        return f"controller.active_row_{row}.{block}.{wire}", wire, "bin"

    def permit(row: int) -> list[Row]:
        return [inside(row, "row_permit", wire) for wire in ("set_x", "set_o")]

    def trigger(row: int) -> list[Row]:
        return [inside(row, "tri_bi_trigger", wire) for wire in ("cells_x", "cells_o")]

    def pins(*names: str) -> list[Row]:
        return [(name, name, "bin") for name in names]

    host: list[Row] = [
        *pins("host_rx"),
        ("host_link.command_payload", "command", "dec"),
        *pins("host_tx"),
        ("host_link.reporter.text_payload", "next character", "ascii"),
    ]
    bus: list[Row] = [
        ("controller.arbiter.bus_x", "bus_x", "dec"),
        ("controller.arbiter.bus_o", "bus_o", "dec"),
        ("controller.arbiter.fsm_state", "arbiter", "hex"),
    ]
    yield f"Key: console {seat.upper()}", False, key(seat)
    yield "Serial line", False, line(seat) if device.has_key(1) else pins("host_rx")
    yield "Bus", False, bus
    yield f"Decoder: {seat.upper()}, row {row}", False, decoder(seat, row)
    yield f"Permit: row {row}", False, permit(row)
    yield f"Trigger: row {row}", False, trigger(row)
    yield "Win", False, pins("cells_x", "cells_o", "turn_o", "x_wins", "o_wins", "draw")
    yield "Host link", False, host
    yield f"Console {other.upper()}", True, key(other) + line(other)
    for number in range(1, device.geometry.rows + 1):
        decoders = [
            (path, f"{side}: {label}", form)
            for side in "xo"
            for path, label, form in decoder(side, number)
        ]
        yield f"Row {number}", True, decoders + permit(number) + trigger(number)
