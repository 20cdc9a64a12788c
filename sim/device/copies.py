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
from ...hdl import limits, timing
from ...hdl.catalogue import Kind
from ...netlist.errors import DesignError
from .user_blocks import stand_in

MARKER, VERSION = "tribit-circuit.toml", 1
SHARED = {"limits": limits, "timing": timing}
"""These describe the bench and not the circuit, so a copy uses ours."""
_numbers = count()


def write_copy(folder: Path) -> list[Path]:
    ours = sorted(Path(hdl.__file__).parent.glob("*.py"))
    files = {
        f.name: f.read_bytes() for f in ours if f.stem not in (*SHARED, "__init__", "catalogue")
    }
    files[MARKER] = b"# A copy of Tribit's circuit, for --circuit.\nversion = %d\n" % VERSION
    if taken := [name for name in files if (folder / name).exists()]:
        raise FileExistsError(f"{folder / taken[0]} exists already, and nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


class Copy:
    """It is loaded as a package beside ``hdl``, so that its relative imports hold."""

    def __init__(self, folder: Path) -> None:
        try:
            version = tomllib.loads((folder / MARKER).read_text("utf-8-sig")).get("version")
        except (OSError, ValueError):
            raise DesignError(f"{folder} is not a circuit made by `tribit copy`") from None
        if version != VERSION:
            raise DesignError(f"{folder} is a copy of version {version}: it needs a newer Tribit")
        self.files = sorted(folder.resolve().glob("*.py"))
        self._name = f"{hdl.__name__}_copy_{next(_numbers)}"
        sys.modules[self._name] = package = ModuleType(self._name)
        package.__path__ = [str(folder.resolve())]
        sys.modules.update({f"{self._name}.{name}": module for name, module in SHARED.items()})

    def stand_in_for(self, original: Any) -> Component | None:
        cls = type(original)
        package, _, file = cls.__module__.rpartition(".")
        if package != hdl.__name__ or file.startswith("users_"):
            return None
        theirs = getattr(import_module(f"{self._name}.{file}"), cls.__name__)
        names = list(inspect.signature(cls.__init__).parameters)[1:]
        return stand_in(
            theirs, Kind(file, cls, {name: getattr(original, name) for name in names}), original
        )
