"""Keys whose contacts bounce."""

import random

from ..core.simulation import Simulation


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
        self._simulation, self._path = simulation, path
        self._count = simulation.width(path)
        self._rng = random.Random(seed)
        self._free_ns = 0.0
        self.bounce_ns = bounce_ns

    def press(self, *keys: int, hold_ns: float = 30_000_000) -> float:
        """Schedule a press of these keys together, to start when the last press has ended.

        ``hold_ns`` runs from the end of the bounce going down to the start of the bounce coming
        up. Returns the time at which the contacts are open for good.
        """
        if not all(1 <= key <= self._count for key in keys):
            raise ValueError(f"{self._path} has keys 1 to {self._count}")
        down = max(self._simulation.time_ns, self._free_ns)
        up = down + self.bounce_ns + hold_ns
        toggles = sorted(
            (start + offset, key)
            for key in sorted(set(keys))
            for start in (down, up)
            for offset in self._bounce()
        )
        pattern, changes = 0, []
        for time, key in toggles:
            pattern ^= 1 << key - 1
            changes.append((self._simulation.cycle_at(time), pattern))
        self._simulation.schedule(self._path, changes)
        self._free_ns = up + self.bounce_ns
        return self._free_ns

    def _bounce(self) -> list[float]:
        """An odd number of moments, the first of them 0, each in its own share of the time."""
        count = 2 * self._rng.randint(2, 3)
        shares = (index + self._rng.uniform(0.3, 1) for index in range(count))
        return [0, *(self.bounce_ns * share / count for share in shares)]
