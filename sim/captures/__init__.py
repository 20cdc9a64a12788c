"""Reads one channel of a logic analyser's capture, as a stream of levels."""

from pathlib import Path

from . import sigrok, table, vcd
from .common import CaptureError, Levels, check_size

__all__ = ["read_levels"]


def read_levels(file: Path, channel: str | None, samplerate: float | None = None) -> Levels:
    """With no ``channel``, the file must have just one. ``samplerate`` is for CSV that lacks it."""
    check_size(file)
    match file.suffix.lower():
        case ".sr":
            return sigrok.levels(file, channel)
        case ".vcd":
            return vcd.levels(file, channel)
        case ".csv" | ".tsv" | ".txt":
            return table.levels(file, channel, samplerate)
    raise CaptureError(f"{file}: a capture must be a .sr, .vcd or .csv file")
