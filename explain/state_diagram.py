"""A state machine as a column of states.

An arrow to the next state goes straight down. One that goes further on goes round the right, and
one that goes back goes round the left. On each side, the arrows to one state share an upright
track, and the shortest track is innermost. Lengths are in pixels, and the origin is the middle of
the first state's upper edge.
"""

from dataclasses import dataclass

from .drawing import BOLD_WIDTH, FAINT, SMALL, TINT, Drawing, width_of
from .states import Machine

MAX_LINES = 3
MAX_LINE_LENGTH = 46
"""Past either limit, an arrow points to its row of the table instead."""

LINE_HEIGHT = 15
TEXT_GAP = 8
"""From an arrow to its text."""
MIN_STATE_HEIGHT = 36.0
TRACK_PITCH = 16

# The ways that an arrow can go, each as the sign of its x.
LEFT = -1
DOWN = 0
RIGHT = 1


@dataclass(eq=False)
class _Arrow:
    """A transition between two states, which are given by their places in the column."""

    source: int
    target: int
    lines: list[str]

    @property
    def way(self) -> int:
        if self.target == self.source + 1:
            return DOWN
        return RIGHT if self.target > self.source else LEFT

    @property
    def text_width(self) -> float:
        return max(width_of(line, SMALL) for line in self.lines)


def state_diagram(machine: Machine) -> Drawing:
    return _Diagram(machine).draw()


def _lines(conditions: list[str], row: int) -> list[str]:
    first, *others = conditions
    lines = [first, *(f"or {condition}" for condition in others)]
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE_LENGTH:
        return [f"row {row} of the table"]
    return lines


class _Diagram:
    def __init__(self, machine: Machine) -> None:
        places = {name: place for place, name in enumerate(machine.states)}
        self.names = machine.states
        self.arrows = [
            _Arrow(places[source], places[target], _lines(conditions, row))
            for row, (source, target, conditions) in enumerate(machine.transitions, 1)
        ]
        self.half_width = max(map(width_of, self.names)) * BOLD_WIDTH / 2 + 22
        self.drawing = Drawing()
        self.departures: dict[_Arrow, float] = {}
        """The height at which each arrow that goes round a side leaves its state."""
        self.arrivals: dict[int, dict[int, float]] = {LEFT: {}, RIGHT: {}}
        """By side and state, the height at which arrows come in."""

    def draw(self) -> Drawing:
        y = 0.0
        for state in range(len(self.names)):
            y += self._draw_state(state, y)
            y += self._draw_way_down(state, y)
        for side in LEFT, RIGHT:
            self._draw_tracks(side)
        self._draw_side_conditions()
        self._draw_reset()
        # The states go last, to cover the ends of their arrows.
        self.drawing.outlines.sort(key=lambda outline: outline.fill == TINT)
        return self.drawing

    def _arrows_going(self, way: int) -> list[_Arrow]:
        return [arrow for arrow in self.arrows if arrow.way == way]

    def _draw_state(self, state: int, top: float) -> float:
        """Gives its height, which is as much as its arrows need."""
        height = MIN_STATE_HEIGHT
        for side in LEFT, RIGHT:
            height = max(height, self._attach_arrows(state, side, top))
        self.drawing.box(-self.half_width, top, 2 * self.half_width, height, radius=17, fill=TINT)
        self.drawing.text(0, top + height / 2, self.names[state], "middle", bold=True)
        return height

    def _attach_arrows(self, state: int, side: int, top: float) -> float:
        """Gives the height that this side needs. Its first line is for arriving."""
        arrows = self._arrows_going(side)
        y = top + MIN_STATE_HEIGHT / 2
        if any(arrow.target == state for arrow in arrows):
            self.arrivals[side][state] = y
            y += TEXT_GAP + LINE_HEIGHT
        for arrow in arrows:
            if arrow.source == state:
                y += LINE_HEIGHT * (len(arrow.lines) - 1)  # its text stands above it
                self.departures[arrow] = y
                y += TEXT_GAP + LINE_HEIGHT
        return y - top - LINE_HEIGHT + 10

    def _draw_way_down(self, state: int, top: float) -> float:
        """Draws the arrow to the next state, if there is one. Gives the gap between the two."""
        lines = next(
            (arrow.lines for arrow in self._arrows_going(DOWN) if arrow.source == state), []
        )
        gap = 30 + LINE_HEIGHT * max(1, len(lines))
        if lines:
            self.drawing.line((0, top), (0, top + gap))
            self.drawing.arrow_head(0, top + gap, 0, 1)
        for number, line in enumerate(lines):
            self.drawing.text(TEXT_GAP, top + 16 + LINE_HEIGHT * number, line, size=SMALL)
        return gap

    def _draw_tracks(self, side: int) -> None:
        arrows = self._arrows_going(side)
        if not arrows:
            return
        text_ends = [self.half_width + 14 + arrow.text_width for arrow in arrows]
        if side == RIGHT:
            text_ends += (TEXT_GAP + arrow.text_width for arrow in self._arrows_going(DOWN))
        innermost = max(text_ends) + 14

        arrivals = self.arrivals[side]

        def departures_to(state: int) -> list[float]:
            return [self.departures[arrow] for arrow in arrows if arrow.target == state]

        def track_length(state: int) -> float:
            heights = [arrivals[state], *departures_to(state)]
            return max(heights) - min(heights)

        for track, state in enumerate(sorted(arrivals, key=track_length)):
            x = side * (innermost + TRACK_PITCH * track)
            self._draw_track(side, x, departures_to(state), arrivals[state])

    def _draw_track(self, side: int, x: float, departures: list[float], arrival: float) -> None:
        """The arrow from furthest away is drawn whole, and the others join it with a dot."""
        edge = side * self.half_width
        inside = side * (self.half_width - 3)  # under the state, whose corners are round
        furthest = max(departures, key=lambda y: abs(y - arrival))
        self.drawing.line((inside, furthest), (x, furthest), (x, arrival), (edge, arrival))
        self.drawing.arrow_head(edge, arrival, -side, 0)
        for y in departures:
            if y != furthest:
                self.drawing.line((inside, y), (x, y))
                self.drawing.dot(x, y)

    def _draw_side_conditions(self) -> None:
        for arrow, y in self.departures.items():
            x = arrow.way * (self.half_width + 10)
            anchor = "start" if arrow.way == RIGHT else "end"
            for number, line in enumerate(reversed(arrow.lines)):
                self.drawing.text(x, y - TEXT_GAP - LINE_HEIGHT * number, line, anchor, size=SMALL)

    def _draw_reset(self) -> None:
        self.drawing.line((0, -30), (0, 0))
        self.drawing.arrow_head(0, 0, 0, 1)
        self.drawing.text(TEXT_GAP, -22, "reset", size=SMALL, colour=FAINT)
