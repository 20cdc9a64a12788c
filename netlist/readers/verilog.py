"""Verilog and SystemVerilog, through Yosys."""

import re
from collections.abc import Mapping, Sequence

from .gate_list import GateList
from .sources import Sources
from .yosys import synthesise

COMMENTS = rb'(?s)"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/'
"""Matches a string or a comment."""
_FOR_BENCHES = rb"\$(?!(?:signed|unsigned|clog2|bits)\b)(?<![\w$]\$)[a-z]\w*|`include"
"""Matches an include, and any system task but the four that circuits use. A ``$`` inside a name
starts no task."""


def read(sources: Sources, names: Sequence[str], parameters: Mapping[str, int]) -> GateList:
    """The gates of the first module of ``names`` that the sources define."""
    sources.refuse(_FOR_BENCHES, "is for test benches, and has no place in a circuit")
    top = sources.top(sources.find(rb"\bmodule\s+([a-z_]\w*)"), names, "module")
    given = {
        name: parameters[name.lower()]
        for name in _declared_parameters(sources, top)
        if name.lower() in parameters
    }
    return synthesise(sources, list(sources.code), top, given)


def _declared_parameters(sources: Sources, module: str) -> list[str]:
    """The names of a module's parameters, as the source spells them."""
    definition = re.compile(rb"(?s)\bmodule\s+%b\b.*?\bendmodule" % module.encode())
    body = b""
    for code in sources.code.values():
        if found := definition.search(code):
            body += found[0]
    declarations = b" ".join(re.findall(rb"\bparameter\b[^;)]*", body))
    return [name.decode() for name in re.findall(rb"\w+(?=\s*=)", declarations)]
