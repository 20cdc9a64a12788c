"""Which signals of a waveform a user's patterns mean, and what to call their rows."""

from fnmatch import fnmatchcase
from pathlib import Path

from ..sim.captures.common import CaptureError, Notify, listed
from ..sim.captures.vcd_signals import Signal, split_selection, unescaped

MAX_SIGNALS = 40
MAX_NAME_LENGTH = 48


def choose(file: Path, signals: list[Signal], patterns: list[str], notify: Notify) -> list[Signal]:
    """With no pattern, the signals of the highest scope that has any."""
    if not signals:
        raise CaptureError(f"{file} holds no signals")
    if not patterns:
        top = _highest(signals)
        if len(top) > MAX_SIGNALS:
            notify(f"The first {MAX_SIGNALS} of {len(top)} signals are drawn: use --signals.")
        return top[:MAX_SIGNALS]

    chosen = []
    for pattern in patterns:
        name = unescaped(pattern)
        found = _named(signals, name) or _selected(signals, name) or _in_block(signals, name)
        if not found:
            paths = [signal.path for signal in sorted(signals, key=_depth)]
            raise CaptureError(f"no signal matches {pattern!r}; {file} has {listed(paths)}")
        chosen += found if "*" in pattern else _highest(found)
    chosen = list(dict.fromkeys(chosen))
    if len(chosen) > MAX_SIGNALS:
        raise CaptureError(f"{len(chosen)} signals match, and a figure takes up to {MAX_SIGNALS}")
    return chosen


def _named(signals: list[Signal], pattern: str) -> list[Signal]:
    """The signals whose paths end in the pattern, with or without their bits.

    Letter case counts only where it tells them apart, as it does ``q`` and ``Q``.
    """
    found = [
        signal
        for signal in signals
        if _ends_in(signal.path, pattern) or _ends_in(signal.bare_path, pattern)
    ]
    exact = [signal for signal in found if f".{signal.bare_path}".endswith(f".{pattern}")]
    return exact or found


def _selected(signals: list[Signal], pattern: str) -> list[Signal]:
    """The bits that a pattern such as ``data[7:4]`` picks from vectors."""
    name, indices = split_selection(pattern)
    if indices is None:
        return []
    selections = [signal.select(indices) for signal in _named(signals, name)]
    return [selection for selection in selections if selection]


def _in_block(signals: list[Signal], pattern: str) -> list[Signal]:
    """The signals of a scope, or the fields of a structure that was dumped as ``name.field``."""
    found = []
    for signal in signals:
        structure, _, _ = signal.path.rpartition(".")
        if _ends_in(".".join(signal.scope), pattern) or _ends_in(structure, pattern):
            found.append(signal)
    return found


def _ends_in(path: str, pattern: str) -> bool:
    glob = "*." + _plain(pattern).replace("[", "[[]")  # a bracket is literal
    return fnmatchcase(f".{_plain(path)}", glob)


def _plain(path: str) -> str:
    return path.lower().replace("/", ".")


def _depth(signal: Signal) -> int:
    return len(signal.scope)


def _highest(signals: list[Signal]) -> list[Signal]:
    depth = min(map(_depth, signals))
    return [signal for signal in signals if _depth(signal) == depth]


def row_names(signals: list[Signal]) -> list[str]:
    """Each one's own name, after as many of its scopes as tell it from the others.

    A very long name loses its beginning, if the rest still tells it apart.
    """
    paths = {(*signal.scope, signal.label) for signal in signals}
    names = [_distinct_ending((*signal.scope, signal.label), paths) for signal in signals]
    return [_shortened(name, names) for name in names]


def _distinct_ending(path: tuple[str, ...], paths: set[tuple[str, ...]]) -> str:
    others = paths - {path}
    for length in range(1, len(path)):
        if all(other[-length:] != path[-length:] for other in others):
            return ".".join(path[-length:])
    return ".".join(path)


def _shortened(name: str, names: list[str]) -> str:
    ending = name[3 - MAX_NAME_LENGTH :]
    is_distinct = sum(other.endswith(ending) for other in names) == 1
    if len(name) > MAX_NAME_LENGTH and is_distinct:
        return f"...{ending}"
    return name
