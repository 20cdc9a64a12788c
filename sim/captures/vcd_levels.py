"""One wire of a value change dump, as a capture."""

from pathlib import Path

from .common import CaptureError, Levels, Notify, pick_channel
from .vcd import VcdFile
from .vcd_signals import Signal, split_selection, unescaped


def levels(file: Path, channel: str | None, notify: Notify) -> Levels:
    """The levels of a wire, or of a bit of a vector. Unknown or floating counts as idle, or 1.

    Times are from the wire's first value, so that a late start costs them no precision.
    """
    dump = VcdFile(file, notify)
    wire = _pick_wire(file, dump.header.signals, channel)
    first_tick = None
    level = 1
    was_known = False
    turns_unknown = False
    for tick, _, value in dump.changes([wire]):
        if not value.is_bits:
            raise CaptureError(f"{file}: {wire.path} holds text or real numbers, not levels")
        if first_tick is None:
            first_tick = tick
        if value.text != "x":
            was_known = True
        elif was_known:
            turns_unknown = True
        level = 0 if value.text == "0" else 1
        yield dump.seconds(tick - first_tick), level
    if first_tick is not None:
        yield dump.seconds(dump.tick - first_tick), level
    if turns_unknown:
        notify(f"{wire.path} turns unknown, which counts as idle: bytes there may be wrong.")


def _pick_wire(file: Path, signals: list[Signal], channel: str | None) -> Signal:
    wires = [wire for signal in signals for wire in _wires_of(signal)]
    if channel is None:
        meant = wires
    else:
        channel = unescaped("".join(channel.split()))  # as the header's names are
        meant = _named(wires, channel) or _selected(signals, channel)
    # One wire often appears in several scopes. Any of its names will do.
    if len({wire.variables for wire in meant}) == 1:
        return meant[0]
    if channel and not any(wire.label == channel for wire in meant):
        _refuse_if_vector(file, signals, channel)
    wires = meant or wires
    return wires[pick_channel(file, _names(wires), channel)]


def _wires_of(signal: Signal) -> list[Signal]:
    """The signal if it is one bit, or else those of its bits that were declared one by one."""
    if signal.is_event:
        return []
    if signal.width == 1:
        return [signal]
    return [
        Signal(signal.scope, signal.name, (variable,), variable.indices, shows_indices=True)
        for variable in signal.variables
        if len(variable.indices) == 1
    ]


def _named(signals: list[Signal], name: str) -> list[Signal]:
    """The signals whose paths end in the name, with or without their bits."""
    ending = f".{name}"
    return [
        signal
        for signal in signals
        if f".{signal.path}".endswith(ending) or f".{signal.bare_path}".endswith(ending)
    ]


def _selected(signals: list[Signal], channel: str) -> list[Signal]:
    """The bits that a channel such as ``pins[2]`` may mean."""
    name, indices = split_selection(channel)
    if indices is None or len(indices) > 1:
        return []
    bits = [signal.select(indices) for signal in _named(signals, name)]
    return [bit for bit in bits if bit]


def _refuse_if_vector(file: Path, signals: list[Signal], channel: str) -> None:
    for signal in _named(signals, channel):
        if signal.width > 1:
            example = f"{signal.name}[{signal.indices[-1]}]"
            raise CaptureError(f"{file}: {channel} has {signal.width} bits; name one, as {example}")


def _names(wires: list[Signal]) -> list[str]:
    """Bare names if all the wires are in one scope, and else their paths."""
    if len({wire.scope for wire in wires}) == 1:
        return [wire.label for wire in wires]
    return [wire.path for wire in wires]
