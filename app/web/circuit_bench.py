"""The simulated device on a timeline, with a cursor that runs along it at a chosen speed."""

import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ...engine import Client, DeviceError, Geometry, InputError, Player, Position
from ...engine.protocol import check_cell, encode, require_progress
from ...engine.rules import SEATS, Move
from ...explain.live import LiveBlock, spelled
from ...sim import Keys, Simulation
from ...sim.core.timeline import Timeline, changes_since, index_at, value_at
from ...sim.device.simulated import BOUNCE, HOLD
from ...sim.device.waveform import recorded_wires
from ...sim.models.uart import frames_in
from . import signals
from .host_line import HostLine
from .setup import BUILDING

if TYPE_CHECKING:
    from .setup import Setup

FRAME_SECONDS, MAX_SHOWN, MAX_ADDED, MAX_HOLDS, MAX_AHEAD = 1 / 60, 24, 40, 32, 40
STORY = (
    *("keys_x", "controller.line_x", "host_rx"),
    *("controller.arbiter.bus_x", "controller.arbiter.bus_o", "controller.accepted"),
    *("cells_x", "cells_o", "turn_o", "host_tx"),
)
CONSOLE_O = "keys_o", "controller.line_o"
"""Added to the waveform when that console is first used."""
SERIAL = (
    "host_rx",
    "host_tx",
    "controller.line_x",
    "controller.line_o",
    "console_x.tx",
    "console_o.tx",
)


