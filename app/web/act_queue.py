"""When each act takes effect: a press, a sending, a hold or a release.

Acts take effect in the order in which they were made, however slowly time runs. One that is made
while the device still has an earlier one to judge waits until the device has come to rest. Only an
act in the past, behind the furthest cycle that the cursor has been in, replaces what came after.
"""

from ...engine import InputError
from ...sim.core.timeline import Timeline
from .cursor import Cursor

MAX_QUEUED = 40
JUDGED = "controller.outcome_valid"
"""Rises when the device has judged a request. After that, only its report is still to come."""


class ActQueue:
    """The acts that are on the timeline, and that the cursor has not reached."""

    def __init__(self, timeline: Timeline, cursor: Cursor) -> None:
        self._timeline = timeline
        self._cursor = cursor
        self._cycles: list[int] = []
        """For each act, the cycle after which it starts."""

    def __len__(self) -> int:
        """How many acts wait. One that starts with the next clock waits only during a pause."""
        cursor = self._cursor
        first_waiting = cursor.furthest + 1 if cursor.playing else cursor.furthest
        return sum(cycle >= first_waiting for cycle in self._cycles)

    def next_cycle(self, is_hold: bool = False) -> int:
        """The cycle after which an act that is made now would start.

        A hold may cut into a move that is under way, if a person has paused there.
        """
        cursor = self._cursor
        is_in_the_past = cursor.cycle < cursor.furthest
        cuts_in = is_hold and not cursor.playing and len(self) == 0
        if is_in_the_past or cuts_in or cursor.cycle >= self._all_judged_by():
            return cursor.cycle
        return self._timeline.end

    def add(self, is_hold: bool = False) -> int:
        """Take a place for an act, and give the cycle at which to plan it on the timeline."""
        cursor = self._cursor
        cycle = self.next_cycle(is_hold)
        waiting = [each for each in self._cycles if cursor.cycle <= each < cycle]
        if len(waiting) >= MAX_QUEUED:
            raise InputError(f"{MAX_QUEUED} actions are queued already: let time run first")
        self._cycles = [*waiting, cycle]
        if not cursor.is_moving:
            cursor.restart_clock()
        cursor.furthest = cursor.cycle
        return cycle

    def _all_judged_by(self) -> int:
        timeline = self._timeline
        if JUDGED not in timeline.traces:  # a user's copy of the circuit need not have it
            return timeline.end
        cycles = [action.end for action in timeline.actions]
        cycles += [cycle for cycle, level in timeline.traces[JUDGED][-2:] if level]
        return max(cycles, default=timeline.start)
