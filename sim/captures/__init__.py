"""Reads one channel of a logic analyser's capture, as a stream of levels."""

from pathlib import Path

from . import sigrok, table, vcd_levels
from .common import CaptureError, Levels, Notify, check_size, say_nothing

__all__ = ["read_levels"]


def read_levels(
    file: Path, channel: str | None, samplerate: float | None = None, notify: Notify = say_nothing
) -> Levels:
    """Read a channel of a sigrok, VCD or CSV file, told apart by its suffix.

    With no ``channel``, the file must have just one. ``samplerate``, in Hz, is for CSV that lacks
    it. The file is read as the levels are asked for, so that too can raise ``CaptureError``.
    ``notify`` is told of whatever had to be guessed or left out.
    """
    check_size(file)
    if samplerate and file.suffix.lower() in (".sr", ".vcd"):
        notify(f"{file} has its own times, so --samplerate is not used.")
    match file.suffix.lower():
        case ".sr":
            return sigrok.levels(file, channel)
        case ".vcd":
            return vcd_levels.levels(file, channel, notify)
        case ".csv" | ".tsv" | ".txt":
            return table.levels(file, channel, samplerate, notify)
    raise CaptureError(f"{file}: a capture must be a .sr, .vcd or .csv file")
