"""A state machine as a column of states. Arrows to the next go straight down; those further on go
round the right, and those back go round the left."""

from .drawing import FAINT, INK, TINT, Drawing, width_of
from .states import Machine

LINE, LONGEST = 15, 46


def _lines(conditions: list[str], number: int) -> list[str]:
    lines = ["or " * bool(n) + text for n, text in enumerate(conditions)]
    return (
        lines
        if len(lines) <= 3 and max(map(len, lines)) <= LONGEST
        else [f"row {number} of the table"]
    )


def state_diagram(machine: Machine) -> Drawing:
    drawing, place = Drawing(), {name: n for n, name in enumerate(machine.states)}
    arrows = [
        (place[a], place[b], _lines(c, n)) for n, (a, b, c) in enumerate(machine.transitions, 1)
    ]
    half = max(width_of(name) * 1.1 for name in machine.states) / 2 + 22

    def side_of(start: int, end: int) -> int:
        return 0 if end == start + 1 else 1 if end > start else -1

    # Each state is as tall as its arrows need. The first line on each side is for arriving.
    tops, stubs, arrivals, y = [], {}, {}, 0.0
    for state in range(len(place)):
        tops.append(y)
        height = 36.0
        for side in -1, 1:
            at = y + 18
            if any(end == state and side_of(start, end) == side for start, end, _ in arrows):
                arrivals[state, side], at = at, at + 8 + LINE
            for arrow, (start, end, lines) in enumerate(arrows):
                if start == state and side_of(start, end) == side:
                    stubs[arrow] = at = at + LINE * (len(lines) - 1)
                    at += 8 + LINE
            height = max(height, at - y - LINE + 10)
        drawing.box(-half, y, 2 * half, height, 17, fill=TINT)
        drawing.text(0, y + height / 2, machine.states[state], "middle", bold=True)
        down = next(
            (lines for start, end, lines in arrows if (start, end) == (state, state + 1)), []
        )
        gap = 30 + LINE * max(1, len(down))
        if down:
            drawing.line((0, y + height), (0, y + height + gap))
            drawing.arrow_head(0, y + height + gap, 0, 1)
        for n, text in enumerate(down):
            drawing.text(8, y + height + 16 + LINE * n, text, size=11)
        y += height + gap

    for side in -1, 1:
        beside = [
            half + 14 + width_of(t, 11)
            for s, e, lines in arrows
            if side_of(s, e) == side
            for t in lines
        ]
        beside += (
            8 + width_of(t, 11) for s, e, lines in arrows if e == s + 1 and side > 0 for t in lines
        )
        ends = [end for end, each in arrivals if each == side]
        spans = {
            end: [
                arrivals[end, side],
                *(
                    stubs[n]
                    for n, (s, e, _) in enumerate(arrows)
                    if e == end and side_of(s, e) == side
                ),
            ]
            for end in ends
        }
        for track, end in enumerate(
            sorted(ends, key=lambda end: max(spans[end]) - min(spans[end]))
        ):
            x, (arrival, *starts) = side * (max(beside) + 14 + 16 * track), spans[end]
            far = max(starts, key=lambda start: abs(start - arrival))
            drawing.line((side * (half - 3), far), (x, far), (x, arrival), (side * half, arrival))
            drawing.arrow_head(side * half, arrival, -side, 0)
            for start in starts:
                if start != far:
                    drawing.line((side * (half - 3), start), (x, start))
                    drawing.circle(x, start, 2.6, stroke=None, fill=INK)
    for arrow, stub in stubs.items():
        start, end, lines = arrows[arrow]
        side = side_of(start, end)
        for n, text in enumerate(reversed(lines)):
            drawing.text(
                side * (half + 10),
                stub - 8 - LINE * n,
                text,
                "start" if side > 0 else "end",
                size=11,
            )

    drawing.line((0, -30), (0, 0))
    drawing.arrow_head(0, 0, 0, 1)
    drawing.text(8, -22, "reset", size=11, colour=FAINT)
    drawing.outlines.sort(key=lambda each: each.fill == TINT)  # the states cover their arrows' ends
    return drawing
