"""A user's editable copy of the whole circuit."""

import inspect
import sys
import tomllib
from importlib import import_module
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from amaranth.lib.wiring import Component

from ... import hdl
from ...engine.outputs import write_files
from ...hdl import limits, timing
from ...hdl.catalogue import Kind
from ...netlist.errors import DesignError
from .user_blocks import COPIES_PREFIX, USERS_PREFIX, stand_in

MARKER = "tribit-circuit.toml"
"""The file that marks a folder as a copy, and gives its version."""
VERSION = 1
SHARED = {"limits": limits, "timing": timing}
"""These describe the bench and not the circuit, so a copy uses ours."""
NOT_COPIED = (*SHARED, "__init__", "catalogue")
_copy_numbers = count()


def write_copy(folder: Path) -> list[Path]:
    """Write the circuit's files and give their paths. If any exists already, none is written."""
    ours = sorted(Path(hdl.__file__).parent.glob("*.py"))
    contents = {file.name: file.read_bytes() for file in ours if file.stem not in NOT_COPIED}
    contents[MARKER] = b"# A copy of Tribit's circuit, for --circuit.\nversion = %d\n" % VERSION
    for name in contents:
        if (folder / name).exists():
            raise FileExistsError(f"{folder / name} exists already, and nothing was written")
    write_files(folder, contents)
    return [folder / name for name in contents]


class Copy:
    """A folder that :func:`write_copy` made, and a user may since have edited.

    It is loaded as a package beside ``hdl``, so that its relative imports hold.
    """

    def __init__(self, folder: Path) -> None:
        _check_version(folder)
        self.files = sorted(folder.resolve().glob("*.py"))
        self._package_name = f"{COPIES_PREFIX}{next(_copy_numbers)}"
        package = ModuleType(self._package_name)
        package.__path__ = [str(folder.resolve())]
        sys.modules[self._package_name] = package
        for name, module in SHARED.items():
            sys.modules[f"{self._package_name}.{name}"] = module

    def stand_in_for(self, original: Any) -> Component | None:
        """The copy's version of a block, with the same parameters; ``None`` if it is not ours."""
        ours = type(original)
        package, _, file = ours.__module__.rpartition(".")
        if package != hdl.__name__ or file.startswith(USERS_PREFIX):
            return None
        theirs = getattr(import_module(f"{self._package_name}.{file}"), ours.__name__)
        _self, *names = inspect.signature(ours.__init__).parameters
        parameters = {name: getattr(original, name) for name in names}
        return stand_in(theirs, Kind(file, ours, parameters), original)


def _check_version(folder: Path) -> None:
    try:
        version = tomllib.loads((folder / MARKER).read_text("utf-8-sig")).get("version")
    except (OSError, ValueError):
        raise DesignError(f"{folder} is not a circuit made by `tribit copy`") from None
    if version != VERSION:
        raise DesignError(f"{folder} is a copy of version {version}: it needs a newer Tribit")
