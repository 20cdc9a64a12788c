"""The host's end of the protocol. It believes only what the device reports, intact."""

from contextlib import suppress
from dataclasses import replace

from .errors import DeviceError, InputError
from .games.names import built_in
from .geometry import Geometry
from .pipe import Pipe
from .protocol import MAX_LINE, VERSION, Identity, Report, check_cell, decode, encode
from .record import Record
from .rules import EMPTY, Move, Position, Seat, cell_of

ATTEMPTS = 3
THINKING_TIME = 0.05
"""Seconds that the on-chip player may take, on the largest field with a slow clock."""
FLOOD_PATIENCES = 6
"""Reports that keep coming with no gap, for so many times the wait for an answer, are a flood."""
_ANSWERS = {"I": "I", "?": "=", "N": "+"}
"""The verdict that answers each command. An identity counts as the verdict ``I``."""
_ANSWERS_TO_MOVES = "+RETB"


class _LostStep(Exception):
    """A time-out, a damaged line or a ``!``: the host no longer knows what the device did."""


def _game_of(identity: Identity, given: Geometry | None) -> Geometry:
    """The game that a device names: ``given`` if that has its name, and else a built-in one."""
    with suppress(InputError):
        geometry = given if given and given.name == identity.game else built_in(identity.game)
        if geometry.in_hardware:
            return geometry
    raise DeviceError(
        f"the device plays a game unknown here: {identity.game} (give its file as --game)"
    )


def _with_cause(answer: Report, cell: int) -> Report:
    """The device has one verdict for a cell that is taken and for one in a closed field."""
    position = answer.position
    is_empty = position.cells[cell - 1 : cell] == EMPTY
    if answer.verdict == "B" and is_empty and position.geometry.inner_fields:
        return replace(answer, cause="closed")
    return answer


def _flood() -> DeviceError:
    return DeviceError(
        "timed out: the device sends reports without end. Is a key stuck or its pin floating, or "
        "is the line noisy?"
    )