class CircuitBench:
    kind = "circuit"

    def __init__(self, setup: "Setup", geometry: Geometry, chip: bool) -> None:
        self._setup, self.geometry, self.timing = setup, geometry, setup.timing
        with BUILDING:
            self._design = setup.design(geometry, chip)
            self._simulation = simulation = Simulation(
                self._design, clock_hz=self.timing.clock_hz, debug=True
            )
            paths = recorded_wires(simulation, geometry)
            self.timeline = Timeline(
                simulation, paths, 10 * self.timing.divisor, 2000 + 4 * geometry.cells
            )
        self._recorded, self.pins = len(self.timeline.traces), self._design.top.ports
        self.line = HostLine(self.timeline, self.timing.baud)
        self._client, self._rewritten = None, False
        with suppress(DeviceError):  # a faulty block is worth looking into, even with no host
            self._client = Client(self.line, geometry)
        self.cursor, self.bounce = float(self.timeline.end), BOUNCE
        self.speed, self.playing, self._clock = 1.0, True, 0.0
        self._planted = {}
        if fault := setup.fault:
            path, _, bit = fault.wire.rstrip("]").partition("[")
            self._planted = {(path, int(bit or 0)): fault.level}
            self.hold("", 0, None)
        self.timeline.forget_before(self.timeline.end)
        self.cursor = self.origin = self.focus = self.timeline.end
        self.shown = [path for path in STORY if path in self.timeline.traces]
        self._unused = [path for path in CONSOLE_O if path in self.timeline.traces]
        self.block: LiveBlock | None = None
        self._sent: dict[str, Any] = {}

    @property
    def cycle(self) -> int:
        return max(self.timeline.start, min(int(self.cursor), self.timeline.end))

    @property
    def position(self) -> Position:
        self.timeline.go_to(self.cycle)
        return signals.position_of(signals.read_panel(self.timeline, self.geometry), self.geometry)

    @property
    def waiting(self) -> float | None:
        moving = self.cursor < self.timeline.end or not self.timeline.at_rest
        return FRAME_SECONDS if self.playing and moving else None

    @property
    def ready(self) -> bool:
        """For a program to move."""
        return self.playing and self.waiting is None and not self.position.over

    def poll(self) -> bool:
        """Moves the cursor on by the time that has passed."""
        if self.waiting is None:
            return False
        if self.cursor >= self.timeline.end:
            self.timeline.extend()
        before, self._clock = self._clock, time.monotonic()
        self.cursor = min(
            self.timeline.end,
            self.cursor + (self._clock - before) * self.speed * self.timing.clock_hz,
        )
        return True

    def run(self, playing: bool, speed: float) -> None:
        self.playing, self.speed, self._clock = playing, speed, time.monotonic()

    def seek(self, cycle: float) -> None:
        self.playing, self.cursor = False, max(self.timeline.start, min(cycle, self.timeline.end))

    def step_move(self, direction: int) -> None:
        """To just after the next change of the field, or the one before."""
        traces, now = self.timeline.traces, self.cycle
        cycles = [
            self.timeline.start,
            *sorted(c for pin in ("cells_x", "cells_o") for c, _ in traces[pin][1:]),
        ]
        if direction > 0:
            self.seek(next((cycle for cycle in cycles if cycle > now), self.timeline.end))
        else:
            self.seek([cycles[0], *(cycle for cycle in cycles if cycle <= now)][-2])

    def _now(self) -> int:
        """For something done by hand, which replaces whatever was to be done later."""
        if (
            sum(
                action.end > self.cycle
                for action in self.timeline.actions
                if action.start <= self.cycle
            )
            >= MAX_AHEAD
        ):
            raise InputError("too much is under way: let time run first")
        if any(action.start > self.cycle for action in self.timeline.actions):
            self._rewritten = True
        self.line.heard_until = min(self.line.heard_until, self.cycle)
        self.cursor, self.focus, self._clock = self.cycle, self.cycle, time.monotonic()
        return self.cycle

    def _press(self, pin: str, key: int) -> None:
        if pin == "keys_o" and self._unused:
            added = [path for path in self._unused if path not in self.shown]
            self.shown, self._unused = [*self.shown[:2], *added, *self.shown[2:]], []
        now, debounce = self._now(), self.timing.debounce_cycles
        action: Any = self.timeline.plan(now, pin)
        unit_ns, bounce_ns = (
            self._simulation.time_of(cycles) for cycles in (debounce + 4, debounce)
        )
        up = Keys(action, pin, bounce_ns=self.bounce * bounce_ns, seed=None).press(
            key, hold_ns=HOLD * unit_ns
        )
        action.schedule(
            pin, [(self._simulation.cycle_at(up + unit_ns), 0)]
        )  # the pin is busy until then
        self.timeline.commit(now, action)

    def play(self, move: Move, seat: str | None = None) -> None:
        """By a key if there is one, on the console whose turn it is unless one is named."""
        cell = check_cell(move)
        seat = seat or SEATS[value_at(self.timeline.traces["turn_o"], self.cycle)]
        if f"keys_{seat.lower()}" in self.pins and 1 <= cell <= self.geometry.cells:
            self._press(f"keys_{seat.lower()}", cell)
        else:
            self.send(encode(f"{seat}{cell}"))

    def new_game(self) -> None:
        self._press("key_new", 1)

    def send(self, text: bytes) -> None:
        self.line.write_at(self._now(), text)

    def let_play(self, occupant: Player | str) -> None:
        """A program knows the game only from the reports on the serial line."""
        seat, self._clock = self.position.to_move, time.monotonic()
        if not isinstance(occupant, Player):
            self._pulse(f"auto_{seat.lower()}")
            return
        try:
            client = self._client = self._client or Client(self.line, self.geometry)
            while client.wait(0):
                pass
            if self._rewritten or client.position.to_move != seat:
                client.refresh()
            self._rewritten, position = False, client.position
            move = occupant.choose(position).move
            require_progress(position, move, client.move(move))
        finally:
            self._clock = time.monotonic()

    def _pulse(self, pin: str) -> None:
        """Gives the chip its seat for as long as one choice takes."""
        now, geometry = self.timeline.end, self.geometry
        action = self.timeline.plan(now, pin)
        action.schedule(
            pin, [(action.start, 1), (action.start + 20 + sum(map(len, geometry.lines)), 0)]
        )
        self.timeline.commit(now, action)
        if all(self.timeline.traces[cells][-1][0] <= now for cells in ("cells_x", "cells_o")):
            raise DeviceError("the on-chip player did not move")

    def hold(self, path: str, bit: int, level: int | None) -> None:
        """With no level it is let go, and with no path all are."""
        if path and not 0 <= bit < self._simulation.width(path):
            raise InputError(f"{path} has no bit {bit}")
        now = self._now()
        holds = {
            at: held
            for at, held in self.timeline.holds_at(now + 1).items()
            if path and at != (path, bit)
        }
        if len(holds) >= MAX_HOLDS:
            raise InputError(f"up to {MAX_HOLDS} wires can be held")
        action = self.timeline.plan(now)
        action.holds = self._planted | holds | ({} if level is None else {(path, bit): level})
        self.timeline.commit(now, action)
        self.cursor = action.start

    def spoil(self, skew: float, errors: float, glitches: float, bounce: float) -> None:
        glitch_ns = self._simulation.time_of(1)
        self.line.noise = replace(
            self.line.noise, skew=skew, bit_errors=errors, glitches=glitches, glitch_ns=glitch_ns
        )
        self.bounce = bounce

    def show(self, path: str, wanted: bool) -> None:
        self._simulation.width(path)
        if wanted and path not in self.shown:
            if len(self.shown) >= MAX_SHOWN or (
                path not in self.timeline.traces
                and len(self.timeline.traces) >= self._recorded + MAX_ADDED
            ):
                raise InputError(
                    f"the waveform shows up to {MAX_SHOWN} wires, and records "
                    f"{MAX_ADDED} besides the ports"
                )
            with BUILDING:
                self.timeline.record([path])
            self.shown.append(path)
        elif not wanted and path in self.shown:
            self.shown.remove(path)

    def select(self, path: str) -> None:
        with BUILDING:
            self.block = LiveBlock(self._design, path)

    def resend(self) -> None:
        """For a page that knows nothing yet."""
        self._sent = {}

    def frame(self) -> dict[str, Any]:
        """The present moment; and of the rest, what the page does not have already."""
        timeline, noise = self.timeline, self.line.noise
        if not self.block:
            self.select("")
        assert self.block
        timeline.go_to(self.cycle)
        holds = [
            [*at, level]
            for at, level in timeline.holds_at(self.cycle).items()
            if self._planted.get(at) != level
        ]
        frame = {
            "panel": signals.read_panel(timeline, self.geometry) | {"last": self._last_cell()},
            "time": {
                "cycle": self.cycle,
                "origin": self.origin,
                "start": timeline.start,
                "end": timeline.end,
                "focus": self.focus,
                "playing": self.playing,
                "speed": self.speed,
            },
            "live": self.block.now(timeline.get),
            "faults": {
                "holds": holds,
                "skew": noise.skew,
                "errors": noise.bit_errors,
                "glitches": noise.glitches,
                "bounce": self.bounce,
            },
        }
        if self._sent.get("block") is not self.block:
            frame["block"] = described = self.block.describe()
            described["sources"] = self._setup.sources.get(described["name"], described["sources"])
        if self._sent.get("shown") != self.shown:
            frame |= self._history(timeline.start)
        elif self._sent.get("revision") != timeline.revision:
            rests = [
                action.start
                for action in timeline.actions
                if action.start <= timeline.changed_from <= action.end
            ]
            frame |= self._history(
                timeline.start
                if rests or timeline.changed_from < self._sent["end"]
                else timeline.changed_from
            )
        timeline.changed_from = timeline.end
        self._sent = {
            "block": self.block,
            "shown": [*self.shown],
            "revision": timeline.revision,
            "end": timeline.end if timeline.at_rest else 2**62,
        }
        return frame

    def _last_cell(self) -> int:
        """The one that was marked last, or 0."""
        latest = 0, 0
        for trace in self.timeline.traces["cells_x"], self.timeline.traces["cells_o"]:
            if at := index_at(trace, self.cycle):
                (_, before), (cycle, marks) = trace[at - 1], trace[at]
                latest = max(latest, (cycle, (marks & ~before).bit_length()))
        return latest[1]

    def _history(self, since: int) -> dict[str, Any]:
        """``since`` is a moment of rest, so no byte is cut in two."""
        timeline, waves, lines = self.timeline, [], []
        frames = {
            path: [
                (f.start, round(f.end), f.byte)
                for f in frames_in(
                    changes_since(timeline.traces[path], since),
                    self.line.bit if path == "host_tx" else self.timing.divisor,
                    timeline.end,
                )
            ]
            for path in SERIAL
            if path in timeline.traces and (path in self.shown or path.startswith("host"))
        }
        for path in self.shown:
            trace, wire = timeline.traces[path], self._simulation._wire(path)
            changes = trace[bisect_left(trace, since, key=itemgetter(0)) :]
            is_number = path.endswith(("bus_x", "bus_o", "number", "timer"))
            waves.append(
                {
                    "path": path,
                    "bit": wire.width == 1 and not wire.states,
                    "changes": [
                        (c, str(v) if is_number else spelled(v, wire.width, wire.states))
                        for c, v in changes
                    ],
                    "frames": [
                        (a, b, signals.label(byte, "host" in path)) for a, b, byte in frames[path]
                    ]
                    if path in frames
                    else None,
                }
            )
        for way in "host_rx", "host_tx":
            lines += signals.text_lines(way, frames[way], 3 * self.timing.divisor)
        return {
            "waves": {"from": since, "items": waves},
            "lines": {"from": since, "items": sorted(lines)},
        }
