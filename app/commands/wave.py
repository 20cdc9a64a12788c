"""``tribit wave``"""

import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..terminal.progress import notice, working
from .shared import options as opt

MAX_BAUD = 10**12


class Radix(StrEnum):
    hex = "hex"
    dec = "dec"
    bin = "bin"


def wave(
    file: Annotated[Path, Argument(metavar="FILE.vcd")],
    signals: Annotated[
        list[str] | None,
        Option(
            "--signals",
            "-s",
            metavar="NAMES",
            help="Names, blocks or patterns. Default: the top block's.",
        ),
    ] = None,
    start: Annotated[str, Option("--start", "--from", metavar="TIME", help="As in 1.5ms.")] = "0",
    end: Annotated[str | None, Option("--end", "--to", metavar="TIME")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="An .svg or .png to write.")
    ] = None,
    serial: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Lines to decode, besides rx, tx and line.")
    ] = None,
    baud: Annotated[
        int | None, Option(min=1, max=MAX_BAUD, help="Default: from the shortest pulse.")
    ] = None,
    radix: Annotated[Radix, Option(case_sensitive=False, help="Of buses.")] = Radix.hex,
    fold: Annotated[bool, Option(help="Fold idle stretches.")] = True,
) -> None:
    """Draw signals of a waveform as a timing diagram."""
    from ...engine import InputError
    from ...engine.outputs import check_output, write_whole
    from ...explain.times import seconds
    from ...explain.timing_diagram import timing_diagram
    from ...explain.waves import SERIAL, Axis, decode_serial, read_waves
    from ...sim.captures.common import check_size

    if output and output.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{output}: -o takes the name of an .svg or .png file")
    for flag, names in ("--signals", signals), ("--serial", serial):
        if names and not opt.words(names):
            raise InputError(f"{flag} needs a name")
    first = seconds(start)
    until = None if end is None else seconds(end)
    if until is not None and until <= first:
        raise InputError(f"--end {end} is not after --start {start}")
    check_size(file)
    if output:
        check_output(output, [file])

    notices: list[str] = []
    with working(lambda: f"Reading {file}"):
        waves, last = read_waves(file, opt.words(signals), first, until, radix, notices.append)
    lines = [name.lower() for name in opt.words(serial)]
    if unknown := set(lines) - {each.name.lower() for each in waves if each.is_bit}:
        raise InputError(f"--serial {min(unknown)} is not among the one-bit signals drawn")
    for each in waves:
        if each.is_bit and (each.name.lower() in lines or SERIAL.search(each.name)):
            decode_serial(each, last, baud, notices.append)

    columns = shutil.get_terminal_size((100, 0)).columns
    figure = timing_diagram(waves, Axis(waves, first, last, fold), columns)
    if output:
        as_png = output.suffix.lower() == ".png"
        write_whole(output, figure.drawing.png() if as_png else figure.drawing.svg().encode())
        print(output)
    else:
        print("\n".join(figure.text))
    for sentence in notices:
        notice(sentence)
