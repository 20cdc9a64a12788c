"""Waves as a figure, and as text. A long one goes on in further strips, like lines of music."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

from .drawing import COLOURS, FAINT, PAPER, TINT, Drawing, width_of
from .report import Figure
from .waves import Axis, Wave, time_text

WIDTH, ROW, HIGH, MAX_STRIPS = 900, 32, 18, 6
MIN_PIXELS, MIN_COLUMNS = 4.5, 1
"""For one step of the axis."""
Span = tuple[float, float, str]


def _spans(wave: Wave, axis: Axis, scale: float, low: float, high: float) -> list[Span]:
    """Each value's extent within a strip, which starts at 0."""
    edges = [axis.position(time) * scale for time, _ in wave.changes] + [axis.length * scale]
    return [
        (max(a, low) - low, min(b, high) - low, value)
        for (a, b), (_, value) in zip(pairwise(edges), wave.changes, strict=True)
        if b > low and a < high
    ]


def _frames(wave: Wave, axis: Axis, scale: float, low: float, high: float) -> list[Span]:
    spans = (
        (axis.position(a) * scale, axis.position(b) * scale, text) for a, b, text in wave.frames
    )
    return [
        (max(a, low) - low, min(b, high) - low, text)
        for a, b, text in spans
        if b > low + 0.6 and a < high - 0.6
    ]


def _strips(
    waves: list[Wave], axis: Axis, width: float, least: float
) -> tuple[float, list[tuple[float, float]]]:
    """The scale, and each strip's extent. A strip does not end inside a byte or a fold."""
    scale = max(least, width / axis.length)
    whole = [
        (axis.position(a) * scale, axis.position(b) * scale) for w in waves for a, b, _ in w.frames
    ]
    whole += ((fold * scale, (fold + axis.FOLD) * scale) for fold in axis.folds)
    strips, low = [], 0.0
    while low < axis.length * scale - 0.01 and len(strips) < MAX_STRIPS:
        high = min(low + width + 0.001, axis.length * scale)
        high = min([high, *(a for a, b in whole if low + width / 2 < a < high < b - 0.01)])
        strips.append((low, low := high))
    return scale, strips


def _ticks(
    axis: Axis, scale: float, low: float, high: float, apart: float
) -> Iterator[tuple[float, str]]:
    """Round times, no closer together than ``apart``."""
    least = apart / scale * axis.step
    power = 10 ** math.floor(math.log10(least))
    every = next(power * n for n in (1, 2, 5, 10) if power * n >= least)
    last = -math.inf
    for begin, end, _ in axis.stretches:
        begin, end = max(begin, axis.time(low / scale)), min(end, axis.time(high / scale))
        round_times = [
            n * every
            for n in range(math.ceil(begin / every - 1e-9), math.floor(end / every + 1e-9) + 1)
        ]
        for time in round_times or [begin] * (begin < end):
            if (x := axis.position(min(time, end)) * scale - low) >= last + apart * 0.99 and x >= 0:
                yield (last := x), time_text(time, every if round_times else axis.step)


def _left_out(axis: Axis, scale: float, strips: list[tuple[float, float]]) -> str:
    if (reached := strips[-1][1] / scale) > axis.length - 0.01:
        return ""
    return f"It goes on after {time_text(axis.time(reached), axis.step)}: use --start to see more."


def timing_diagram(waves: list[Wave], axis: Axis, columns: int = 100) -> Figure:
    drawing, y = Drawing(), 0.0
    scale, strips = _strips(waves, axis, WIDTH, MIN_PIXELS)
    for low, high in strips:
        rows = [(wave, _frames(wave, axis, scale, low, high)) for wave in waves]
        top, bottom = y + 10, y + 16 + sum(ROW + 20 * bool(frames) for _, frames in rows)
        for x, text in _ticks(axis, scale, low, high, 100):
            drawing.line((x, top), (x, bottom), stroke="#dddddd", width=0.8)
            drawing.text(x, y, text, "middle", size=10, colour=FAINT)
        y += 20
        for wave, frames in rows:
            for a, b, text in frames:
                colour = COLOURS[text == "error"]
                drawing.box(
                    a + 1,
                    y,
                    max(1, b - a - 2),
                    15,
                    min(4, (b - a) / 3),
                    stroke=colour,
                    fill=PAPER,
                    width=1,
                )
                drawing.text(
                    (a + b) / 2,
                    y + 7.5,
                    text * (width_of(text, 11) < b - a),
                    "middle",
                    size=11,
                    colour=colour,
                )
            y += 20 * bool(frames)
            drawing.text(-14, y + HIGH / 2, wave.name, "end")
            _draw_wave(
                drawing,
                wave,
                _spans(wave, axis, scale, low, high),
                y,
                [f * scale - low for f in axis.folds],
            )
            y += ROW
        for fold in axis.folds:
            if low <= (x := (fold + axis.FOLD / 2) * scale) < high:
                _draw_fold(drawing, x - low, top + 4, bottom)
        y += 26
    drawing.text(0, y - 6, _left_out(axis, scale, strips), size=11, colour=FAINT)
    return Figure("timing", drawing, _as_text(waves, axis, columns))


