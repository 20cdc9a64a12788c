"""Keys whose contacts bounce."""

import random

from ..core.simulation import Simulation

# Each time a key moves, its contact goes back and forth a number of times between these two.
MIN_BOUNCES = 2
MAX_BOUNCES = 3
MIN_GAP = 0.3
"""How far into its share of the bouncing time a toggle comes, at the least, as a fraction."""


class Keys:
    """A group of keys on one input, key 1 in bit 0. Times are in nanoseconds.

    Each time a key moves, its contact opens and closes again a few times, at random moments
    within ``bounce_ns``.
    """

    def __init__(
        self,
        simulation: Simulation,
        path: str,
        *,
        bounce_ns: float = 5_000_000,
        seed: int | str | None = 0,
    ) -> None:
        self._simulation = simulation
        self._path = path
        self._count = simulation.width(path)
        self._rng = random.Random(seed)
        self._free_ns = 0.0  # when the last press will have ended
        self.bounce_ns = bounce_ns

    def press(self, *keys: int, hold_ns: float = 30_000_000) -> float:
        """Schedule a press of these keys together, to start when the last press has ended.

        ``hold_ns`` runs from the end of the bounce going down to the start of the bounce coming
        up. Returns the time at which the contacts are open for good.
        """
        if not all(1 <= key <= self._count for key in keys):
            raise ValueError(f"{self._path} has keys 1 to {self._count}")
        down_ns = max(self._simulation.time_ns, self._free_ns)
        up_ns = down_ns + self.bounce_ns + hold_ns
        toggles = []
        for key in sorted(set(keys)):
            for start in (down_ns, up_ns):
                toggles.extend((start + offset, key) for offset in self._bounce())

        closed_contacts = 0
        changes = []
        for time, key in sorted(toggles):
            closed_contacts ^= 1 << (key - 1)
            changes.append((self._simulation.cycle_at(time), closed_contacts))
        self._simulation.schedule(self._path, changes)
        self._free_ns = up_ns + self.bounce_ns
        return self._free_ns

    def _bounce(self) -> list[float]:
        """When a moving contact toggles: at 0, and then once in each share of ``bounce_ns``.

        The number of toggles is odd, so the contact ends up the other way.
        """
        shares = 2 * self._rng.randint(MIN_BOUNCES, MAX_BOUNCES)
        offsets: list[float] = [0]
        for share in range(shares):
            position = share + self._rng.uniform(MIN_GAP, 1)
            offsets.append(self.bounce_ns * position / shares)
        return offsets
