"""Reads one channel of a logic analyser's capture, as a stream of levels."""

from pathlib import Path

from . import sigrok, table, vcd
from .common import CaptureError, Levels, check_size

__all__ = ["read_levels"]


def read_levels(file: Path, channel: str | None, samplerate: float | None = None) -> Levels:
    """Read a channel of a sigrok, VCD or CSV file, told apart by its suffix.

    With no ``channel``, the file must have just one. ``samplerate``, in Hz, is for CSV that lacks
    it. The file is read as the levels are asked for, so that too can raise ``CaptureError``.
    """
    check_size(file)
    match file.suffix.lower():
        case ".sr":
            return sigrok.levels(file, channel)
        case ".vcd":
            return vcd.levels(file, channel)
        case ".csv" | ".tsv" | ".txt":
            return table.levels(file, channel, samplerate)
    raise CaptureError(f"{file}: a capture must be a .sr, .vcd or .csv file")
