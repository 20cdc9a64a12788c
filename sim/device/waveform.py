"""The device's waveform: which wires it holds, and where its moves are."""

import math
import os
from collections.abc import Iterable
from pathlib import Path

from ...engine.geometry import Geometry
from ...hdl.limits import MAX_KEYS
from ...netlist.errors import DesignError
from ..core.simulation import Simulation
from ..core.trace import Trace
from .simulated import SimulatedDevice
from .story import MARKERS, Move, write_story

INNER_WIRES = ("controller.over", "controller.accepted", "controller.win_logic.lines_?")
LARGE_FIELD_OMITS = ("*.bi_trigger_*", "*.decoder_*.x*", "host_link.*.*")
SERIAL_LINES = ("host_rx", "host_tx", "controller.line_?")


class Waveform(Trace):
    """Records the device to a VCD file, with a GTKWave save file beside it.

    By default it holds every block's ports and states. ``signals`` adds wires by pattern.
    ``wires_only`` writes the pins and serial lines in the form that sigrok reads instead, and no
    save file.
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
        self._device, self._with_clock = device, clock
        self._extras = [path for pattern in signals for path in _matching(device, pattern)]
        self._paths = [
            *(_pins(device) if wires_only else recorded_wires(device.simulation, device.geometry)),
            *self._extras,
        ]
        super().__init__(
            device.simulation,
            self.file,
            self._paths,
            top="tribit",
            clock=clock,
            wires_only=wires_only,
            resolution_ns=_coarsest(device, clock or bool(self._extras)) if wires_only else 1,
        )
        self.save_file = None if wires_only else self.file.with_suffix(".gtkw")
        self._moves: list[Move] = []
        self._marks = {pin: device.simulation.get(pin) for pin in ("cells_x", "cells_o")}
        self._last_key = "", 0
        if not wires_only:
            self._label = self._add_label("move")
            device.simulation.watch(self._marks, self._marks_changed)
            device.simulation.watch(device.simulation.paths("keys_?"), self._key_moved)

    def close(self) -> None:
        self._simulation.unwatch(self._marks_changed)
        self._simulation.unwatch(self._key_moved)
        super().close()
        if self.save_file:
            rows = {*["clk"] * self._with_clock, "move", *self._paths}
            write_story(self.save_file, self.file, self._device, rows, self._extras, self._moves)

    def _key_moved(self, cycle: int, pin: str, keys: int) -> None:
        self._last_key = pin[-1], keys.bit_length() or self._last_key[1]

    def _marks_changed(self, cycle: int, pin: str, marks: int) -> None:
        added, self._marks[pin] = marks & ~self._marks[pin], marks
        if not added:
            self._label(cycle, "-")
            return
        mark = pin[-1], added.bit_length()
        move = Move(self._time(cycle), *mark, by_key=mark == self._last_key)
        self._label(cycle, move.name)
        if len(self._moves) < MARKERS:
            self._moves.append(move)


def _matching(device: SimulatedDevice, pattern: str) -> list[str]:
    """A pattern may leave out the start of a path, and may name a whole block."""
    pattern = pattern.strip().replace("/", ".").removeprefix("tribit.")
    simulation = device.simulation
    for spelling in pattern, pattern.lower():
        forms = spelling, f"*.{spelling}", f"{spelling}.*", f"*.{spelling}.*"
        if found := [path for form in forms for path in simulation.paths(form)]:
            return list(dict.fromkeys(found))
    raise DesignError(f"no signal matches {pattern!r}; try a block's name, or '*' for all")


def _pins(device: SimulatedDevice) -> list[str]:
    lines = [path for pattern in SERIAL_LINES for path in device.simulation.paths(pattern)]
    return [*lines, *device.simulation._design.top.ports]


def recorded_wires(simulation: Simulation, geometry: Geometry) -> list[str]:
    paths = [
        ".".join((*block.path, name))
        for block in simulation._design.top.walk()
        for name, wire in block.wires.items()
        if name in block.ports or wire.states
    ]
    paths += (path for pattern in ("rst", *INNER_WIRES) for path in simulation.paths(pattern))
    large = geometry.cells > MAX_KEYS
    omits = LARGE_FIELD_OMITS if large else ()
    omitted = {path for pattern in omits for path in simulation.paths(pattern)}
    return [path for path in paths if path not in omitted]


def _coarsest(device: SimulatedDevice, every_cycle: bool) -> int:
    """sigrok makes a sample for every tick of the timescale, so the fewer the better."""
    timing = device.timing
    shortest_ns = 1e9 / (2 * timing.clock_hz if every_cycle else 8 * timing.baud)
    return 10 ** min(8, max(0, math.floor(math.log10(shortest_ns))))
