"""Routes wires across one channel: the room between two columns of a schematic.

A wire whose pins are all level goes straight across. Any other gets a trunk, on an upright track,
with a level branch to each pin. Trunks share a track where they do not meet.

Where two wires have pins at one height, the one from the left must turn off first. If each must
come before the other, as when they swap places, one is cut in two and joined by a dogleg::

    a ──┐ ┌──── b
        └─│─┐
    b ────┘ └── a
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from statistics import mean

from .drawing import Point

GRID = 10
"""Pins are at heights that are multiples of this, in pixels."""
TRACK_PITCH = 10
MARGIN = 1.5
"""From a channel's left edge to its first track, in tracks."""

PinHeights = dict[Hashable, list[float]]
"""The heights of the pins along one edge of a column, by their wires."""


@dataclass
class Route:
    """How one wire is drawn: its lines, and a dot wherever it forks."""

    lines: list[list[Point]] = field(default_factory=list)
    dots: list[Point] = field(default_factory=list)


@dataclass(eq=False)
class _Trunk:
    """The upright part of a wire, with the heights of the pins that it serves on each side."""

    wire: Hashable
    left: list[float]
    right: list[float]
    dogleg: float | None = None
    """The height at which it is joined to the wire's other trunk, if the wire was cut in two."""
    first_half: "_Trunk | None" = None
    """For the second of those two trunks, the first."""

    @property
    def span(self) -> tuple[float, float]:
        """Its top and its bottom."""
        heights = self.left + self.right
        if self.dogleg is not None:
            heights.append(self.dogleg)
        return min(heights), max(heights)

    def is_near(self, other: "_Trunk") -> bool:
        """Whether the two are too close to share a track."""
        top, bottom = self.span
        other_top, other_bottom = other.span
        return other_top <= bottom + GRID and top - GRID <= other_bottom


def route_channel(
    left: PinHeights, right: PinHeights, x: float, routes: dict[Hashable, Route]
) -> float:
    """Adds to the routes of the wires in the channel that starts at ``x``. Gives its right edge."""
    straight: dict[Hashable, float] = {}
    trunks = []
    for wire in left | right:
        trunk = _Trunk(wire, left.get(wire, []), right.get(wire, []))
        if len(trunk.left) + len(trunk.right) < 2:
            continue  # a pin that leads nowhere
        top, bottom = trunk.span
        if top == bottom:
            straight[wire] = top
        else:
            trunks.append(trunk)
    if not straight and not trunks:
        return x

    tracks = _assign_tracks(_order_with_doglegs(trunks))
    track_count = max(tracks.values(), default=-1) + 1
    edge = x + TRACK_PITCH * (track_count + 2)
    for wire, y in straight.items():
        routes.setdefault(wire, Route()).lines.append([(x, y), (edge, y)])
    xs = {trunk: x + TRACK_PITCH * (track + MARGIN) for trunk, track in tracks.items()}
    for trunk in tracks:
        _add_trunk(routes.setdefault(trunk.wire, Route()), trunk, xs, x, edge)
    return edge


def _order_with_doglegs(trunks: list[_Trunk]) -> dict[_Trunk, list[_Trunk]]:
    """For each trunk, those that must be left of it. Cuts trunks until that holds no cycle."""
    while True:
        before = {trunk: _must_precede(trunk, trunks) for trunk in trunks}
        try:
            TopologicalSorter(before).prepare()
        except CycleError as error:
            _, cycle = error.args
            trunk = next(trunk for trunk in cycle if trunk.dogleg is None)
            trunk.dogleg = trunk.left[0] + GRID / 2  # off the grid, where no branch runs
            trunks.append(_Trunk(trunk.wire, [], trunk.right, trunk.dogleg, first_half=trunk))
            trunk.right = []
        else:
            return before


def _must_precede(trunk: _Trunk, trunks: list[_Trunk]) -> list[_Trunk]:
    leaves_at = set(trunk.right)
    found = [other for other in trunks if other is not trunk and leaves_at.intersection(other.left)]
    if trunk.first_half:
        found.append(trunk.first_half)
    return found


def _assign_tracks(before: dict[_Trunk, list[_Trunk]]) -> dict[_Trunk, int]:
    """Each trunk in turn goes just right of those that it meets or must follow."""
    sorter = TopologicalSorter(before)
    sorter.prepare()
    tracks: dict[_Trunk, int] = {}
    ready: list[_Trunk] = []
    while sorter.is_active():
        ready += sorter.get_ready()
        ready.sort(key=_turning_order)
        trunk = ready.pop(0)
        in_the_way = [other for other in tracks if trunk.is_near(other)] + before[trunk]
        tracks[trunk] = max((tracks[other] + 1 for other in in_the_way), default=0)
        sorter.done(trunk)
    return tracks


def _turning_order(trunk: _Trunk) -> float:
    """Of wires going down, the lowest turns first, and of those going up, the highest."""
    if not trunk.left or not trunk.right:
        return 0
    start = trunk.left[0]
    goes_down = mean(trunk.right) > start
    return -start if goes_down else start


def _add_trunk(
    route: Route, trunk: _Trunk, xs: dict[_Trunk, float], left_edge: float, right_edge: float
) -> None:
    x = xs[trunk]
    top, bottom = trunk.span
    route.lines.append([(x, top), (x, bottom)])
    route.lines += ([(left_edge, y), (x, y)] for y in trunk.left)
    route.lines += ([(x, y), (right_edge, y)] for y in trunk.right)
    if trunk.first_half and trunk.dogleg is not None:
        route.lines.append([(xs[trunk.first_half], trunk.dogleg), (x, trunk.dogleg)])
    for y in {*trunk.left, *trunk.right}:
        branches_both_ways = y in trunk.left and y in trunk.right
        if top < y < bottom or branches_both_ways:
            route.dots.append((x, y))
