"""``tribit export``"""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options as opt
from .progress import working


class Language(StrEnum):
    verilog = "verilog"
    rtlil = "rtlil"


def export(
    language: Annotated[Language, Argument(case_sensitive=False, help="What to write.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")
    ] = Path("build"),
    game: opt.Game = "3x3",
    block: Annotated[
        str, Option(metavar="NAME", help="One block, such as win_logic or decoder:2.")
    ] = "tribit",
    timing: Annotated[
        opt.TimingName,
        Option(case_sensitive=False, help="The timing that the three options below adjust."),
    ] = opt.TimingName.board,
    clock_hz: Annotated[int | None, Option(help="Default: 12000000.")] = None,
    baud: Annotated[int | None, Option(help="Default: 115200.")] = None,
    debounce_us: Annotated[float | None, Option(help="Default: 10000.")] = None,
    chip_player: opt.ChipPlayer = False,
) -> None:
    """Write the circuit, or one block of it, as HDL, and print the file's name."""
    from ..engine import Geometry
    from ..hdl import Timing
    from ..hdl.catalogue import find_kind
    from ..netlist.export import SUFFIXES, to_raw
    from ..netlist.from_amaranth import read

    given = {"clock_hz": clock_hz, "baud": baud, "debounce_us": debounce_us}
    chosen = replace(Timing.named(timing), **{k: v for k, v in given.items() if v is not None})
    kind = find_kind(block, Geometry.parse(game), chosen, chip_player)
    if output.exists() and not output.is_dir():
        raise NotADirectoryError(f"{output} is a file, and -o takes a folder")
    output.mkdir(parents=True, exist_ok=True)

    slow_start = " (the first time, Yosys needs about 20 s to get ready)"
    with working(lambda: f"Writing {kind.name}" + slow_start * (language == "verilog")):
        text = to_raw(read(kind.make()), kind.name, language)
    file = output / (kind.name + SUFFIXES[language])
    file.write_text(text, encoding="utf-8", newline="\n")
    print(file)
