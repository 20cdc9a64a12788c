"""A timeline's past as the page draws it: the waveform, and the serial monitor's lines."""

from typing import Any

from ...explain.live import spelled
from ...sim.core.timeline import Timeline, changes_since
from ...sim.models.uart import Frame, frames_in
from .listener import MAX_LINE_BYTES, MonitorLine, printable

HOST_LINES = "host_rx", "host_tx"
CONSOLE_LINES = "controller.line_x", "controller.line_o", "console_x.tx", "console_o.tx"
NUMBERS = "bus_x", "bus_o", "number", "timer"
"""Wires whose names end so are shown in decimal."""
LINE_FEED = 10
BYTE_NAMES = {LINE_FEED: "LF", 13: "CR", 32: "␣"}
DAMAGED_BYTE = 255
PAUSE_BITS = 3
"""A longer gap between two bytes ends a line of the monitor."""


def history(
    timeline: Timeline, shown: list[str], since: int, device_bit: float, host_bit: float
) -> dict[str, Any]:
    """The waves that are ``shown``, and the monitor's lines, from that cycle on.

    ``since`` must be a moment of rest, so that no byte is cut in two. The two bit times are in
    cycles: each line is decoded at that of the side which receives it.
    """
    frames = {}
    for path in *HOST_LINES, *(path for path in CONSOLE_LINES if path in shown):
        bit_time = host_bit if path == "host_tx" else device_bit
        changes = changes_since(timeline.traces[path], since)
        frames[path] = frames_in(changes, bit_time, timeline.end)
    waves = [_wave(timeline, path, since, frames.get(path)) for path in shown]
    lines = []
    for path in HOST_LINES:
        lines += _monitor_lines(path, frames[path], PAUSE_BITS * device_bit)
    return {
        "waves": {"from": since, "items": waves},
        "lines": {"from": since, "items": sorted(lines)},
    }


def _wave(timeline: Timeline, path: str, since: int, frames: list[Frame] | None) -> dict[str, Any]:
    wire = timeline.simulation._wire(path)

    def text(value: int) -> str:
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
        text.append(DAMAGED_BYTE if frame.byte is None else frame.byte)
        end = round(frame.end)
        if frame.byte == LINE_FEED or following is None or following.start > end + pause:
            lines.append(MonitorLine(end, path, printable(bytes(text[:MAX_LINE_BYTES]))))
            text.clear()
    return lines
