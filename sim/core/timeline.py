"""A simulation's past, which can be gone back into, and changed from there on.

Only what was done to the inputs is needed to get any cycle again, from the snapshot before it. Time
in which nothing would happen is not simulated: the timeline ends where the design comes to rest.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from pathlib import Path

from .simulation import Simulation, Snapshot
from .trace import Trace

MAX_ACTIONS, MAX_CHANGES = 500, 400_000
Changes = list[tuple[int, int]]
Holds = dict[tuple[str, int], int]
"""The level at which each path's bit is held."""
_cycle = itemgetter(0)


@dataclass
class Action:
    """Something done from outside. It stands in for the simulation while a model plans it."""

    simulation: Simulation
    start: int
    changes: dict[str, Changes] = field(default_factory=dict)
    holds: Holds | None = None
    """All that are in force from its start, if it changes them."""

    def __post_init__(self) -> None:
        self.end = self.start

    @property
    def time_ns(self) -> float:
        return self.simulation.time_of(self.start)

    def __getattr__(self, name: str) -> object:
        return getattr(self.simulation, name)

    def get(self, path: str) -> int:
        """A serial line is idle by the time that its next action starts."""
        return 1

    def schedule(self, path: str, changes: Iterable[tuple[int, int]]) -> None:
        new = list(changes)
        self.changes.setdefault(path, []).extend(new)
        self.end = max([self.end, *map(_cycle, new)])


@dataclass(frozen=True)
class _Checkpoint:
    cycle: int
    snapshot: Snapshot


class Timeline:
    """``traces`` has the changes of each recorded wire. ``stride`` is how often, in cycles, to look
    whether the design is at rest, and ``patience`` how many times before giving the caller a
    turn."""

    def __init__(
        self, simulation: Simulation, paths: Iterable[str], stride: int, patience: int
    ) -> None:
        self.simulation, self._stride, self._patience = simulation, stride, patience
        self.actions: list[Action] = []
        self.traces: dict[str, Changes] = {}
        self.end, self.at_rest, self.revision = simulation.cycle, True, 0
        self.changed_from = 0
        """The first cycle whose traces have changed since the caller last set this."""
        self._checkpoints = [_Checkpoint(simulation.cycle, simulation.snapshot())]
        self._first_holds: Holds = {}
        self._recording: set[str] = set()
        self.record(paths)

    @property
    def start(self) -> int:
        return self._checkpoints[0].cycle

    def record(self, paths: Iterable[str]) -> None:
        """Adds wires, with their whole past."""
        if new := [path for path in dict.fromkeys(paths) if path not in self.traces]:
            self.go_to(self.start)
            self.traces |= {path: [(self.start, self.simulation.get(path))] for path in new}
            self.simulation.watch(new, self._note)
            self._run(self.end, set(new))

    def holds_at(self, cycle: int) -> Holds:
        held = [
            each.holds for each in self.actions if each.holds is not None and each.start <= cycle
        ]
        return dict(held[-1] if held else self._first_holds)

    def go_to(self, cycle: int) -> None:
        """Afterwards, the simulation gives any wire's value in that cycle."""
        checkpoint = self._checkpoints[
            bisect_right(self._checkpoints, cycle, key=attrgetter("cycle")) - 1
        ]
        self.simulation.restore(checkpoint.snapshot)
        self._run(cycle, set())

    def get(self, path: str) -> int:
        """In the cycle last gone to. Looking a wire up is quicker than working it out."""
        if path in self.traces:
            return value_at(self.traces[path], self.simulation.cycle)
        return self.simulation.get(path)

    def plan(self, cycle: int, pin: str = "") -> Action:
        """Forgets the actions that start after ``cycle``. The new one waits until ``pin`` is
        free."""
        self.actions = [action for action in self.actions if action.start <= cycle]
        self._checkpoints = [each for each in self._checkpoints if each.cycle <= cycle]
        busy = (action.end + self._stride // 5 for action in self.actions if pin in action.changes)
        return Action(self.simulation, max([cycle + 1, *busy]))

    def commit(self, cycle: int, action: Action) -> None:
        """Works out the future again, from the cycle at which the action was planned."""
        self.go_to(cycle)
        self.actions = sorted([*self.actions, action], key=attrgetter("start"))
        for trace in self.traces.values():
            del trace[bisect_right(trace, cycle, key=_cycle) :]
        self._settle(cycle, max(each.end for each in self.actions) + 1)

    def extend(self) -> None:
        """For a design that has not come to rest."""
        self.go_to(self.end)
        self._settle(self.end, self.end)

    def _settle(self, since: int, least: int) -> None:
        simulation, everything = self.simulation, set(self.traces)
        self._run(max(least, since), everything)
        for _ in range(self._patience):
            self._run(simulation.cycle + self._stride, everything)
            before = simulation.snapshot()._state
            self._run(simulation.cycle + 1, everything)
            self.at_rest = simulation.snapshot()._state[-1] == before[-1]  # pyright: ignore[reportIndexIssue]
            if self.at_rest:
                break
        self.end, self.revision = simulation.cycle, self.revision + 1
        self.changed_from = min(self.changed_from, since)
        self._checkpoints.append(_Checkpoint(self.end, simulation.snapshot()))
        while len(self._checkpoints) > 2 and (
            max(len(self.actions), len(self._checkpoints)) > MAX_ACTIONS
            or sum(map(len, self.traces.values())) > MAX_CHANGES
        ):
            self.forget_before(self._checkpoints[1].cycle)

    def forget_before(self, cycle: int) -> None:
        """``cycle`` is one at which the timeline once ended."""
        self._first_holds = self.holds_at(cycle)
        self._checkpoints = [each for each in self._checkpoints if each.cycle >= cycle]
        self.actions = [action for action in self.actions if action.end >= cycle]
        for trace in self.traces.values():
            first = index_at(trace, cycle)
            trace[: first + 1] = [(cycle, trace[first][1])]

    def write_vcd(self, file: Path, top: str) -> None:
        self.go_to(self.start)
        with Trace(self.simulation, file, self.traces, top=top):
            self._run(self.end, set())

    def _run(self, end: int, recording: set[str]) -> None:
        """Inputs are scheduled no further than it runs, so a snapshot never holds any."""
        simulation, now = self.simulation, self.simulation.cycle
        self._recording = recording
        due = [action for action in self.actions if action.start <= end and action.end > now]
        for action in due:
            for path, changes in action.changes.items():
                simulation.schedule(path, [change for change in changes if now < change[0] <= end])
        for action in due:
            if action.holds is not None:
                simulation.tick(action.start - simulation.cycle)
                for path, bit in self.holds_at(action.start - 1):
                    simulation.release(path, bits=1 << bit)
                for (path, bit), level in action.holds.items():
                    simulation.force(path, -level, bits=1 << bit)
        simulation.tick(end - simulation.cycle)
        self._recording = set()

    def _note(self, cycle: int, path: str, value: int) -> None:
        if path in self._recording:
            trace = self.traces[path]
            if trace[-1][0] == cycle and len(trace) > 1:
                trace.pop()
            if trace[-1][1] != value:
                trace.append((cycle, value))


def index_at(trace: Changes, cycle: float) -> int:
    """Of the change that is in force in that cycle."""
    return max(0, bisect_right(trace, cycle, key=_cycle) - 1)


def value_at(trace: Changes, cycle: float) -> int:
    return trace[index_at(trace, cycle)][1]


def changes_since(trace: Changes, cycle: int) -> Changes:
    """Those made in that cycle or later."""
    return trace[bisect_left(trace, cycle, key=_cycle) :]
