"""The whole device on a simulated bench, with keys and a serial line attached."""

from ...engine.geometry import Geometry
from ...engine.notation import parse_seat
from ...hdl import Timing
from ...hdl.limits import MAX_KEYS
from ..core.simulation import Simulation
from ..models.keys import Keys
from ..models.serial import CLEAN, Noise, SerialLine
from .circuit import Circuit, Uses

# How a key is pressed, in debounce times.
BOUNCE, HOLD, REST = 0.75, 2, 1.5


class SimulatedDevice:
    """``simulation`` runs the circuit, and ``line`` is the host's byte pipe to it.

    ``use`` maps block names to users' files or classes, as ``--use`` does. ``seed`` fixes how
    the keys bounce, and ``noise`` spoils the host's line in both directions. ``chip_player``
    adds the on-chip player.
    """

    def __init__(
        self,
        game: str | Geometry = "3x3",
        timing: str | Timing = "board",
        *,
        chip_player: bool = False,
        backend: str = "jit",
        use: Uses | None = None,
        seed: int | None = 0,
        noise: Noise = CLEAN,
        debug: bool = False,
    ) -> None:
        self.geometry, self.timing = geometry, timing = Geometry.parse(game), Timing.named(timing)
        design = Circuit(geometry, timing, chip_player, use).device()
        self.simulation = simulation = Simulation(
            design, clock_hz=timing.clock_hz, backend=backend, debug=debug
        )
        self.line = SerialLine(simulation, "host_rx", "host_tx", timing.baud, noise)

        # A few clocks more, since a debounce time may be shorter than the synchronisers' delay.
        self._unit_ns = simulation.time_of(timing.debounce_cycles + 4)
        bounce_ns = BOUNCE * simulation.time_of(timing.debounce_cycles)
        pins = ["key_new", "keys_x", "keys_o"] if geometry.cells <= MAX_KEYS else ["key_new"]
        self._keys = {
            pin: Keys(simulation, pin, bounce_ns=bounce_ns, seed=f"{seed} {pin}") for pin in pins
        }

    def has_key(self, cell: int) -> bool:
        return 1 <= cell <= self.geometry.cells <= MAX_KEYS

    def press(self, seat: str, cell: int) -> None:
        """Press and release a key on console X or O, and run until the controller has it."""
        if not self.has_key(cell):
            raise ValueError(f"the {self.geometry.name} device has no key {cell}")
        self._press(f"keys_{parse_seat(seat).lower()}", cell)

    def press_new(self) -> None:
        """Press and release the new-game key."""
        self._press("key_new", 1)

    def _press(self, pin: str, key: int) -> None:
        released = self._keys[pin].press(key, hold_ns=HOLD * self._unit_ns)
        rest_ns = max(REST * self._unit_ns, 20e9 / self.timing.baud)  # or two frames, if longer
        self.simulation.run(released + rest_ns - self.simulation.time_ns)