def _draw_fold(drawing: Drawing, x: float, top: float, bottom: float) -> None:
    heights = [top + (bottom - top) * n / 12 for n in range(13)]
    left, right = (
        [(x + side + 2 * (-1) ** n, y) for n, y in enumerate(heights)] for side in (-2.5, 2.5)
    )
    drawing.line(*left, *right[::-1], stroke=None, fill=PAPER)
    for points in left, right:
        drawing.line(*points, stroke=FAINT, width=0.8)


def _draw_wave(
    drawing: Drawing, wave: Wave, spans: list[Span], top: float, folds: list[float]
) -> None:
    low, middle = top + HIGH, top + HIGH / 2
    points: list[tuple[float, float]] = []
    for crowded, group in groupby(
        spans, lambda span: span[1] - span[0] < (1.5 if wave.is_bit else 3)
    ):
        run = list(group)
        if crowded and len(run) > 3:  # too close to draw apart
            drawing.box(run[0][0], top, run[-1][1] - run[0][0], HIGH, fill="#c8c8c8", width=0.8)
            points += [(run[0][0], low), (run[-1][1], low)] * wave.is_bit
            continue
        for a, b, value in run:
            if wave.is_bit:
                level = {"0": low, "1": top}.get(value, middle)
                points += (a, level), (b, level)
                if value == "x":
                    drawing.box(a, top, b - a, HIGH, stroke=COLOURS[1], fill="#f6d5c0", width=0.8)
                continue
            cut = min(3, (b - a) / 2)
            corners = (
                (a, middle),
                (a + cut, top),
                (b - cut, top),
                (b, middle),
                (b - cut, low),
                (a + cut, low),
                (a, middle),
            )
            drawing.line(*corners, fill="#f6d5c0" if value == "x" else TINT, width=1)
            # The value goes in the longest part that no fold cuts.
            cuts = [a, *(edge for fold in folds if a < fold < b for edge in (fold, fold + 16)), b]
            left, right = max(
                zip(cuts[::2], cuts[1::2], strict=True), key=lambda part: part[1] - part[0]
            )
            if width_of(value, 11) + 4 < right - left:
                drawing.text((left + right) / 2, middle, value, "middle", size=11)
    if points:
        drawing.line(*points)


def _as_text(waves: list[Wave], axis: Axis, columns: int) -> list[str]:
    margin = max(len(wave.name) for wave in waves) + 2
    scale, strips = _strips(waves, axis, width := max(30, columns - margin - 1), MIN_COLUMNS)
    lines: list[str] = []

    def add(name: str, marks: list[tuple[float, str]], length: int, folds: list[int]) -> None:
        cells = [" "] * (width + 14)
        for x, text in [*marks, *((fold, "~") for fold in folds)]:
            cells[round(x) : round(x) + len(text)] = text
        lines.append((name.ljust(margin) + "".join(cells)[:length]).rstrip())

    for low, high in strips:
        length = round(high - low)
        folds = [
            round((f + axis.FOLD / 2) * scale - low - 0.5)
            for f in axis.folds
            if low <= f * scale < high - 0.5
        ]
        add("", [(x, f"|{text}") for x, text in _ticks(axis, scale, low, high, 14)], width + 1, [])
        for wave in waves:
            if frames := _frames(wave, axis, scale, low, high):
                add(
                    "",
                    [
                        (a, f"[{t.center(round(b) - round(a) - 2)}]" if b - a >= len(t) + 2 else "")
                        for a, b, t in frames
                    ],
                    length,
                    [],
                )
            marks, busy = [], []
            for a, b, value in _spans(wave, axis, scale, low, high):
                size = round(b) - round(a)
                if not size:
                    busy.append((min(a, length - 1), "|" if wave.is_bit else "#"))
                elif wave.is_bit:
                    marks.append((a, {"0": "_", "1": "-", "z": "."}.get(value, "x") * size))
                else:
                    shown = (
                        "".join(c if c.isprintable() else "?" for c in value)
                        if len(value) < size
                        else ""
                    )
                    marks.append((a, f"|{shown}".ljust(size, "=")))
            add(wave.name, marks + busy, length, folds * wave.is_bit)
        lines.append("")
    return [*lines[:-1], *filter(None, [_left_out(axis, scale, strips)])]
