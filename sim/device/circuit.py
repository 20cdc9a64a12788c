"""Which circuit is meant: its game, its timing, and any blocks of a user's that stand in it."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from amaranth.lib.wiring import Component

from ...engine.geometry import Geometry
from ...hdl import Timing, Tribit
from ...hdl.catalogue import find_kind, is_of_chip_player
from ...hdl.limits import check_size
from ...netlist.errors import DesignError
from ...netlist.from_amaranth import Design, discard, read
from .copies import Copy
from .user_blocks import load_block, running_blocks, stand_in

Uses = Mapping[str, str | os.PathLike[str] | type[Component]]
"""Block names, each with a file or a class. The name ``circuit`` takes the folder of a whole
copy."""
WHOLE = "circuit"


class Circuit:
    def __init__(
        self,
        game: Geometry | str = "3x3",
        timing: Timing | str = "lab",
        chip_player: bool = False,
        uses: Uses | None = None,
    ) -> None:
        self.geometry, self.timing = Geometry.parse(game), Timing.named(timing)
        self.uses = uses or {}
        uses = {name: source for name, source in self.uses.items() if name != WHOLE}
        self._copy = Copy(Path(str(self.uses[WHOLE]))) if WHOLE in self.uses else None
        self.chip_player = chip_player or any(map(is_of_chip_player, uses))
        check_size(self.geometry)
        kinds = [find_kind(name, self.geometry, self.timing, self.chip_player) for name in uses]
        if len({kind.name for kind in kinds}) < len(kinds):
            raise DesignError(f"a block is replaced twice among {', '.join(uses)}")
        self._files = [Path(source) for source in uses.values() if not isinstance(source, type)]
        self._files += self._copy.files if self._copy else []
        with running_blocks(self._files):
            self._classes = [
                (kind, source if isinstance(source, type) else load_block(Path(source), kind))
                for kind, source in zip(kinds, uses.values(), strict=True)
            ]
        self._replaced: set[str] = set()

    def top(self) -> Tribit:
        return Tribit(self.geometry, self.timing, self.chip_player)

    def device(self) -> Design:
        """The whole device, in which every one of the user's blocks must find a place."""
        if not self.uses:
            return _stock_device(self.geometry, self.geometry.name, self.timing, self.chip_player)
        return self.read(self.top(), every_use=True)

    def read(self, top: Any, every_use: bool = False) -> Design:
        """Any design made of the device's blocks, with the user's in place of ours."""
        discard(top)  # an error below may leave it unused
        self._replaced.clear()
        with running_blocks(self._files):
            design = read(top, self.substitute)
        if every_use and (unused := {kind.name for kind, _ in self._classes} - self._replaced):
            raise DesignError(f"no {min(unused)} is left to replace in what is being run")
        return design

    def substitute(self, original: Any) -> Component | None:
        for kind, cls in self._classes:
            if kind.describes(original):
                self._replaced.add(kind.name)
                return stand_in(cls, kind, original)
        return self._copy and self._copy.stand_in_for(original)


@lru_cache(maxsize=4)
def _stock_device(game: Geometry, name: str, timing: Timing, chip_player: bool) -> Design:
    """Equal games of different names make different devices."""
    return read(Tribit(game, timing, chip_player))
