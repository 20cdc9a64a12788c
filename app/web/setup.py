"""What the command line chose. Every file of a user's is read here, before any page connects."""

from functools import lru_cache
from pathlib import Path
from threading import RLock

from ...engine import Client, Geometry, InputError, Pipe, Player, make_player
from ...engine.games.about import SHOWCASE
from ...engine.games.names import built_in
from ...engine.players import CHIP, HUMAN, Occupant, make_seats, suited, usual
from ...hdl import Timing
from ...hdl.catalogue import find_kind
from ...labs import fault_hunt
from ...labs.course import LABS
from ...labs.task import student_id
from ...netlist.from_amaranth import Design
from ...netlist.readers import LANGUAGES
from ...sim.device.circuit import WHOLE, Circuit
from ...sim.device.user_blocks import hdl_files
from .listener import Listener

THINKING_SECONDS = 0.5
BUILDING = RLock()
"""Elaborating and compiling are done by one tab at a time."""


class Setup:
    def __init__(
        self,
        game: Geometry | None,
        x: str,
        o: str | None,
        timing: str,
        uses: dict[str, Path],
        hunter: str | None,
        pipe: Pipe | None,
    ) -> None:
        self.line = Listener(pipe) if pipe else None
        self.board = Client(self.line, game) if self.line else None
        self.geometry = geometry = (
            self.board.position.geometry if self.board else game or Geometry.parse("3x3")
        )
        if game and game != geometry:
            raise InputError(f"the board plays {geometry.name}, not {game.name}")
        self.timing = Timing.named(timing)
        self.fault = (
            None
            if hunter is None
            else fault_hunt.planted(LABS["fault-hunt"].chance(student_id(hunter)))
        )
        given = [x.strip(), (o or (HUMAN if self.fault else usual(geometry))).strip()]
        seats = make_seats(given[0], given[1], geometry, None, THINKING_SECONDS).values()
        self.seats = [
            name if isinstance(seat, Player) else seat
            for name, seat in zip(given, seats, strict=True)
        ]
        self._own = {
            n: s
            for n, s in zip(self.seats, seats, strict=True)
            if isinstance(s, Player) and n not in suited(geometry)
        }
        self.locked = bool(uses or self.fault or pipe or self._own)
        """Whether the game cannot be changed from the page."""

        self._design, self.sources = None, {}
        if uses:
            circuit = Circuit(geometry, self.timing, CHIP in self.seats, uses)
            self._design = circuit.device()
            for block, place in uses.items():
                files = hdl_files(place) if block != WHOLE else []
                if language := LANGUAGES.get(files[0].suffix.lower() if files else ""):
                    text = "\n".join(file.read_text("utf-8-sig", "replace") for file in files)
                    name = find_kind(block, geometry, self.timing, circuit.chip_player).name
                    self.sources[name] = {"amaranth": "", "verilog": "", "vhdl": "", language: text}
        if geometry.in_hardware and not pipe:
            from .circuit_bench import CircuitBench

            CircuitBench(self, geometry, CHIP in self.seats)  # so that the first page opens at once

    @property
    def games(self) -> list[str]:
        return (
            [self.geometry.name]
            if self.locked
            else [*dict.fromkeys([*SHOWCASE, self.geometry.name])]
        )

    def game(self, name: str) -> Geometry:
        if name == self.geometry.name:
            return self.geometry
        if self.locked:
            raise InputError(f"this bench was started for {self.geometry.name} alone")
        return built_in(name)

    def design(self, geometry: Geometry, chip: bool) -> Design:
        return self._design or _stock(geometry, geometry.name, self.timing, chip)

    def players(self, geometry: Geometry) -> list[str]:
        no_chip = self._design and "auto_x" not in self._design.top.ports
        return [
            HUMAN,
            *self._own,
            *(name for name in suited(geometry) if not (name == CHIP and no_chip)),
        ]

    def occupant(self, name: str, geometry: Geometry) -> Occupant:
        """A page can name only what it was offered."""
        if name not in self.players(geometry):
            raise InputError(f"{name!r:.40} is not among the players of {geometry.name}")
        if name in ("human", "chip"):
            return name
        with BUILDING:
            player = self._own.get(name) or make_player(name, geometry)
        player.seconds = player.seconds or (None if name == "perfect" else THINKING_SECONDS)
        return player


@lru_cache(maxsize=6)
def _stock(geometry: Geometry, name: str, timing: Timing, chip: bool) -> Design:
    """While a design is kept, so is its compiled code."""
    return Circuit(geometry, timing, chip).device()
