"""Waves as a figure. A long one goes on in further strips, each with its own times above it."""

from itertools import groupby

from .drawing import BLUE, FAINT, INK, PAPER, RED, SMALL, TINT, Drawing, Point, width_of
from .report import Figure
from .strips import Strip, cut_into_strips, note_on_the_rest
from .timing_text import timing_text
from .waves import FRAMING_ERROR, Axis, Span, Wave

# In pixels.
WIDTH = 900
MIN_STEP = 4.5
"""The least length of one step of the axis."""
TICKS_APART = 100
TIMES_HEIGHT = 20
FRAMES_HEIGHT = 20
ROW_HEIGHT = 32
WAVE_HEIGHT = 18
STRIP_GAP = 26
FOLD_CLEARANCE = 16
"""How far from the start of a fold a bus's value may be written again."""
MIN_BIT_LENGTH = 1.5
MIN_BUS_LENGTH = 3
"""Values shorter than these two are too close to draw apart, if many come in a row."""

MAX_SHORT_VALUES = 3
"""A longer run of such values is drawn as one grey band."""

GRID_COLOUR = "#dddddd"
CROWDED_FILL = "#c8c8c8"
UNKNOWN_FILL = "#f6d5c0"


def timing_diagram(waves: list[Wave], axis: Axis, columns: int = 100) -> Figure:
    """The waves as a drawing, and as text for a terminal that is ``columns`` wide."""
    drawing = Drawing()
    strips = cut_into_strips(waves, axis, WIDTH, MIN_STEP)
    y = 0.0
    for strip in strips:
        y = _draw_strip(drawing, strip, waves, y) + STRIP_GAP
    drawing.text(0, y - 6, note_on_the_rest(strips), size=SMALL, colour=FAINT)
    return Figure("timing", drawing, timing_text(waves, axis, columns))


def _draw_strip(drawing: Drawing, strip: Strip, waves: list[Wave], top: float) -> float:
    """Gives the height at which it ends."""
    rows = [(wave, strip.frames(wave)) for wave in waves]
    rows_with_frames = sum(1 for _, frames in rows if frames)
    bottom = top + TIMES_HEIGHT + ROW_HEIGHT * len(rows) + FRAMES_HEIGHT * rows_with_frames
    grid_top = top + 10
    grid_bottom = bottom - 4
    for x, time in strip.ticks(TICKS_APART):
        drawing.line((x, grid_top), (x, grid_bottom), stroke=GRID_COLOUR, width=0.8)
        drawing.text(x, top, time, "middle", size=10, colour=FAINT)

    y = top + TIMES_HEIGHT
    for wave, frames in rows:
        for frame in frames:
            _draw_frame(drawing, frame, y)
        if frames:
            y += FRAMES_HEIGHT
        drawing.text(-14, y + WAVE_HEIGHT / 2, wave.name, "end")
        _draw_wave(drawing, strip, wave, y)
        y += ROW_HEIGHT

    for fold in strip.axis.folds:
        middle = (fold + Axis.FOLD / 2) * strip.scale
        if strip.low <= middle < strip.high:
            _draw_fold(drawing, middle - strip.low, grid_top + 4, grid_bottom)
    return bottom


def _draw_frame(drawing: Drawing, frame: Span, top: float) -> None:
    colour = RED if frame.text == FRAMING_ERROR else BLUE
    width = max(1, frame.length - 2)
    height = 15
    radius = min(4, frame.length / 3)
    drawing.box(frame.start + 1, top, width, height, radius, stroke=colour, fill=PAPER, width=1)
    if width_of(frame.text, SMALL) < frame.length:
        middle = (frame.start + frame.end) / 2
        drawing.text(middle, top + height / 2, frame.text, "middle", size=SMALL, colour=colour)


