"""Reads Verilog and VHDL, by way of Yosys and GHDL, into a plain list of gates."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import DesignError
from . import verilog, vhdl
from .gate_list import GateList
from .sources import LANGUAGES, Sources

__all__ = ["LANGUAGES", "GateList", "read_hdl"]


def read_hdl(
    files: Sequence[Path], names: Sequence[str], parameters: Mapping[str, int]
) -> GateList:
    """The first module in the files that has one of ``names``, given those of ``parameters`` that
    it declares. Errors name the user's own file and line."""
    languages = {LANGUAGES.get(file.suffix.lower()) for file in files}
    if len(languages) != 1 or None in languages:
        raise DesignError(f"{', '.join(map(str, files))}: give Verilog files, or VHDL files")
    with TemporaryDirectory(prefix="tribit-") as folder:
        reader = verilog if languages == {"verilog"} else vhdl
        sources = Sources(files, Path(folder), reader.COMMENTS)
        return reader.read(sources, names, parameters)
