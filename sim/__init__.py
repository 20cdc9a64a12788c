"""Simulation of any Amaranth design, and of the device with its keys and serial line."""

from ..engine.game_loop import Game
from ..engine.referee import Turn
from ..netlist.errors import DesignError, UnsupportedError
from .core.simulation import Simulation, Snapshot
from .core.testbench import Simulator
from .core.trace import Trace
from .device.game import play_game
from .device.simulated import SimulatedDevice
from .device.waveform import Waveform
from .models.keys import Keys
from .models.serial import Noise, SerialLine, SerialReceiver, SerialSender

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
