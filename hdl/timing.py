"""The three figures that tie the circuit to real time: clock, baud rate and debounce."""

from dataclasses import dataclass

from .limits import ParameterError

MIN_DIVISOR = 6
"""With fewer clocks a bit, the receiver cannot keep up with a sender that is 2.5% fast."""
MAX_BAUD_ERROR = 0.02
"""How far a whole number of clocks a bit may be from the baud rate, as a fraction of it."""
MAX_CLOCK_HZ = 500_000_000
MAX_DEBOUNCE_US = 1_000_000


@dataclass(frozen=True)
class Timing:
    """A clock, baud rate and debounce time. Any that cannot be built raise ParameterError."""

    clock_hz: int = 12_000_000
    baud: int = 115_200
    debounce_us: float = 10_000

    def __post_init__(self) -> None:
        if not 1 <= self.clock_hz <= MAX_CLOCK_HZ:
            raise ParameterError(f"the clock must be from 1 Hz to 500 MHz, not {self.clock_hz} Hz")
        if not 0 <= self.debounce_us <= MAX_DEBOUNCE_US:
            raise ParameterError(f"debounce must be from 0 to 1000000 us, not {self.debounce_us}")
        if self.baud < 1:
            raise ParameterError(f"the baud rate must be above 0, not {self.baud}")
        if self.divisor < MIN_DIVISOR:
            raise ParameterError(
                f"{self.baud} baud is too fast for a {self.clock_hz} Hz clock: "
                f"a bit needs at least {MIN_DIVISOR} clocks"
            )
        actual = self.clock_hz / self.divisor
        error = abs(actual / self.baud - 1)
        if error > MAX_BAUD_ERROR:
            raise ParameterError(
                f"a {self.clock_hz} Hz clock cannot make {self.baud} baud within 2%: "
                f"the nearest is {actual:.0f} baud, {error:.1%} off"
            )

    @staticmethod
    def named(timing: "str | Timing") -> "Timing":
        """``board``, as on an FPGA, or ``lab``, slow enough to read with its clock."""
        if isinstance(timing, Timing):
            return timing
        match timing.strip().lower():
            case "board":
                return Timing()
            case "lab":  # 8 clocks a bit, 16 of debounce
                return Timing(clock_hz=921_600, debounce_us=16 / 0.9216)
        raise ParameterError(f"unknown timing {timing!r}: choose board or lab")

    @property
    def divisor(self) -> int:
        """Clocks in one serial bit."""
        return round(self.clock_hz / self.baud)

    @property
    def debounce_cycles(self) -> int:
        """Clocks for which keys must stand still; at least one."""
        return max(1, round(self.debounce_us * self.clock_hz / 1_000_000))