def _draw_fold(drawing: Drawing, x: float, top: float, bottom: float) -> None:
    """A tear in the paper: a blank band between two zigzags."""
    left = _zigzag(x - 2.5, top, bottom)
    right = _zigzag(x + 2.5, top, bottom)
    drawing.line(*left, *reversed(right), stroke=None, fill=PAPER)
    drawing.line(*left, stroke=FAINT, width=0.8)
    drawing.line(*right, stroke=FAINT, width=0.8)


def _zigzag(x: float, top: float, bottom: float) -> list[Point]:
    strokes = 12
    points = []
    for corner in range(strokes + 1):
        sway = 2 if corner % 2 == 0 else -2
        points.append((x + sway, top + (bottom - top) * corner / strokes))
    return points


def _draw_wave(drawing: Drawing, strip: Strip, wave: Wave, top: float) -> None:
    bottom = top + WAVE_HEIGHT
    min_length = MIN_BIT_LENGTH if wave.is_bit else MIN_BUS_LENGTH
    folds = [fold * strip.scale - strip.low for fold in strip.axis.folds]
    trace: list[Point] = []  # a bit is one line from end to end
    for are_short, group in groupby(strip.values(wave), lambda span: span.length < min_length):
        spans = list(group)
        if are_short and len(spans) > MAX_SHORT_VALUES:
            start = spans[0].start
            end = spans[-1].end
            drawing.box(start, top, end - start, WAVE_HEIGHT, fill=CROWDED_FILL, width=0.8)
            if wave.is_bit:
                trace += [(start, bottom), (end, bottom)]
        elif wave.is_bit:
            for span in spans:
                trace += _draw_bit_value(drawing, span, top)
        else:
            for span in spans:
                _draw_bus_value(drawing, span, top, folds, wave.is_unknown(span.text))
    if trace:
        drawing.line(*trace)
    for x in sorted({round(x) for x in strip.firings(wave)}):
        _draw_firing(drawing, x, top)


def _draw_firing(drawing: Drawing, x: float, top: float) -> None:
    """An arrow that stands on the event's line."""
    drawing.line((x, top + WAVE_HEIGHT), (x, top + 6))
    drawing.line((x - 3, top + 6), (x, top), (x + 3, top + 6), stroke=None, fill=INK)


def _draw_bit_value(drawing: Drawing, span: Span, top: float) -> list[Point]:
    """Shades the value if it is unknown, and gives its two points of the bit's line."""
    if span.text == "x":
        drawing.box(
            span.start, top, span.length, WAVE_HEIGHT, stroke=RED, fill=UNKNOWN_FILL, width=0.8
        )
    y = {"1": top, "0": top + WAVE_HEIGHT}.get(span.text, top + WAVE_HEIGHT / 2)
    return [(span.start, y), (span.end, y)]


def _draw_bus_value(
    drawing: Drawing, span: Span, top: float, folds: list[float], is_unknown: bool
) -> None:
    start, end, value = span
    middle = top + WAVE_HEIGHT / 2
    bottom = top + WAVE_HEIGHT
    slope = min(3, span.length / 2)
    drawing.line(
        (start, middle),
        (start + slope, top),
        (end - slope, top),
        (end, middle),
        (end - slope, bottom),
        (start + slope, bottom),
        (start, middle),
        fill=UNKNOWN_FILL if is_unknown else TINT,
        width=1,
    )
    room = _longest_unfolded(span, folds)
    if width_of(value, SMALL) + 4 < room.length:
        drawing.text((room.start + room.end) / 2, middle, value, "middle", size=SMALL)


def _longest_unfolded(span: Span, folds: list[float]) -> Span:
    """The longest piece of the span that no fold cuts."""
    pieces = []
    start = span.start
    for fold in folds:
        if span.start < fold < span.end:
            pieces.append(Span(start, fold, span.text))
            start = fold + FOLD_CLEARANCE
    pieces.append(Span(start, span.end, span.text))
    return max(pieces, key=lambda piece: piece.length)
