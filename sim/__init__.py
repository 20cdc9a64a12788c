"""Simulation of any Amaranth design, and of the device with its keys and serial line."""

from ..engine.referee import Game, Turn
from ..netlist.errors import DesignError, UnsupportedError
from .device import SimulatedDevice
from .game import play_game
from .keys import Keys
from .serial import Noise, SerialLine, SerialReceiver, SerialSender
from .simulation import Simulation, Snapshot
from .testbench import Simulator
from .trace import Trace
from .waveform import Waveform

__all__ = [
    "DesignError",
    "Game",
    "Keys",
    "Noise",
    "SerialLine",
    "SerialReceiver",
    "SerialSender",
    "SimulatedDevice",
    "Simulation",
    "Simulator",
    "Snapshot",
    "Trace",
    "Turn",
    "UnsupportedError",
    "Waveform",
    "play_game",
]
