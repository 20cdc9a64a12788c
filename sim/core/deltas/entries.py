"""The compiled kernel's entries, as Python's own built-in functions.

A testbench may call one several times in each cycle, and a call through ctypes would take longer
than the cycle itself. So each entry is wrapped in the form that CPython's stable C API asks for.
"""

import ctypes
from collections.abc import Callable
from functools import cache

from ..jit.compiler import MachineCode, link_to
from . import kernel
from .records import RECORDS, Control
from .translate import translate

_ONE_ARGUMENT = 0x0008
"""CPython's ``METH_O``."""

_DECLARATIONS = """
declare i64 @PyLong_AsUnsignedLongLongMask(ptr)
declare ptr @PyLong_FromUnsignedLongLong(i64)
"""
_WRAPPER = """
define ptr @python.NAME(ptr %self, ptr %argument) nounwind {
  %control = call i64 @PyLong_AsUnsignedLongLongMask(ptr %self)
  %number = call i64 @PyLong_AsUnsignedLongLongMask(ptr %argument)
  %result = call i64 @NAME(i64 %control, i64 %number)
  %object = call ptr @PyLong_FromUnsignedLongLong(i64 %result)
  ret ptr %object
}
"""


class _MethodDefinition(ctypes.Structure):
    """CPython's ``PyMethodDef``."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def entry(name: str, control: Control) -> Callable[[int], int]:
    """One of the kernel's ``__all__``, with ``control`` as its first argument. Keep that alive."""
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )
    new_function = signature(("PyCFunction_NewEx", ctypes.pythonapi))
    return new_function(ctypes.addressof(_definition(name)), ctypes.addressof(control), None)


@cache
def _definition(name: str) -> _MethodDefinition:
    return _MethodDefinition(name.encode(), _code().address_of(f"python.{name}"), _ONE_ARGUMENT)


@cache
def _code() -> MachineCode:
    for name in "PyLong_AsUnsignedLongLongMask", "PyLong_FromUnsignedLongLong":
        link_to(name, ctypes.pythonapi[name])
    wrappers = [_WRAPPER.replace("NAME", name) for name in kernel.__all__]
    return MachineCode("".join([translate(kernel, RECORDS), _DECLARATIONS, *wrappers]))
