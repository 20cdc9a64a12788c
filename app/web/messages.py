"""A message from the page, and the values in it, none of which is trusted."""

import math
from typing import Any

from ...engine import InputError

MAX_TEXT = 200
Message = dict[str, Any]


def number_in(message: Message, key: str, low: float, high: float) -> float:
    value = message.get(key)
    if not (isinstance(value, int | float) and low <= value <= high and math.isfinite(value)):
        raise InputError(f"{key} must be a number from {low:g} to {high:g}")
    return value


def text_in(message: Message, key: str) -> str:
    value = message.get(key)
    if not (isinstance(value, str) and len(value) <= MAX_TEXT):
        raise InputError(f"{key} must be text, of up to {MAX_TEXT} characters")
    return value
