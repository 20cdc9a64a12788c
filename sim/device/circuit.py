"""Which circuit is meant: its game, its timing, and any blocks of a user's that stand in it."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from amaranth.lib.wiring import Component

from ...engine.geometry import Geometry
from ...hdl import Timing, Tribit
from ...hdl.catalogue import is_of_chip_player
from ...hdl.limits import check_size
from ...netlist.errors import DesignError
from ...netlist.from_amaranth import Design, discard, read
from .copies import Copy
from .replacement import Replacement, has_number, kinds_named
from .user_blocks import running_blocks

Uses = Mapping[str, str | os.PathLike[str] | type[Component]]
"""Block names, each with a file or a class. The name ``circuit`` takes the folder of a whole
copy."""
WHOLE = "circuit"
"""The name in ``Uses`` that stands for the whole circuit."""


class Circuit:
    """Reads designs made of the device's blocks, with a user's blocks in place of ours.

    Replacing one of the on-chip player's blocks adds that player, whatever ``chip_player`` says.
    """

    def __init__(
        self,
        game: Geometry | str = "3x3",
        timing: Timing | str = "lab",
        chip_player: bool = False,
        uses: Uses | None = None,
    ) -> None:
        self.geometry = Geometry.parse(game)
        self.timing = Timing.named(timing)
        self.uses = uses or {}
        self._copy = Copy(Path(str(self.uses[WHOLE]))) if WHOLE in self.uses else None
        blocks = {name: source for name, source in self.uses.items() if name != WHOLE}
        self.chip_player = chip_player or any(is_of_chip_player(name) for name in blocks)
        check_size(self.geometry)

        self._files = [Path(source) for source in blocks.values() if not isinstance(source, type)]
        if self._copy:
            self._files += self._copy.files
        self._replacements = self._load_replacements(blocks)
        self._replaced: set[Replacement] = set()

    def top(self) -> Tribit:
        """A new instance of the device, with only our own blocks in it."""
        return Tribit(self.geometry, self.timing, self.chip_player)

    def device(self) -> Design:
        """The whole device, in which every one of the user's blocks must find a place."""
        if not self.uses:
            return _stock_device(self.geometry, self.geometry.name, self.timing, self.chip_player)
        return self.read(self.top(), every_use=True)

    def read(self, top: Any, every_use: bool = False) -> Design:
        """Any design made of the device's blocks, with the user's in place of ours.

        With ``every_use``, a block of the user's that finds no place in it is an error.
        """
        discard(top)  # an error below may leave it unused
        self._replaced.clear()
        with running_blocks(self._files):
            design = read(top, self.substitute)
        unused = [each.kinds[0].name for each in self._replacements if each not in self._replaced]
        if every_use and unused:
            raise DesignError(f"no {min(unused)} is left to replace in what is being run")
        return design

    def substitute(self, original: Any) -> Component | None:
        """The user's block that takes the place of one of ours, or ``None`` if ours stays."""
        for replacement in self._replacements:
            for kind in replacement.kinds:
                if kind.describes(original):
                    self._replaced.add(replacement)
                    return replacement.stand_in(kind, original)
        if self._copy:
            return self._copy.stand_in_for(original)
        return None

    def _load_replacements(self, blocks: Uses) -> list[Replacement]:
        """Those of one kind come first, so ``decoder:2`` takes its row from ``decoder``."""
        names = sorted(blocks, key=has_number, reverse=True)
        kinds = [kinds_named(name, self.geometry, self.timing, self.chip_player) for name in names]
        if any(kinds.count(each) > 1 for each in kinds):
            raise DesignError(f"a block is replaced twice among {', '.join(blocks)}")
        replacements = []
        with running_blocks(self._files):
            for name, its_kinds in zip(names, kinds, strict=True):
                source = blocks[name]
                place = source if isinstance(source, type) else Path(source)
                replacements.append(Replacement(place, its_kinds))
        return replacements


@lru_cache(maxsize=4)
def _stock_device(game: Geometry, name: str, timing: Timing, chip_player: bool) -> Design:
    """``name`` is only for the cache's key: equal games of different names make different
    devices."""
    return read(Tribit(game, timing, chip_player))
