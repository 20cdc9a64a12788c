"""Simulation of any Amaranth design, and of the device with its keys and serial line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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

# Each is imported when it is first used, so that a user's test suite does not pay for the device.
_MODULES = {
    "DesignError": "..netlist.errors",
    "Game": "..engine.game_loop",
    "Keys": ".models.keys",
    "Noise": ".models.serial",
    "SerialLine": ".models.serial",
    "SerialReceiver": ".models.serial",
    "SerialSender": ".models.serial",
    "SimulatedDevice": ".device.simulated",
    "Simulation": ".core.simulation",
    "Simulator": ".core.testbench",
    "Snapshot": ".core.simulation",
    "Trace": ".core.trace",
    "Turn": "..engine.referee",
    "UnsupportedError": "..netlist.errors",
    "Waveform": ".device.waveform",
    "play_game": ".device.game",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
