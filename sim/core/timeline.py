"""A simulation's past, which can be gone back into, and changed from there on.

Only what was done to the inputs is needed to get any cycle again, from the snapshot before it. Time
in which nothing would happen is not simulated: the timeline ends where the design comes to rest.
One that does not rest, as when a toggle is held on, is stopped once it repeats itself or has run
for long enough. Time alone therefore never pushes the past out.

To press a key in cycle 500, wherever the timeline ends::

    action = timeline.plan(500, "keys")    # forgets what was done after cycle 500
    Keys(action, "keys").press(5)          # the model schedules its changes on the action
    timeline.commit(500, action)           # runs from cycle 500 until the design rests
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from pathlib import Path

from ...netlist.graph import mask
from .simulation import Simulation, Snapshot
from .trace import Trace

# Past either of these limits, the oldest part of the timeline is forgotten.
MAX_ACTIONS = 500
MAX_CHANGES = 400_000
MIN_STRETCHES = 4
"""So many of the latest are kept in any case. A stretch is what one action or extension adds."""
MAX_CHANGES_A_STRETCH = 30_000
"""Of one wire. For the rest of the stretch, its trace has ``TOO_BUSY``."""
TOO_BUSY = -1
"""In a trace, in place of changes that were too many to keep."""
LOOKS_A_DOUBLING = 16
"""A run of more strides than this is looked at less often, and passes its rest by this fraction."""
PAUSES_A_STRIDE = 5
"""Two actions on one pin are kept apart by a pause, of which so many make a stride."""

Changes = list[tuple[int, int]]
"""Cycles in rising order, each with the bits that a wire has from then on."""
Holds = dict[tuple[str, int], int]
"""For a wire's path and one of its bits, the level at which that bit is held."""

_cycle_of = itemgetter(0)


@dataclass
class Action:
    """Something done from outside. It stands in for the simulation while a model plans it."""

    simulation: Simulation
    start: int
    changes: dict[str, Changes] = field(default_factory=dict)
    """What it does to each input."""
    holds: Holds | None = None
    """All the holds that are in force from its start, if it changes them."""

    def __post_init__(self) -> None:
        self.end = self.start
        """The cycle of its last change."""

    @property
    def time_ns(self) -> float:
        """The action's start, which a model takes for the present."""
        return self.simulation.time_of(self.start)

    def __getattr__(self, name: str) -> object:
        return getattr(self.simulation, name)

    def get(self, path: str) -> int:
        """Always 1: only a serial line asks, and it is idle by the time its next action starts."""
        return 1

    def schedule(self, path: str, changes: Iterable[tuple[int, int]]) -> None:
        """Keep an input's changes as part of the action. The simulation is not touched."""
        kept = self.changes.setdefault(path, [])
        for cycle, value in changes:
            kept.append((cycle, value))
            self.end = max(self.end, cycle)


@dataclass(frozen=True)
class _Checkpoint:
    cycle: int
    snapshot: Snapshot
    at_rest: bool


