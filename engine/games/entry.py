"""What a game's file gives to the table of games."""

from collections.abc import Callable
from dataclasses import dataclass

from ..geometry import Geometry
from ..rules import RuleSet


@dataclass(frozen=True)
class Entry:
    """One game, or one family of them."""

    read: Callable[[str], Geometry | None] = lambda name: None
    """From a name, in lower case and with no spaces. ``None`` if the name is not this game's."""
    names: tuple[str, ...] = ()
    """How it is written, for the message that refuses an unknown name."""
    showcase: tuple[str, ...] = ()
    """The names that ``tribit games`` and the browser bench list, and that the tests all play."""
    rule_sets: tuple[RuleSet, ...] = ()
    """Those that it brings, if ``line`` will not do."""
    takes_suffixes: bool = False
    """Whether ``+torus`` and the like may follow its name."""
