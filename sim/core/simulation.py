"""One running design, addressed by wire paths and timed in cycles or nanoseconds."""

import difflib
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from operator import itemgetter
from typing import Any

from ...netlist.design import Wire
from ...netlist.errors import DesignError
from ...netlist.from_amaranth import Design, read
from ...netlist.graph import mask
from .backend import Backend, Change, SavedState, sign_bit

Listener = Callable[[int, str, int], object]
"""Called with a cycle, a wire's path, and the value that it has from that cycle on."""

_Subscription = tuple[str, Listener, int]
"""A wire's path, a listener to it, and its sign bit. A plain tuple is the quickest to unpack."""

MAX_CYCLE = 2**62
NS_A_SECOND = 1_000_000_000
TIME_MARGIN = 1e-15
"""As a share of a time: enough to keep a cycle's start in that cycle, however it was rounded."""
CYCLE_MARGIN = 1e-6
"""In cycles: enough to keep a rounding error from adding a whole cycle to a run."""

_cycle_of = itemgetter(0)


@dataclass(frozen=True)
class Snapshot:
    """A moment of a simulation, to go back to. It lasts only as long as the process."""

    _state: SavedState
    _stimuli: tuple[Change, ...]


class Simulation:
    """Simulates any Amaranth design that has at most one clock domain.

    ``backend`` is ``"jit"``, which compiles the design, or ``"amaranth"``, the reference. Both
    give every wire the same value in every cycle. ``debug=True`` allows :meth:`force`.

    A wire's path is its name after those of the submodules above it: ``controller.turn.turn_o``.
    Any wire that the design does not drive is an input, ``rst`` among them.
    """

    def __init__(
        self, design: Any, *, clock_hz: int = 1_000_000, backend: str = "jit", debug: bool = False
    ) -> None:
        if not clock_hz > 0:
            raise ValueError(f"the clock must be above 0 Hz, not {clock_hz}")
        self.clock_hz = clock_hz
        self._design = design if isinstance(design, Design) else read(design)
        self._backend = _make_backend(backend, self._design, debug)
        self._wires = self._design.top.paths()
        self._numbers = {wire: number for number, wire in enumerate(self._design.signals)}
        self._stimuli: list[Change] = []
        self._stimuli_are_sorted = True
        self._listeners: dict[int, list[_Subscription]] = {}

    @property
    def cycle(self) -> int:
        """How many clock edges there have been."""
        return self._backend.cycle

    @property
    def time_ns(self) -> float:
        """When the present cycle starts."""
        return self.time_of(self.cycle)

    def time_of(self, cycle: int) -> float:
        """When a cycle starts, in nanoseconds."""
        return cycle * NS_A_SECOND / self.clock_hz

    def cycle_at(self, time_ns: float) -> int:
        """The cycle during which a moment falls."""
        cycles = time_ns * self.clock_hz / NS_A_SECOND
        return math.floor(cycles * (1 + TIME_MARGIN))

    def paths(self, pattern: str = "*") -> list[str]:
        """The wires whose paths match a pattern, in which ``*`` and ``?`` are wildcards."""
        return [path for path in self._wires if fnmatchcase(path, pattern)]

    def width(self, path: str) -> int:
        """How many bits a wire has."""
        return self._wire(path).width

    def get(self, path: str) -> int:
        """A wire's value in the present cycle; negative if it is signed and its top bit set."""
        wire = self._wire(path)
        if self._stimuli:
            self.tick(0)  # applies those that are due in this cycle
        sign = sign_bit(wire.width, wire.signed)
        return (self._backend.get(self._number(path)) ^ sign) - sign

    def state(self, path: str) -> str:
        """The name of an FSM's state or of an enumeration's member, else the number as text."""
        wire = self._wire(path)
        value = self.get(path)
        return wire.states.get(value & mask(wire.width), str(value))

    def set(self, path: str, value: int) -> None:
        """Change an input in the present cycle."""
        self.schedule(path, [(self.cycle, value)])

    def schedule(self, path: str, changes: Iterable[tuple[int, int]]) -> None:
        """Change an input in cycles to come, given as pairs of cycle and value."""
        bits = mask(self.width(path))
        wire = self._number(path)
        now = self.cycle
        if not self._backend.is_input(wire):
            raise DesignError(f"{path} is driven by the design, so it cannot be set")
        stimuli = [(cycle, wire, value & bits) for cycle, value in changes]
        if stimuli and min(map(_cycle_of, stimuli)) < now:
            raise ValueError(f"{path} cannot be changed before the present cycle, {now}")
        self._stimuli += stimuli
        self._stimuli_are_sorted = False

    def watch(self, paths: str | Iterable[str], listener: Listener) -> None:
        """Call ``listener(cycle, path, value)`` for every change of these wires, in order.

        Changes are passed on in batches, so a listener must not use the simulation. On ``jit``
        the next run compiles again, and a counter that is watched is no longer jumped over.
        """
        if isinstance(paths, str):
            paths = [paths]
        for path in paths:
            wire = self._wire(path)
            subscription = (path, listener, sign_bit(wire.width, wire.signed))
            self._ensure_watched(path).append(subscription)

    def unwatch(self, listener: Listener) -> None:
        """Stop calling a listener, for all the wires that it watches."""
        for subscriptions in self._listeners.values():
            subscriptions[:] = [
                (path, other, sign) for path, other, sign in subscriptions if other != listener
            ]

    def tick(self, cycles: int = 1, *, until: str | None = None) -> None:
        """Run for some clock cycles, or only until the wire ``until`` changes."""
        end = self.cycle + cycles
        if cycles < 0 or end > MAX_CYCLE:
            raise ValueError(f"cannot run for {cycles} cycles")
        until_wire = None
        if until:
            self._ensure_watched(until)
            until_wire = self._number(until)
        if not self._stimuli_are_sorted:
            self._stimuli.sort(key=_cycle_of)
            self._stimuli_are_sorted = True

        due = self._stimuli[: bisect_right(self._stimuli, end, key=_cycle_of)]
        listeners = self._listeners
        try:
            for changes in self._backend.run(end, due, until_wire):
                for cycle, wire, value in changes:
                    for path, listener, sign in listeners[wire]:
                        listener(cycle, path, (value ^ sign) - sign if sign else value)
        finally:
            applied = bisect_right(due, self.cycle, key=_cycle_of)
            del self._stimuli[:applied]

    def run(self, nanoseconds: float, *, until: str | None = None) -> None:
        """As :meth:`tick`, for a time rounded up to whole cycles."""
        cycles = nanoseconds * self.clock_hz / NS_A_SECOND
        self.tick(math.ceil(cycles - CYCLE_MARGIN), until=until)

    def force(self, path: str, value: int, *, bits: int = -1) -> None:
        """Hold any wire at a value, whatever drives it. ``bits`` is a mask of those to hold."""
        self._backend.force(self._number(path), value, bits & mask(self.width(path)))

    def release(self, path: str, *, bits: int = -1) -> None:
        """Undo :meth:`force`. ``bits`` is a mask of those to let go."""
        self._backend.force(self._number(path), None, bits & mask(self.width(path)))

    def snapshot(self) -> Snapshot:
        """The design's state, the cycle and the scheduled inputs."""
        return Snapshot(self._backend.save(), tuple(self._stimuli))

    def restore(self, snapshot: Snapshot) -> None:
        """Go to the moment of a snapshot, which must be of the same design. Listeners stay."""
        self._backend.restore(snapshot._state)
        self._stimuli = list(snapshot._stimuli)
        self._stimuli_are_sorted = False

    def _wire(self, path: str) -> Wire:
        if path not in self._wires:
            near = difflib.get_close_matches(path, self._wires, n=3)
            hint = f"; did you mean {' or '.join(near)}?" if near else ""
            raise DesignError(f"the design has no wire {path!r}{hint}")
        return self._wires[path]

    def _number(self, path: str) -> int:
        """What the back end calls a wire."""
        return self._numbers[self._wire(path)]

    def _ensure_watched(self, path: str) -> list[_Subscription]:
        """Have the back end report a wire's changes, and give the list of those who are told."""
        wire = self._number(path)
        if wire not in self._listeners:
            self._listeners[wire] = []
            self._backend.watch(wire)
        return self._listeners[wire]


def _make_backend(name: str, design: Design, debug: bool) -> Backend:
    # Each is slow to import, and a run needs only one.
    match name.lower():
        case "jit":
            from .jit.build import build_of
            from .jit.machine import Machine

            return Machine(build_of(design, debug))
        case "amaranth":
            from .reference import AmaranthBackend

            return AmaranthBackend(design)
    raise ValueError(f"unknown back end {name!r}: choose jit or amaranth")
