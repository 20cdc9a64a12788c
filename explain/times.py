"""Times in seconds, as users type and read them."""

import re
from decimal import Decimal

from ..sim.captures.common import CaptureError

MAX_SECONDS = 10**10
MAX_TIME_DIGITS = 15

_EXPONENTS = {"s": 0, "ms": -3, "us": -6, "ns": -9, "ps": -12, "fs": -15}
_TIME = re.compile(r"(?P<number>\d*[.,]?\d+(e[-+]?\d{1,3})?)\s*(?P<unit>[munpf]?s)?")


def seconds(text: str) -> float:
    """Reads a time such as ``1.5ms`` or ``0,026 s``. Only zero may go without a unit."""
    spelled = re.sub("[μµ]", "u", text.strip().lower())  # the Greek letter, and the micro sign
    match = _TIME.fullmatch(spelled)
    if match:
        number = Decimal(match["number"].replace(",", "."))
        time = float(number.scaleb(_EXPONENTS[match["unit"] or "s"]))
        if time > MAX_SECONDS:
            raise CaptureError(f"the time {text!r} is past the limit of {MAX_SECONDS:,} s")
        if match["unit"] or number == 0:
            return time
    raise CaptureError(f"cannot read the time {text!r}: write it with a unit, as in 1.5ms")


def time_text(time: float, step: float = 0) -> str:
    """A time with its unit, and enough digits to tell apart times that are ``step`` apart."""
    if not time:
        return "0"
    unit = next((unit for unit in _EXPONENTS if abs(time) >= _length_of(unit)), "fs")
    digits = _digits_to_resolve(step, unit) if step else 3
    number = f"{time / _length_of(unit):.{digits}f}"
    if digits:
        number = number.rstrip("0").rstrip(".")
    return f"{number} {unit}"


def _length_of(unit: str) -> float:
    return 10.0 ** _EXPONENTS[unit]


def _digits_to_resolve(step: float, unit: str) -> int:
    for digits in range(MAX_TIME_DIGITS):
        if 10.0 ** (_EXPONENTS[unit] - digits) <= step:
            return digits
    return MAX_TIME_DIGITS
