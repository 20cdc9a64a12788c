"""``tribit boards`` and ``tribit doctor``"""

import textwrap

from typer import Context, Exit

from ..terminal.tables import print_table
from .shared import board_options as wired
from .shared import options as opt


def boards(
    context: Context,
    board: wired.AnyBoard = None,
    game: opt.Game = "3x3",
    serial: wired.Serial = None,
    keys: wired.Keys = None,
    one_each: wired.OneEach = False,
    matrix: wired.Matrix = None,
    chip_player: wired.ChipPlayer = None,
) -> None:
    """List the boards, or print one board's wiring for the options given."""
    from ...boards.pads import pin_of, request_pads
    from ...boards.wiring import advice

    if board is None:
        _list_boards()
        return
    setup = wired.setup_from(context)
    pads = request_pads(setup, setup.new_platform())
    print(f"{setup.board.title}, {setup.timing.clock_hz / 1e6:g} MHz")
    for title, on_header in ("On the board", False), ("Wire up", True):
        rows = [
            (link.label, "" if link.port == "segments" else pin_of(pad), link.purpose)
            for link, pad in pads.items()
            if link.purpose and bool(link.header_pin) == on_header
        ]
        if rows:
            print()
            print_table((title, "FPGA pin", "to" if on_header else "is"), rows)
    print()
    for line in advice(setup):
        print(textwrap.fill(line, 100))
    spare = len(setup.board.header) - sum(bool(link.header_pin) for link in pads)
    print(f"{spare} header pins are left.")


def _list_boards() -> None:
    from ...boards.catalogue import NAMES, find_board
    from ...boards.families import family_of
    from ...boards.setup import Setup
    from ...engine import Geometry

    rows = []
    for name in NAMES:
        setup = Setup(*find_board(name), Geometry.parse("3x3"))
        family = family_of(setup)
        tools = family.vendor_tool or f'pip install ".[{family.name}]"'
        rows.append((name, setup.board.title, str(len(setup.board.header)), tools))
    print_table(("Name", "Board", "Spare pins", "Built with"), rows)
    print("\n`tribit boards NAME` shows what its lights and buttons do, and how to wire up more.")


def doctor(context: Context, board: wired.AnyBoard = None) -> None:
    """Check the tools, USB devices and permissions that boards need."""
    from ...boards.tools.doctor import examine

    findings = list(examine(None if board is None else wired.setup_from(context)))
    for finding in findings:
        mark = "ok" if finding.found else "FIX" if finding.needed else "--"
        head = f"{mark:<4}{finding.subject}: "
        print(
            textwrap.fill(
                head + finding.detail, 100, subsequent_indent=" " * 4, break_on_hyphens=False
            )
        )
    if any(finding.needed and not finding.found for finding in findings):
        raise Exit(1)
