"""Amaranth's private modules, under their own names. Its type stubs have none of them."""

from importlib import import_module
from typing import Any

_ast: Any = import_module("amaranth.hdl._ast")
_ir: Any = import_module("amaranth.hdl._ir")
_mem: Any = import_module("amaranth.hdl._mem")
_xfrm: Any = import_module("amaranth.hdl._xfrm")
_async: Any = import_module("amaranth.sim._async")
_pyeval: Any = import_module("amaranth.sim._pyeval")
_pyrtl: Any = import_module("amaranth.sim._pyrtl")
_pysim: Any = import_module("amaranth.sim.pysim")
_yosys: Any = import_module("amaranth._toolchain.yosys")