class Timeline:
    """The cycles from ``start`` to ``end``, with the changes of the wires that are recorded.

    The wires at ``paths`` are compiled in from the start, so they are quick to read and to record.
    ``stride`` is how often to look whether the design is at rest, and ``patience`` how long to wait
    for that, both in cycles.
    """

    def __init__(
        self, simulation: Simulation, paths: Iterable[str], stride: int, patience: int
    ) -> None:
        self.simulation = simulation
        self.stride = stride
        self._patience = patience
        self.paths = list(paths)
        for path in self.paths:
            simulation._ensure_watched(path)

        self.actions: list[Action] = []
        """In order of their starts."""
        self.traces: dict[str, Changes] = {}
        """The changes of each recorded wire."""
        self.end = simulation.cycle
        self.at_rest = True
        """Whether nothing would change after ``end``."""
        self.revision = 0
        """Goes up whenever more of the future has been worked out."""
        self.changed_from = 0
        """The first cycle whose traces have changed since the caller last set this."""

        self._checkpoints = [_Checkpoint(simulation.cycle, simulation.snapshot(), at_rest=True)]
        self._first_holds: Holds = {}
        self._stuck: Holds = {}
        self._room: dict[str, int] = {}  # how many more changes the present run may add to a trace

    @property
    def start(self) -> int:
        """The first cycle that has not been forgotten."""
        return self._checkpoints[0].cycle

    def record(self, paths: Iterable[str]) -> None:
        """Add wires to ``traces``, with their whole past."""
        new_paths = [path for path in dict.fromkeys(paths) if path not in self.traces]
        if not new_paths:
            return
        self.go_to(self.start)
        self.traces |= {path: [(self.start, self._bits_of(path))] for path in new_paths}
        self.simulation.watch(new_paths, self._note_change)
        for checkpoint in self._checkpoints[1:]:
            with self._recording(new_paths):
                self._run_to(checkpoint.cycle)

    def stick(self, stuck: Holds) -> None:
        """Hold bits for good, and start the timeline afresh once the design has settled.

        They are part of the design from then on: ``holds_at`` does not give them, and a hold of
        the same bit covers one only until it is released.
        """
        action = self.plan(self.end)
        action.holds = stuck
        self.commit(self.end, action)
        self.forget_before(self.end)
        self._stuck |= stuck
        self._first_holds = {}

    def rest_before(self, cycle: int) -> int:
        """The latest cycle, up to this one, at which the timeline ended at rest; or ``start``."""
        rests = [each.cycle for each in self._checkpoints if each.at_rest and each.cycle <= cycle]
        return max(rests, default=self.start)

    def holds_at(self, cycle: int) -> Holds:
        """A copy of the holds that are in force in a cycle."""
        holds = self._first_holds
        for action in self.actions:
            if action.holds is not None and action.start <= cycle:
                holds = action.holds
        return dict(holds)

    def go_to(self, cycle: int) -> None:
        """Bring the simulation to a cycle, so that it gives any wire's value there."""
        index = bisect_right(self._checkpoints, cycle, key=attrgetter("cycle")) - 1
        checkpoint = self._checkpoints[index]
        if not checkpoint.cycle <= self.simulation.cycle <= cycle:
            self.simulation.restore(checkpoint.snapshot)
        self._run_to(cycle)

    def get(self, path: str) -> int:
        """A wire's value in the cycle last gone to."""
        return self.simulation.get(path)

    def plan(self, cycle: int, pin: str = "") -> Action:
        """Forget the actions that start after ``cycle``, and give an empty one to fill in.

        It starts in the next cycle, or later if it must wait for ``pin`` to be free.
        """
        self.actions = [action for action in self.actions if action.start <= cycle]
        self._checkpoints = [each for each in self._checkpoints if each.cycle <= cycle]
        pause = self.stride // PAUSES_A_STRIDE
        start = cycle + 1
        for action in self.actions:
            if pin in action.changes:
                start = max(start, action.end + pause)
        return Action(self.simulation, start)

    def commit(self, cycle: int, action: Action) -> None:
        """Add an action, and work out the future again from the cycle at which it was planned."""
        self.go_to(cycle)
        self.actions = sorted([*self.actions, action], key=attrgetter("start"))
        for trace in self.traces.values():
            del trace[bisect_right(trace, cycle, key=_cycle_of) :]
        last_change = max(each.end for each in self.actions)
        self._work_out_future(since=cycle, min_end=last_change + 1)

    def extend(self) -> None:
        """Move ``end`` further on, for a design that has not come to rest."""
        self.go_to(self.end)
        self._work_out_future(since=self.end, min_end=self.end)

    def forget_before(self, cycle: int) -> None:
        """Move ``start`` on to a cycle, which must be one at which the timeline once ended."""
        self._first_holds = self.holds_at(cycle)
        self._checkpoints = [each for each in self._checkpoints if each.cycle >= cycle]
        self.actions = [action for action in self.actions if action.end >= cycle]
        for trace in self.traces.values():
            index = index_at(trace, cycle)
            _, value = trace[index]
            trace[: index + 1] = [(cycle, value)]

    def write_vcd(self, file: Path, top: str, origin: int = 0) -> None:
        """Write the wires at ``paths`` and the recorded ones, from ``start`` to ``end``.

        They go under the scope ``top``, and times count from the cycle ``origin``.
        """
        self.go_to(self.start)
        with Trace(self.simulation, file, [*self.paths, *self.traces], top=top, origin=origin):
            self._run_to(self.end)

    def _work_out_future(self, since: int, min_end: int) -> None:
        with self._recording(self.traces):
            self._run_to(max(min_end, since))
            self.at_rest = self._run_until_at_rest()
        self.end = self.simulation.cycle
        self.revision += 1
        self.changed_from = min(self.changed_from, since)
        self._checkpoints.append(_Checkpoint(self.end, self.simulation.snapshot(), self.at_rest))
        while len(self._checkpoints) - 1 > MIN_STRETCHES and self._is_too_long():
            self.forget_before(self._checkpoints[1].cycle)

    def _run_until_at_rest(self) -> bool:
        """Whether it got there: to a state that one more cycle leaves as it was."""
        simulation = self.simulation
        first_cycle = simulation.cycle
        seen = set()
        while (waited := simulation.cycle - first_cycle) < self._patience:
            simulation.tick(max(self.stride, waited // LOOKS_A_DOUBLING))
            state = self._design_state()
            simulation.tick()
            if self._design_state() == state:
                simulation.tick(self.stride)  # a slow receiver outside may still be in a frame
                return True
            if state in seen:  # it goes round in a circle
                return False
            seen.add(state)
        return False

    def _design_state(self) -> bytes:
        return self.simulation.snapshot()._state.contents

    def _is_too_long(self) -> bool:
        if max(len(self.actions), len(self._checkpoints)) > MAX_ACTIONS:
            return True
        return sum(len(trace) for trace in self.traces.values()) > MAX_CHANGES

    def _run_to(self, end: int) -> None:
        """Run through the actions on the way.

        Inputs are scheduled no further than it runs, so a snapshot never holds any.
        """
        simulation = self.simulation
        now = simulation.cycle
        due = [action for action in self.actions if action.start <= end and action.end > now]
        for action in due:
            for path, changes in action.changes.items():
                on_the_way = [(cycle, value) for cycle, value in changes if now < cycle <= end]
                simulation.schedule(path, on_the_way)
        for action in due:
            if action.holds is not None:
                simulation.tick(action.start - simulation.cycle)
                self._replace_holds(self.holds_at(action.start - 1), action.holds)
        simulation.tick(end - simulation.cycle)

    def _replace_holds(self, old: Holds, new: Holds) -> None:
        for path, bit in old:
            self.simulation.release(path, bits=1 << bit)
        for (path, bit), level in (self._stuck | new).items():
            self.simulation.force(path, level << bit, bits=1 << bit)

    @contextmanager
    def _recording(self, paths: Iterable[str]) -> Iterator[None]:
        """Surrounds the run of one stretch, which adds to these traces."""
        self._room = dict.fromkeys(paths, MAX_CHANGES_A_STRETCH)
        self._resume_busy_traces()
        try:
            yield
            self._resume_busy_traces()
        finally:
            self._room = {}

    def _resume_busy_traces(self) -> None:
        for path in self._room:
            trace = self.traces[path]
            _, last_value = trace[-1]
            if last_value == TOO_BUSY:
                _add_change(trace, self.simulation.cycle, self._bits_of(path))

    def _bits_of(self, path: str) -> int:
        return self.simulation.get(path) & mask(self.simulation.width(path))

    def _note_change(self, cycle: int, path: str, value: int) -> None:
        room = self._room.get(path)
        if not room:
            return
        self._room[path] = room - 1
        if room == 1:
            value = TOO_BUSY
        elif value < 0:
            value &= mask(self.simulation.width(path))
        _add_change(self.traces[path], cycle, value)


def _add_change(trace: Changes, cycle: int, value: int) -> None:
    last_cycle, last_value = trace[-1]
    if last_cycle == cycle and len(trace) > 1:  # of two changes in one cycle, the later counts
        trace.pop()
        _, last_value = trace[-1]
    if value != last_value:
        trace.append((cycle, value))


def index_at(trace: Changes, cycle: float) -> int:
    """The index of the change that is in force in a cycle; before the first change, 0."""
    return max(0, bisect_right(trace, cycle, key=_cycle_of) - 1)


def value_at(trace: Changes, cycle: float) -> int:
    """A wire's value in a cycle; before the trace starts, its first value."""
    _, value = trace[index_at(trace, cycle)]
    return value


def changes_since(trace: Changes, cycle: int) -> Changes:
    """The changes that were made in a cycle or later."""
    return trace[bisect_left(trace, cycle, key=_cycle_of) :]
