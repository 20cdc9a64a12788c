"""The device's waveform: which wires it holds, and where its moves are."""

import math
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ...engine.geometry import Geometry
from ...engine.outputs import drafting, is_stream, write_files
from ...hdl.limits import MAX_KEYS
from ...netlist.errors import DesignError
from ..core.simulation import Simulation
from ..core.trace import Trace
from .simulated import SimulatedDevice
from .story import MAX_MARKERS, Move, story_text

INNER_WIRES = ("controller.over", "controller.accepted", "controller.win_logic.lines_?")
"""Wires that are recorded although they are neither ports nor states."""
LARGE_FIELD_OMITS = ("*.bi_trigger_*", "*.decoder_*.x*", "host_link.*.*")
"""Wires that are left out for a field too large to have keys."""
SERIAL_LINES = ("host_rx", "host_tx", "controller.line_?")
SAMPLES_A_BIT = 8
"""The fewest ticks of the timescale that a serial bit lasts, in the form for sigrok."""
MAX_TIMESCALE_POWER = 8
"""The coarsest timescale is ten to this power, in nanoseconds."""


class Waveform(Trace):
    """Records the device to a VCD file, with a GTKWave save file beside it.

    By default it holds every block's ports and states. ``signals`` adds wires by pattern.
    ``wires_only`` writes the pins and serial lines in the form that sigrok reads instead, and no
    save file. The files appear, whole, on :meth:`close`.
    """

    def __init__(
        self,
        device: SimulatedDevice,
        file: str | os.PathLike[str],
        *,
        signals: Iterable[str] = (),
        clock: bool = False,
        wires_only: bool = False,
    ) -> None:
        self.file = Path(file)
        if self.file.suffix.lower() == ".gtkw":
            raise DesignError(f"{file}: name the waveform .vcd; the .gtkw is written beside it")
        simulation = device.simulation
        self._device = device
        self._with_clock = clock
        self._extras = [path for pattern in signals for path in _matching(device, pattern)]
        if wires_only:
            self._paths = _pins(device) + self._extras
            resolution_ns = _coarsest_ns(device, every_cycle=clock or bool(self._extras))
        else:
            self._paths = recorded_wires(simulation, device.geometry) + self._extras
            resolution_ns = 1
        self.save_file = None if wires_only else save_file_of(self.file)
        with ExitStack() as drafts:
            super().__init__(
                simulation,
                drafts.enter_context(drafting(self.file)),
                self._paths,
                top="tribit",
                clock=clock,
                wires_only=wires_only,
                resolution_ns=resolution_ns,
            )
            self._drafts = drafts.pop_all()
        self._moves: list[Move] = []
        self._marks = {pin: simulation.get(pin) for pin in ("cells_x", "cells_o")}
        self._last_key_seat = ""
        self._last_key_cell = 0
        if not wires_only:
            self._label = self._add_label("move")
            simulation.watch(self._marks, self._marks_changed)
            simulation.watch(simulation.paths("keys_?"), self._key_moved)

    def close(self) -> None:
        """Finish the VCD file, and write the save file."""
        self._simulation.unwatch(self._marks_changed)
        self._simulation.unwatch(self._key_moved)
        with self._drafts:
            super().close()
        if self.save_file:
            recorded = {"move", *self._paths}
            if self._with_clock:
                recorded.add("clk")
            story = story_text(
                self.save_file, self.file, self._device, recorded, self._extras, self._moves
            )
            content = story.encode("utf-8", "surrogateescape")  # as the files' names are spelled
            write_files(self.save_file.parent, {self.save_file.name: content})

    def _key_moved(self, cycle: int, pin: str, keys: int) -> None:
        self._last_key_seat = pin.removeprefix("keys_")
        if keys:
            self._last_key_cell = keys.bit_length()

    def _marks_changed(self, cycle: int, pin: str, marks: int) -> None:
        added = marks & ~self._marks[pin]
        self._marks[pin] = marks
        if not added:
            self._label(cycle, "-")
            return
        seat = pin.removeprefix("cells_")
        cell = added.bit_length()
        by_key = seat == self._last_key_seat and cell == self._last_key_cell
        move = Move(self._time(cycle), seat, cell, by_key)
        self._label(cycle, move.name)
        if len(self._moves) < MAX_MARKERS:
            self._moves.append(move)


def save_file_of(vcd: Path) -> Path | None:
    """Where GTKWave's save file goes. There is no place beside a device or a pipe."""
    return None if is_stream(vcd) else vcd.parent / f"{vcd.stem}.gtkw"


def _paths_of(simulation: Simulation, patterns: Iterable[str]) -> list[str]:
    return [path for pattern in patterns for path in simulation.paths(pattern)]


def _matching(device: SimulatedDevice, pattern: str) -> list[str]:
    """A pattern may leave out the start of a path, and may name a whole block."""
    pattern = pattern.strip().replace("/", ".").removeprefix("tribit.")
    for spelling in pattern, pattern.lower():
        forms = spelling, f"*.{spelling}", f"{spelling}.*", f"*.{spelling}.*"
        if found := _paths_of(device.simulation, forms):
            return list(dict.fromkeys(found))
    raise DesignError(f"no signal matches {pattern!r}; try a block's name, or '*' for all")


def _pins(device: SimulatedDevice) -> list[str]:
    lines = _paths_of(device.simulation, SERIAL_LINES)
    return [*lines, *device.simulation._design.top.ports]


def recorded_wires(simulation: Simulation, geometry: Geometry) -> list[str]:
    """The paths that a waveform holds by default: every block's ports and states, and a few
    more."""
    paths = []
    for block in simulation._design.top.walk():
        for name, wire in block.wires.items():
            if name in block.ports or wire.states:
                paths.append(".".join((*block.path, name)))
    paths += _paths_of(simulation, ("rst", *INNER_WIRES))
    if geometry.cells <= MAX_KEYS:
        return paths
    omitted = set(_paths_of(simulation, LARGE_FIELD_OMITS))
    return [path for path in paths if path not in omitted]


def _coarsest_ns(device: SimulatedDevice, every_cycle: bool) -> int:
    """The coarsest timescale that shows each serial bit, or each edge of the clock.

    sigrok makes a sample for every tick of the timescale, so the fewer the better.
    """
    timing = device.timing
    ticks_a_second = 2 * timing.clock_hz if every_cycle else SAMPLES_A_BIT * timing.baud
    power = math.floor(math.log10(1e9 / ticks_a_second))
    return 10 ** min(MAX_TIMESCALE_POWER, max(0, power))
