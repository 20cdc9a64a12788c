"""The host: geometry, rules, players and its end of the serial protocol."""

from .client import Client
from .errors import DeviceError, IllegalMoveError, InputError, PlayerError
from .games.names import parse_game
from .games.table import rule_set_for
from .geometry import Geometry, install_games
from .notation import parse_moves, parse_position
from .pipe import Pipe, SerialPipe
from .players import Choice, Player, make_player
from .protocol import Report
from .rules import Position

install_games(parse_game, rule_set_for)

__all__ = [
    "Choice",
    "Client",
    "DeviceError",
    "Geometry",
    "IllegalMoveError",
    "InputError",
    "Pipe",
    "Player",
    "PlayerError",
    "Position",
    "Report",
    "SerialPipe",
    "make_player",
    "parse_moves",
    "parse_position",
]
