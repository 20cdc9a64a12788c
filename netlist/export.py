"""A component as HDL text, through Amaranth's own writers."""

from importlib import import_module
from typing import Any

SUFFIXES = {"verilog": ".v", "rtlil": ".il"}


def to_hdl(component: Any, name: str, language: str) -> str:
    """The text holds no source locations, so it is the same on every machine."""
    writer = import_module(f"amaranth.back.{language}")
    return writer.convert(component, name=name, emit_src=False)
