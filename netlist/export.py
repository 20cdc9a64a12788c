"""A design as HDL text, through Amaranth's own writers."""

from importlib import import_module

from .from_amaranth import Design
from .from_amaranth.yosys import line_feeds_for_yosys

SUFFIXES = {"verilog": ".v", "rtlil": ".il"}
"""The file name's suffix for each language that Amaranth writes."""


def to_raw(design: Design, name: str, language: str) -> str:
    """The whole design as one file of ``verilog`` or ``rtlil``, whose top module is ``name``.

    The text holds no source locations, so it is the same on every machine.
    """
    writer = import_module(f"amaranth.back.{language}")
    with line_feeds_for_yosys():
        return writer.convert(design.fragment(), name=name, ports=design.ports(), emit_src=False)
