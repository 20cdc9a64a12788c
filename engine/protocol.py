"""The lines of the host protocol, version 1, as bytes and back."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import xor

from .errors import DeviceError, InputError
from .games.ultimate import HOMES, UltimatePosition
from .geometry import Geometry
from .rules import EMPTY, SEATS, Move, Position, Result

VERSION = 1
MAX_CELL = 999
"""The largest cell number that a command's three digits can carry."""
LONGEST_LINE = 424
"""No line from a device has more bytes: 400 cells, and what stands around them."""

REASONS = {"R": "range", "E": "over", "T": "turn", "B": "occupied"}
_RESULTS: dict[str, Result] = {"X": "X", "O": "O", "D": "draw"}


@dataclass(frozen=True)
class Report:
    """The device's answer to one command or key press, with its whole state just after it.

    ``source`` is ``H`` for the host, ``K`` for keys or ``C`` for an on-chip player. ``verdict``
    is ``+`` done, ``=`` the answer to ``?``, ``!`` a damaged line, or a refusal.
    """

    source: str
    verdict: str
    position: Position
    line: str = ""
    """As it came, without its line end. Empty if it was lost, and worked out by asking again."""
    cause: str | None = None
    """The reason, where the verdict alone does not give it."""

    @property
    def reason(self) -> str | None:
        """Why a move was refused: ``range``, ``over``, ``turn``, ``occupied``, ``closed`` or
        ``forbidden``; else ``None``."""
        return self.cause or REASONS.get(self.verdict)

    @property
    def is_new_game(self) -> bool:
        return self.verdict == "+" and not self.position.cells.strip(EMPTY)


@dataclass(frozen=True)
class Identity:
    """The device's answer to ``I``."""

    version: int
    game: str


def require_progress(before: Position, cell: Move, report: Report | None) -> None:
    """Stop a program from offering the same legal move for ever to a device that is faulty."""
    if report and report.position.marked() == before.marked() and cell != "pass":
        what = f"refused it ({report.reason})" if report.reason else "did not store it"
        raise DeviceError(f"{before.to_move}{cell} is a legal move, but the device {what}")


def check_cell(cell: Move) -> int:
    if isinstance(cell, str) or not 0 <= cell <= MAX_CELL:
        raise InputError(f"there is no cell {cell}, and a device takes no number above {MAX_CELL}")
    return cell


def checksum(data: bytes) -> int:
    return reduce(xor, data, 0)


def encode(command: str) -> bytes:
    """A command in the form that no single fault can turn into another: ``$X5*49`` and LF."""
    body = b"$" + command.encode("ascii")
    return b"%b*%02X\n" % (body, checksum(body))


def decode(line: bytes, geometry: Geometry | None) -> Report | Identity | None:
    """Read one line from the device, CR LF included. Anything not exactly right gives ``None``.

    Reports can be read only once the geometry is known.
    """
    framed = re.fullmatch(rb"([ -~]+)\*([0-9A-F]{2})\r\n", line)
    if not framed or checksum(framed[1]) != int(framed[2], 16):
        return None
    text = framed[1].decode("ascii")
    if identity := re.fullmatch(r"tribit ([0-9]+) (\S+)", text):
        return Identity(int(identity[1]), identity[2])
    report = re.fullmatch(r"([HKC])([+=!RETB]) ([XO.-]+) ([xoXOD])( [XO.]{9})?", text)
    if not report or geometry is None or len(report[3]) != geometry.cells:
        return None
    source, verdict, shown, state, owners = report.groups()
    if bool(owners) != geometry.ultimate or ("-" in shown and not owners):
        return None
    cells = shown.replace("-", EMPTY)
    o_next, left = geometry.turn_after(len(cells) - cells.count(EMPTY))
    seat = SEATS[state == "o" if state in "xo" else o_next]
    position = replace(
        Position.start(geometry),
        cells=cells,
        to_move=seat,
        result=_RESULTS.get(state, "unfinished"),
        left=left,
    )
    if isinstance(position, UltimatePosition):
        targets = {
            HOMES[cell][0]
            for cell, mark in enumerate(shown, 1)
            if mark == EMPTY and not position.over
        }
        position = replace(position, owners=owners[1:], targets=tuple(sorted(targets)))
    return Report(source, verdict, position, line.decode("ascii").rstrip())


def spell(source: str, verdict: str, position: Position) -> bytes:
    """The report that a device should send."""
    state = {"unfinished": position.to_move.lower(), "draw": "D"}.get(position.result)
    cells, owners = position.cells, ""
    if isinstance(position, UltimatePosition):
        closed = (
            mark == EMPTY and HOMES[n][0] not in position.targets for n, mark in enumerate(cells, 1)
        )
        cells = "".join("-" if shut else mark for mark, shut in zip(cells, closed, strict=True))
        owners = f" {position.owners}"
    body = f"{source}{verdict} {cells} {state or position.result}{owners}".encode("ascii")
    return b"%b*%02X\r\n" % (body, checksum(body))
