"""What the readers of captures share."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

MAX_BYTES = 2_000_000_000
MAX_LINE = 1_000_000
MAX_NAMES_SHOWN = 24

Levels = Iterator[tuple[float, int]]
"""Seconds, and the level from then on. A level may repeat; the last entry is the capture's end."""


class CaptureError(ValueError):
    """A capture or waveform that cannot be read, or that lacks what was asked of it."""


def check_size(file: Path) -> None:
    if (size := file.stat().st_size) > MAX_BYTES:
        raise CaptureError(f"{file} is larger than the limit of {MAX_BYTES // 10**9} GB")
    if not size:
        raise CaptureError(f"{file} is empty")


def lines_of(file: Path) -> Iterator[str]:
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        while line := stream.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise CaptureError(
                    f"{file} has a line longer than the limit of {MAX_LINE} characters"
                )
            yield line


def pick(file: Path, names: Sequence[str], wanted: str | None) -> int:
    """Which name is meant. Its case, and the start of a dotted path, may be left to us."""
    if wanted is None and len(names) == 1:
        return 0
    text = (wanted or "").strip()
    for fits in (
        lambda name: name == text,
        lambda name: name.lower() == text.lower(),
        lambda name: name.lower().endswith("." + text.lower()),
    ):
        found = [index for index, name in enumerate(names) if fits(name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise CaptureError(f"{wanted!r} could be {listed([names[index] for index in found])}")
    problem = "needs --channel" if wanted is None else f"has no channel {wanted!r}"
    raise CaptureError(f"{file} {problem}; it has {listed(names) or 'none'}")


def listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_SHOWN
    return ", ".join(names[:MAX_NAMES_SHOWN]) + f" and {more} more" * (more > 0)


def hertz(text: str) -> float | None:
    """A rate such as ``625 kHz``."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([kmg]?)(?:hz)?\s*", text.lower())
    return float(match[1]) * 1000 ** " kmg".index(match[2] or " ") or None if match else None
