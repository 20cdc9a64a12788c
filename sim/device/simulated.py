"""The whole device on a simulated bench, with keys and a serial line attached."""

from ...engine.geometry import Geometry
from ...engine.notation import parse_seat
from ...hdl import Timing
from ...hdl.limits import MAX_KEYS
from ..core.simulation import Simulation
from ..models.keys import Keys
from ..models.serial import CLEAN, Noise, SerialLine
from ..models.uart import FRAME_BITS
from .circuit import Circuit, Uses

BOUNCE = 0.75
"""How long a key bounces, in debounce times."""
HOLD = 2
"""How long a key is held down, in debounce times."""
REST = 1.5
"""How long the device runs on after a key is released, in debounce times."""
SYNCHRONISER_CYCLES = 4
"""Added to a debounce time, since that may be shorter than the synchronisers' delay."""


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
        self.geometry = Geometry.parse(game)
        self.timing = Timing.named(timing)
        design = Circuit(self.geometry, self.timing, chip_player, use).device()
        self.simulation = Simulation(
            design, clock_hz=self.timing.clock_hz, backend=backend, debug=debug
        )
        self.line = SerialLine(self.simulation, "host_rx", "host_tx", self.timing.baud, noise)

        debounce_cycles = self.timing.debounce_cycles
        self._debounce_ns = self.simulation.time_of(debounce_cycles + SYNCHRONISER_CYCLES)
        bounce_ns = BOUNCE * self.simulation.time_of(debounce_cycles)
        pins = ["key_new"]
        if self.geometry.cells <= MAX_KEYS:
            pins += ["keys_x", "keys_o"]
        self._keys = {
            pin: Keys(self.simulation, pin, bounce_ns=bounce_ns, seed=f"{seed} {pin}")
            for pin in pins
        }

    def has_key(self, cell: int) -> bool:
        """Whether the consoles have a key for this cell. A large field has no consoles."""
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
        released_ns = self._keys[pin].press(key, hold_ns=HOLD * self._debounce_ns)
        two_frames_ns = 2 * FRAME_BITS * 1e9 / self.timing.baud
        rest_ns = max(REST * self._debounce_ns, two_frames_ns)
        self.simulation.run(released_ns + rest_ns - self.simulation.time_ns)