class Client:
    """Talks to one device over one pipe, a command at a time.

    Making a client synchronises with the device and asks who it is and how the game stands; it
    does not start a new game. Every method either succeeds, recovering from line faults on the
    way, or raises :class:`DeviceError` within a bounded time.

    ``game`` is needed only for a user's own game, of which the device knows just the name.
    """

    def __init__(self, pipe: Pipe, game: Geometry | None = None) -> None:
        self._pipe = pipe
        self._inbox = b""
        self._heard = 0
        self._is_flooded = False
        self._backlog_seconds = 0.0
        """How long :meth:`wait` has been reading since it last found the line quiet."""
        self._geometry: Geometry | None = None
        self._restarted_by_key = False
        self._chip_reports: dict[int, Report] = {}

        identity = self._resynchronise("I")
        assert isinstance(identity, Identity)
        if identity.version != VERSION:
            raise DeviceError(f"the device speaks protocol {identity.version}, not {VERSION}")
        self._geometry = _game_of(identity, game)
        self._record = Record(Position.start(self._geometry))
        self.refresh()

    @property
    def position(self) -> Position:
        """The position in the device's latest report."""
        return self._record.position

    @property
    def moves(self) -> list[Move]:
        """The cells marked in this game, in order as far as the reports have shown it."""
        return list(self._record.moves)

    def refresh(self) -> Position:
        """Ask the device how the game stands."""
        try:
            self._ask("?")
        except _LostStep:
            self._resynchronise("?")
        return self.position

    def new_game(self) -> None:
        """Clear the device's field."""
        for _ in range(ATTEMPTS):
            try:
                self._ask("N")
                return
            except _LostStep:
                self._resynchronise("?")
                if not self._record.moves:
                    return
        raise self._failure()

    def move(self, cell: Move, seat: Seat | None = None) -> Report | None:
        """Play a move chosen for :attr:`position`, by default for the side to move.

        Returns the device's verdict, or ``None`` if keys changed the position first, so that the
        move has to be chosen again.
        """
        cell = check_cell(cell)
        before = self.position
        seat = seat or before.to_move
        for _ in range(ATTEMPTS):
            while self.wait(0):
                pass
            if self.position != before:
                return None
            self._restarted_by_key = False
            try:
                answer = self._ask(f"{seat}{cell}")
                assert isinstance(answer, Report)
            except _LostStep:
                self._resynchronise("?")
                answer = None
            landed = self._marked(cell, seat)
            if self._restarted_by_key or not self._record.continues(before):
                if landed:  # in a game that it was not chosen for
                    self.new_game()
                return None
            if answer:
                return _with_cause(answer, cell)
            if landed and before.cells[cell - 1] == EMPTY:
                return Report("H", "+", self.position)
        raise self._failure()

    def let_chip_move(self) -> dict[int, Report]:
        """Give the on-chip player the side to move, for one turn.

        Returns each cell that the side marked, with its report.
        """
        before = self.position
        self._chip_reports.clear()
        self._give_seat(f"A{before.to_move}")
        time_for_mark = self._patience() + THINKING_TIME
        deadline = self._pipe.now() + max(before.geometry.marks) * time_for_mark
        while self.position.to_move == before.to_move and not self.position.over:
            if self._pipe.now() > deadline or not self.wait(time_for_mark):
                break
        self._give_seat("A-")
        if self.position == before:
            raise DeviceError("timed out: the on-chip player did not move")
        added = [cell for cell in map(cell_of, self.moves) if before.cells[cell - 1] == EMPTY]
        unheard = Report("C", "+", self.position)
        return {
            cell: self._chip_reports.get(cell, unheard)
            for cell in added
            if self._marked(cell, before.to_move)
        }

    def wait(self, timeout: float) -> Report | None:
        """The next report that the host did not ask for, such as a key press, or ``None``.

        If that report was damaged, the answer to ``?`` comes in its place. A flood of reports
        raises :class:`DeviceError`, so a loop that reads until ``None`` always ends.
        """
        start = self._pipe.now()
        self._inbox = self._inbox or self._read(0)
        if not self._inbox:
            self._backlog_seconds = 0
            return self._next_report(timeout) if timeout > 0 else None
        if self._backlog_seconds > FLOOD_PATIENCES * self._patience():
            self._backlog_seconds = 0
            raise _flood()
        report = self._next_report(timeout)
        self._backlog_seconds += self._pipe.now() - start
        return report

    def _next_report(self, timeout: float) -> Report | None:
        try:
            message = self._receive(self._pipe.now() + timeout)
            if not isinstance(message, Identity):
                return message
        except _LostStep:
            pass
        state = self._resynchronise("?")
        assert isinstance(state, Report)
        return state

    def _give_seat(self, command: str) -> None:
        for _ in range(ATTEMPTS):
            try:
                self._ask(command)
                return
            except _LostStep:
                self._resynchronise("?")
        raise DeviceError(f"the device refuses {command}: it was built with no on-chip player")

    def _marked(self, cell: int, seat: Seat) -> bool:
        return cell > 0 and self.position.cells[cell - 1 : cell] == seat

    def _ask(self, command: str) -> Report | Identity:
        """Send one command and wait for its answer, taking in key reports meanwhile."""
        self._pipe.write(encode(command))
        deadline = self._pipe.now() + self._patience()
        while message := self._receive(deadline):
            if isinstance(message, Report) and message.source != "H":
                if self._pipe.now() > deadline:
                    break
                continue
            verdict = message.verdict if isinstance(message, Report) else "I"
            if verdict in _ANSWERS.get(command, _ANSWERS_TO_MOVES):
                return message
            break
        raise _LostStep

    def _receive(self, deadline: float) -> Report | Identity | None:
        """The next line if one starts before the deadline. A line once started must finish."""
        self._inbox = self._inbox or self._read(deadline - self._pipe.now())
        if not self._inbox:
            return None
        deadline = self._pipe.now() + self._patience()
        while b"\n" not in self._inbox:
            if self._pipe.now() >= deadline or len(self._inbox) > MAX_LINE:
                raise _LostStep
            self._inbox += self._read(deadline - self._pipe.now())
        line, end, self._inbox = self._inbox.partition(b"\n")
        message = decode(line + end, self._geometry)
        if message is None:
            raise _LostStep
        if isinstance(message, Report):
            self._record.follow(message.position)
            if message.source == "K" and message.is_new_game:
                self._restarted_by_key = True
            if message.source == "C" and self._record.moves:
                self._chip_reports[self.position.last] = message
        return message

    def _resynchronise(self, question: str) -> Report | Identity:
        self._heard = 0
        self._is_flooded = False
        for _ in range(ATTEMPTS):
            # `#` spoils any half-received line. A bare line end would carry out a stray `N`.
            self._pipe.write(b"#\n")
            self._discard_until_quiet()
            try:
                return self._ask(question)
            except _LostStep:
                pass
        raise self._failure()

    def _discard_until_quiet(self) -> None:
        """If the line never falls quiet, what came last tells a flood of reports from noise."""
        self._inbox = b""
        quiet = self._pipe.latency + self._time_for(6)
        deadline = self._pipe.now() + self._patience() + self._time_for(16 * MAX_LINE)
        latest = b""
        while data := self._read(quiet):
            latest = (latest + data)[-4 * MAX_LINE :]
            if self._pipe.now() >= deadline:
                lines = [decode(line, self._geometry) for line in latest.splitlines(keepends=True)]
                self._is_flooded = any(isinstance(line, Report) for line in lines)
                return

    def _read(self, timeout: float) -> bytes:
        data = self._pipe.read(max(timeout, 0))
        self._heard += len(data)
        return data

    def _time_for(self, frames: int) -> float:
        return frames * 10 / self._pipe.baud

    def _patience(self) -> float:
        """Time for an answer that waits behind a report from each of the device's keys."""
        line = self._geometry.cells + 24 if self._geometry else MAX_LINE
        return 8 * self._pipe.latency + self._time_for(5 * line)

    def _failure(self) -> DeviceError:
        baud = f"{self._pipe.baud:.0f} baud"
        if self._is_flooded:
            return _flood()
        if self._heard:
            return DeviceError(
                f"timed out: the device's answers make no sense. Is it running at {baud}, is the "
                "line noisy, or is this another device's port?"
            )
        return DeviceError(
            "timed out: the device is silent. Is it powered, flashed and out of reset, is this "
            f"its port and free, are RX and TX crossed, and is it running at {baud}?"
        )
