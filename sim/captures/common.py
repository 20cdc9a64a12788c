"""What the readers of captures share."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

GIGABYTE = 10**9
MAX_BYTES = 2 * GIGABYTE
MAX_LINE = 1_000_000
"""In characters."""
MAX_NAMES_SHOWN = 24
MAX_CHARACTERS_QUOTED = 40
MIN_HERTZ = 1e-3
MAX_HERTZ = 1e15

_PREFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}

Levels = Iterator[tuple[float, int]]
"""Seconds, and the level from then on. A level may repeat; the last entry is the capture's end."""
Notify = Callable[[str], None]
"""Is given a sentence for the user, about something that was guessed or left out."""


class CaptureError(ValueError):
    """A capture or waveform that cannot be read, or that lacks what was asked of it."""


def say_nothing(sentence: str) -> None:
    """The ``Notify`` of a caller that has no user to tell."""


def check_size(file: Path) -> None:
    """Refuse a file that is empty, too large to read, or of no known size."""
    size = file.stat().st_size
    if not file.is_file():
        raise CaptureError(f"{file} is a folder, a pipe or a device: name an ordinary file")
    if size > MAX_BYTES:
        raise CaptureError(f"{file} is larger than the limit of {MAX_BYTES // GIGABYTE} GB")
    if not size:
        raise CaptureError(f"{file} is empty")


def lines_of(file: Path) -> Iterator[str]:
    """A text file's lines, one at a time. A line that could fill the memory is refused."""
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        while line := stream.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise CaptureError(
                    f"{file} has a line longer than the limit of {MAX_LINE} characters"
                )
            yield line


def pick_channel(file: Path, names: Sequence[str], wanted: str | None) -> int:
    """The index of the name that is meant. ``wanted`` may be ``None`` if there is only one."""
    if wanted is None and len(names) == 1:
        return 0
    found = _best_matches(names, (wanted or "").strip())
    if len(found) == 1:
        return found[0]
    if found:
        raise CaptureError(f"{wanted!r} could be {listed([names[index] for index in found])}")
    problem = "needs --channel" if wanted is None else f"has no channel {wanted!r}"
    raise CaptureError(f"{file} {problem}; it has {listed(names) or 'none'}")


def _best_matches(names: Sequence[str], text: str) -> list[int]:
    """The names that are the text; or else are it in another case; or else are paths to it."""
    lower = text.lower()
    exact = [index for index, name in enumerate(names) if name == text]
    in_any_case = [index for index, name in enumerate(names) if name.lower() == lower]
    paths = [index for index, name in enumerate(names) if name.lower().endswith(f".{lower}")]
    return exact or in_any_case or paths


def listed(names: Sequence[str]) -> str:
    """Names for a message, with commas between them. A long list is cut short."""
    shown = ", ".join(names[:MAX_NAMES_SHOWN])
    if len(names) > MAX_NAMES_SHOWN:
        return f"{shown} and {len(names) - MAX_NAMES_SHOWN} more"
    return shown


def quoted(text: str) -> str:
    """A piece of a file, for a message."""
    return repr(text[:MAX_CHARACTERS_QUOTED])


def hertz(text: str) -> float | None:
    """Read a rate such as ``625 kHz``. Gives ``None`` for other text, or an impossible rate."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([kmg]?)(?:hz)?\s*", text.lower())
    if not match:
        return None
    number, prefix = match.groups()
    rate = float(number) * _PREFIXES[prefix]
    return rate if MIN_HERTZ <= rate <= MAX_HERTZ else None
