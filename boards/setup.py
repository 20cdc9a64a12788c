"""A board together with what has been wired to it, and the game that it is to play."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ..engine.errors import InputError
from ..engine.geometry import Geometry
from ..hdl import Timing
from ..hdl.limits import MAX_KEYS, check_chip_player, check_size
from .board import Board

KEYPAD_ROWS = 4


@dataclass(frozen=True)
class Setup:
    """All that a build depends on. Making one raises InputError if its options conflict."""

    name: str
    board: Board
    geometry: Geometry
    serial: Literal["usb", "header"] | None = None
    """By default, the board's USB port if it has one."""
    keys: Literal["buttons", "3x4", "4x4"] | None = None
    """What is wired to the header: a button for each cell, or a keypad of 3 or 4 columns."""
    one_each: bool = False
    """Each player has their own keys. Otherwise the keys belong to the side to move."""
    matrix: Literal["cathode", "anode"] | None = None
    """Which leg the two LEDs of a cell share."""
    chip_player: bool = True
    baud: int = 115_200
    debounce_us: float = 10_000

    def __post_init__(self) -> None:
        geometry = self.geometry
        check_size(geometry)
        if self.chip_player:
            check_chip_player(geometry)
        if self.serial == "usb" and not self.board.usb_serial:
            raise InputError(f"--serial usb: {self.name} has no USB serial port")
        if self.one_each and not self.keys:
            raise InputError("--one-each needs --keys")
        if self.keys and geometry.cells > MAX_KEYS:
            raise InputError(f"--keys: fields above {MAX_KEYS} cells have no keys")
        columns = self.keypad_columns
        if columns and (geometry.rows > KEYPAD_ROWS or geometry.columns > columns):
            raise InputError(f"--keys {self.keys}: a {geometry.name} field does not fit the keypad")
        if self.matrix and not self.is_three_by_three:
            raise InputError(f"--matrix shows a 3x3 field, not {geometry.name}")
        self.timing  # noqa: B018  (checks the baud rate)

    @cached_property
    def timing(self) -> Timing:
        """The device's timing at the board's own clock."""
        clock_hz = round(self.new_platform().default_clk_frequency)
        return Timing(clock_hz, self.baud, self.debounce_us)

    def new_platform(self) -> Any:
        """A platform of which nothing has been requested yet. It is sure to have a clock."""
        try:
            platform = self.board.platform()
            platform.default_clk_frequency  # noqa: B018  (raises if there is no clock)
        except Exception as error:  # the class may be a user's
            raise InputError(f"the platform of {self.name} cannot be used: {error}") from error
        return platform

    @property
    def usb_serial(self) -> bool:
        """Whether the serial line goes through the board's USB port, and not its header."""
        return self.board.usb_serial and self.serial != "header"

    @property
    def is_three_by_three(self) -> bool:
        return self.geometry.rows == self.geometry.columns == 3

    @property
    def key_sets(self) -> tuple[str, ...]:
        """The endings of the port names of each set of keys."""
        if not self.keys:
            return ()
        return ("_x", "_o") if self.one_each else ("",)

    @property
    def keypad_columns(self) -> int:
        """The columns of the keypad, or 0 if there is none."""
        return {"3x4": 3, "4x4": 4}.get(self.keys or "", 0)

    @property
    def keypad_has_spare_row(self) -> bool:
        """Whether the field leaves a keypad's last row free, so that * and # can be buttons."""
        return self.geometry.rows < KEYPAD_ROWS

    @property
    def has_switches(self) -> bool:
        """Whether the board's switches serve as keys, which takes one for each cell."""
        return self.geometry.cells <= min(len(self.board.switches), MAX_KEYS)

    @property
    def has_cell_leds(self) -> bool:
        """Whether the board has an LED for each cell."""
        return self.geometry.cells <= len(self.board.cell_leds)

    @property
    def shows_field_on_digits(self) -> bool:
        """Whether there is a digit for each column of a 3×3 field, besides that for the turn."""
        return self.is_three_by_three and len(self.board.digits) > 3

    @property
    def buttons(self) -> list[str]:
        """The ports of the buttons. Where the board has none, direct keys come with their own."""
        ports = ["new_game", "chip_seat"] if self.chip_player else ["new_game"]
        if self.board.buttons:
            return ports[: len(self.board.buttons)]
        return ports if self.keys == "buttons" else []
