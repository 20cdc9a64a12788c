"""A timeline's past as the page draws it: the waveform, and the serial monitor's lines."""

from functools import cache
from typing import Any

from ...explain.live import spelled
from ...sim.core.timeline import TOO_BUSY, Changes, Timeline, changes_since, index_at, value_at
from ...sim.models.uart import FRAME_BITS, Frame, frames_in
from .host_line import HostLine
from .listener import MAX_LINE_BYTES, MonitorLine, printable

HOST_LINES = "host_rx", "host_tx"
CONSOLE_LINES = "controller.line_x", "controller.line_o", "console_x.tx", "console_o.tx"
RECEIVER = "host_link.serial_rx.data", "host_link.serial_rx.valid", "host_link.serial_rx.error"
"""The outputs of the device's receiver on the host's line."""
NUMBERS = "bus_x", "bus_o", "number", "timer"
"""Wires whose names end so are shown in decimal."""
LINE_FEED = 10
BYTE_NAMES = {LINE_FEED: "LF", 13: "CR", 32: "␣"}
DAMAGED_BYTE = 255
PAUSE_BITS = 3
"""A longer gap between two bytes ends a line of the monitor."""


def history(
    timeline: Timeline, host: HostLine, shown: list[str], since: int, device_bit: int
) -> dict[str, Any]:
    """The waves that are ``shown``, and the monitor's lines, from that cycle on.

    ``since`` must be a moment of rest, so that no byte is cut in two. ``device_bit`` is in cycles.
    Each of the host's two lines shows the bytes that its receiver got.
    """
    frames = {
        "host_rx": _received_by_device(timeline, since, device_bit),
        "host_tx": host.frames(since),
    }
    for path in CONSOLE_LINES:
        if path in shown:
            frames[path] = _decoded(timeline, path, since, device_bit)
    waves = [_wave(timeline, path, since, frames.get(path)) for path in shown]
    lines = []
    for path in HOST_LINES:
        lines += _monitor_lines(path, frames[path], PAUSE_BITS * device_bit)
    return {
        "waves": {"from": since, "items": waves},
        "lines": {"from": since, "items": sorted(lines)},
    }


def _decoded(timeline: Timeline, path: str, since: int, bit: int) -> list[Frame]:
    return frames_in(changes_since(timeline.traces[path], since), bit, timeline.end)


def _received_by_device(timeline: Timeline, since: int, bit: int) -> list[Frame]:
    """Read from its own receiver, which outvotes spikes. A user's host link need not have ours."""
    traces = timeline.traces
    if not all(path in traces for path in RECEIVER):
        return _decoded(timeline, "host_rx", since, bit)
    data, valid, error = (traces[path] for path in RECEIVER)
    frames = []
    for strobe, intact in (valid, True), (error, False):
        for cycle, level in changes_since(strobe, since):
            if level == 1:
                start = max(since, _start_of_frame(traces["host_rx"], cycle, bit))
                frames.append(Frame(start, cycle, value_at(data, cycle) & 0xFF, intact))
    return sorted(frames, key=lambda frame: frame.end)


def _start_of_frame(line: Changes, received_at: int, bit: int) -> int:
    """The falling edge of the start bit, if it is where it should be."""
    expected = received_at - FRAME_BITS * bit
    index = index_at(line, expected + bit)
    falls = [cycle for cycle, level in line[max(0, index - 1) : index + 1] if level == 0]
    return max([expected - bit, *falls])


def _wave(timeline: Timeline, path: str, since: int, frames: list[Frame] | None) -> dict[str, Any]:
    wire = timeline.simulation._wire(path)

    @cache
    def text(value: int) -> str:
        if value == TOO_BUSY:
            return "too busy to draw"
        return str(value) if path.endswith(NUMBERS) else spelled(value, wire.width, wire.states)

    changes = changes_since(timeline.traces[path], since)
    labelled = None
    if frames is not None:
        labelled = [(frame.start, round(frame.end), _label(frame.byte, path)) for frame in frames]
    return {
        "path": path,
        "bit": wire.width == 1 and not wire.states,
        "changes": [(cycle, text(value)) for cycle, value in changes],
        "frames": labelled,
    }


@cache
def _label(byte: int | None, path: str) -> str:
    """The host's lines carry text, and a console's a cell's number."""
    if byte is None:
        return "error"
    if path not in HOST_LINES:
        return str(byte)
    return BYTE_NAMES.get(byte, printable(bytes([byte])))


def _monitor_lines(path: str, frames: list[Frame], pause: float) -> list[MonitorLine]:
    """Each line ends with its line feed, or with a pause."""
    lines = []
    text = bytearray()
    for frame, following in zip(frames, [*frames[1:], None], strict=False):
        is_dropped = path == "host_rx" and not frame.intact  # a PC keeps such a byte
        text.append(DAMAGED_BYTE if is_dropped else frame.data)
        end = round(frame.end)
        if frame.byte == LINE_FEED or following is None or following.start > end + pause:
            lines.append(MonitorLine(end, path, printable(bytes(text[:MAX_LINE_BYTES]))))
            text.clear()
    return lines
