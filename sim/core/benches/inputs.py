"""Values for a bench's inputs."""

import random
from collections.abc import Iterator, Mapping
from typing import TypeVar

from ....netlist.graph import mask

_Input = TypeVar("_Input")


def every_combination(widths: Mapping[_Input, int]) -> Iterator[dict[_Input, int]]:
    """Count through all the inputs as one number, of which the first is the low end."""
    for combination in range(1 << sum(widths.values())):
        values = {}
        offset = 0
        for name, width in widths.items():
            values[name] = (combination >> offset) & mask(width)
            offset += width
        yield values


def random_value(rng: random.Random, width: int) -> int:
    """Often one of the patterns that evenly random bits would seldom give."""
    even = rng.getrandbits(width)
    other = rng.getrandbits(width)
    sparse = even & other
    dense = even | other
    one_hot = 1 << rng.randrange(max(width, 1))
    return rng.choice([even, even, sparse, dense, one_hot, 0, mask(width)])
