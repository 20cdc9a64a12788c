"""Places boxes in columns, and routes their wires through the channels between the columns.

A wire that has to pass a column takes a slot in it, as a box does, so none ever crosses a box.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from statistics import mean, median
from typing import Any

from .drawing import Point

GRID, TRACK = 10, 10
FEW_PORTS = 4
"""Up to so many stay in the order in which they were declared."""


@dataclass(eq=False)
class Box:
    """Pins are wires, each with its distance from the top, a multiple of ``GRID``."""

    width: float
    height: float
    inputs: list[tuple[Hashable, int]] = field(default_factory=list)
    outputs: list[tuple[Hashable, int]] = field(default_factory=list)
    subject: Any = None
    above: int = 0
    """Room to leave for a caption."""
    last: bool = False
    breaks_loops: bool = False
    commutes: bool = False
    """Whether its inputs may change places."""
    x: float = 0
    y: float = 0


@dataclass
class Route:
    lines: list[list[Point]] = field(default_factory=list)
    dots: list[Point] = field(default_factory=list)


def place(boxes: list[Box], backwards: Collection[Hashable] = ()) -> dict[Hashable, Route]:
    """Sets each box's position, and gives each wire's route. ``backwards`` wires set no order."""
    layers = _layers(boxes, backwards)
    columns: list[list[Box]] = [[] for _ in range(max(layers.values()) + 1)]
    sinks: dict[Hashable, list[int]] = defaultdict(list)
    for box in boxes:
        columns[layers[box]].append(box)
        for wire, _ in box.inputs:
            sinks[wire].append(layers[box])
    for box in boxes:
        for wire, _ in box.outputs:
            for layer in _passed(layers[box], sinks[wire]):
                columns[layer].append(Box(0, 0, [(wire, 0)], [(wire, 0)]))
    _order(columns)
    _stack(columns)
    _close_gaps([box for column in columns for box in column])

    routes: dict[Hashable, Route] = defaultdict(Route)
    x = 0.0
    for left, right in zip([[], *columns], [*columns, []], strict=True):
        ends: dict[Hashable, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for side, column in enumerate((left, right)):
            for box in column:
                for wire, offset in box.inputs if side else box.outputs:
                    ends[wire][side].append(box.y + offset)
        x = _channel({w: e for w, e in ends.items() if len(e[0] + e[1]) > 1}, x, routes)
        width = max((box.width for box in right), default=0)
        for box in right:
            box.x = x + (width - box.width) * (not box.inputs)
            for wire, offset in box.outputs:
                if sinks[wire] and box.x + box.width < x + width:
                    routes[wire].lines.append(
                        [(box.x + box.width, box.y + offset), (x + width, box.y + offset)]
                    )
        x += width
    return routes


def _passed(source: int, sinks: list[int]) -> list[int]:
    return [
        *range(min(sinks, default=source + 1), source + 1),
        *range(source + 1, max(sinks, default=0)),
    ]


def _layers(boxes: list[Box], backwards: Collection[Hashable]) -> dict[Box, int]:
    """By the longest path, leaving out the wires that close loops."""
    sources = {wire: box for box in boxes for wire, _ in box.outputs if wire not in backwards}
    before = {box: [sources[wire] for wire, _ in box.inputs if wire in sources] for box in boxes}
    place_of = {box: number for number, box in enumerate(boxes)}
    while True:
        try:
            order = list(TopologicalSorter(before).static_order())
            break
        except CycleError as error:
            loop = error.args[1]
            steps = pairwise(loop)
            source, sink = max(
                steps, key=lambda s: (s[0].breaks_loops, place_of[s[0]] - place_of[s[1]])
            )
            before[sink] = [box for box in before[sink] if box is not source]
    layers: dict[Box, int] = {}
    for box in order:
        layers[box] = max(
            (layers[other] + 1 for other in before[box]), default=int(bool(box.inputs))
        )
    end = max(layer + (not box.last) for box, layer in layers.items())
    return {box: end if box.last else layer for box, layer in layers.items()}


def _pins(column: list[Box], outputs: bool) -> dict[Hashable, list[float]]:
    found: dict[Hashable, list[float]] = defaultdict(list)
    for box in column:
        for wire, offset in box.outputs if outputs else box.inputs:
            found[wire].append(box.y + offset)
    return found


def _wishes(columns: list[list[Box]], number: int, from_left: bool) -> dict[Box, list[float]]:
    """Where each box's top would be, to line each of its pins up with the next column's."""
    other = number - 1 if from_left else number + 1
    pins = _pins(columns[other], from_left) if 0 <= other < len(columns) else {}
    return {
        box: [
            y - offset
            for wire, offset in (box.inputs if from_left else box.outputs)
            for y in pins.get(wire, ())
        ]
        for box in columns[number]
    }


def _gap(upper: Box, lower: Box) -> float:
    return GRID * (1 if not (upper.width or lower.width) else 2) + lower.above


def _pack(column: list[Box], wanted: list[float]) -> None:
    """As near the wanted places as the order allows: boxes that collide move as one."""
    offsets, y = [], 0.0
    for upper, box in zip([None, *column], column, strict=False):
        y += upper.height + _gap(upper, box) if upper else 0
        offsets.append(y)
    runs: list[list[float]] = []
    for wish, offset in zip(wanted, offsets, strict=True):
        runs.append([wish - offset])
        while len(runs) > 1 and mean(runs[-2]) > mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    shifts = [GRID * round(mean(run) / GRID) for run in runs for _ in run]
    for box, offset, shift in zip(column, offsets, shifts, strict=True):
        box.y = offset + shift


def _crossings(columns: list[list[Box]]) -> int:
    total = 0
    for left, right in pairwise(columns):
        starts, ends = _pins(left, True), _pins(right, False)
        spans = [(starts[wire][0], y) for wire, ys in ends.items() if wire in starts for y in ys]
        total += sum(a < c and b > d for a, b in spans for c, d in spans)
    return total


def _order(columns: list[list[Box]]) -> None:
    """Sorts each column by where its wires lead, back and forth, and keeps the best result."""
    for column in columns:
        _pack(column, [0] * len(column))
    best, fewest = [list(column) for column in columns], _crossings(columns)
    for sweep in range(9):
        from_left = sweep % 2 == 0
        for number in range(len(columns))[:: 1 if from_left else -1]:
            wishes = {
                box: mean(ys or [box.y]) for box, ys in _wishes(columns, number, from_left).items()
            }
            if 0 < number < len(columns) - 1 or len(columns[number]) > FEW_PORTS:
                columns[number].sort(key=lambda box, w=wishes: w[box] + box.height / 2)
            _pack(columns[number], [wishes[box] for box in columns[number]])
        if (count := _crossings(columns)) < fewest:
            best, fewest = [list(column) for column in columns], count
    columns[:] = best


def _stack(columns: list[list[Box]]) -> None:
    for column in columns:
        _pack(column, [0] * len(column))
    for left, right in pairwise(columns):
        heights = _pins(left, True)
        for box in filter(lambda box: box.commutes, right):
            wires = sorted((wire for wire, _ in box.inputs), key=lambda w, h=heights: h.get(w, [0]))
            box.inputs = [(w, offset) for w, (_, offset) in zip(wires, box.inputs, strict=True)]
    for sweep in range(9):
        from_left = sweep % 2 == 0
        for number in range(len(columns))[:: 1 if from_left else -1]:
            wishes = _wishes(columns, number, from_left)
            _pack(columns[number], [median(ys or [box.y]) for box, ys in wishes.items()])
    _pack(
        columns[0],
        [
            min(ys or [box.y]) if len(ys) < 3 else median(ys)
            for box, ys in _wishes(columns, 0, False).items()
        ],
    )


def _close_gaps(boxes: list[Box]) -> None:
    """Wires that run back can push each other down, sweep after sweep, and leave an empty band."""
    reached, saved = None, 0.0
    for box in sorted(boxes, key=lambda box: box.y - box.above):
        if reached is not None:
            saved += max(0, (box.y - box.above - reached) // GRID - 4) * GRID
        reached = max(box.y + box.height, box.y if reached is None else reached)
        box.y -= saved


def _channel(
    ends: dict[Hashable, tuple[list[float], list[float]]], x: float, routes: dict[Hashable, Route]
) -> float:
    """Each wire gets an upright track. Gives the channel's right edge."""
    straight = [wire for wire, (left, right) in ends.items() if len({*left, *right}) == 1]
    parts = {(wire, 0): sides for wire, sides in ends.items() if wire not in straight}
    jogs: dict[Hashable, float] = {}
    while True:
        # Where two wires meet at one height, the one from the left must turn off first.
        before = {
            key: [
                other
                for other, (left, _) in parts.items()
                if other != key and set(left) & set(right)
            ]
            for key, (_, right) in parts.items()
        }
        for wire in jogs:
            before[wire, 1].append((wire, 0))
        try:
            sorter = TopologicalSorter(before)
            sorter.prepare()
            break
        except CycleError as error:
            wire = next(wire for wire, _ in error.args[1] if wire not in jogs)
            left, right = parts[wire, 0]
            jogs[wire] = left[0] + GRID / 2
            parts[wire, 0], parts[wire, 1] = (left, []), ([], right)

    def span(key: tuple[Hashable, int]) -> tuple[float, float]:
        heights = [*parts[key][0], *parts[key][1], *([jogs[key[0]]] if key[0] in jogs else [])]
        return min(heights), max(heights)

    def tangle(key: tuple[Hashable, int]) -> float:
        """Of wires going down, the lowest turns first, and of those going up, the highest."""
        left, right = parts[key]
        return 0 if not (left and right) else -left[0] if mean(right) > left[0] else left[0]

    tracks: dict[tuple[Hashable, int], int] = {}
    ready: list[tuple[Hashable, int]] = []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()], key=tangle)
        low, high = span(key := ready.pop(0))
        met = (
            t
            for other, t in tracks.items()
            if span(other)[0] <= high + GRID and low - GRID <= span(other)[1]
        )
        tracks[key] = max([-1, *met, *(tracks[other] for other in before[key])]) + 1
        sorter.done(key)

    edge = x + TRACK * (max(tracks.values(), default=-1) + 3) if ends else x
    for wire in straight:
        routes[wire].lines.append([(x, y := (ends[wire][0] + ends[wire][1])[0]), (edge, y)])
    for key, track in tracks.items():
        route, at, (left, right), (low, high) = (
            routes[key[0]],
            x + TRACK * (track + 1.5),
            parts[key],
            span(key),
        )
        route.lines += [
            [(at, low), (at, high)],
            *([(x, y), (at, y)] for y in left),
            *([(at, y), (edge, y)] for y in right),
        ]
        route.dots += (
            (at, y) for y in {*left, *right} if low < y < high or (y in left and y in right)
        )
        if key[1]:
            route.lines.append(
                [(x + TRACK * (tracks[key[0], 0] + 1.5), jogs[key[0]]), (at, jogs[key[0]])]
            )
    return edge
