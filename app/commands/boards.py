"""``tribit boards``"""

import textwrap

from typer import Context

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
    on_board = []
    on_header = []
    for link, pad in pads.items():
        if link.purpose:
            pin = "" if link.port == "segments" else pin_of(pad)
            rows = on_header if link.header_pin else on_board
            rows.append((link.label, pin, link.purpose))
    if on_board:
        print()
        print_table(("On the board", "FPGA pin", "is"), on_board)
    if on_header:
        print()
        print_table(("Wire up", "FPGA pin", "to"), on_header)
    print()
    for line in advice(setup):
        print(textwrap.fill(line, 100))
    used = [link for link in pads if link.header_pin]
    print(f"{len(setup.board.header) - len(used)} header pins are left.")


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
