"""The chosen block as the page is told of it, with users' blocks marked as theirs."""

from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

from ...explain.live import LiveBlock
from ...netlist.design import Block
from ...netlist.from_amaranth import Design
from ...sim.device.adapters import Adapter
from ...sim.device.user_blocks import is_users

BUILDING = RLock()
"""Elaborating and compiling are done by one tab at a time."""
Sources = dict[str, str]
"""A block's text in each language."""

_whole_devices: WeakKeyDictionary[Design, LiveBlock] = WeakKeyDictionary()
"""Every bench opens on the whole device, which takes seconds to draw for a large field."""


def live_block(design: Design, path: str) -> LiveBlock:
    """The empty path is the whole device."""
    with BUILDING:
        if path:
            return LiveBlock(design, path)
        if design not in _whole_devices:
            _whole_devices[design] = LiveBlock(design, path)
        return _whole_devices[design]


def describe(design: Design, live: LiveBlock, users_sources: dict[str, Sources]) -> dict[str, Any]:
    """``yours`` has the paths of the user's blocks in the whole design."""
    described = live.describe()
    described["yours"] = [".".join(block.path) for block in design.top.walk() if _is_yours(block)]
    if _is_adapter(live.block):
        (inner,) = live.block.children
        live = live_block(design, ".".join(inner.path))
    if _is_yours(live.block):
        described["sources"] = users_sources.get(live.name, live.sources)
    return described


def _is_adapter(block: Block) -> bool:
    return block.cls is not None and issubclass(block.cls, Adapter)


def _is_yours(block: Block) -> bool:
    return block.cls is not None and (is_users(block.cls) or _is_adapter(block))
