"""Self-checking testbenches, from a record of what the design's pins should do.

A bench is a list of calls of one task or procedure, ``step``. That sets the inputs, and then so
many times checks the outputs and makes an edge on some of the clocks. Each time takes 5 units: the
outputs are checked at 2, and the clocks change at 3. So no input ever changes at a clock's edge.
"""

from ..layout import file_text
from ..tree import Module
from .record import Record
from .verilog import VerilogBench
from .vhdl import VhdlBench


def bench_text(module: Module, record: Record, language: str) -> str:
    """A bench called ``<module>_tb``, in ``verilog`` or ``vhdl``."""
    bench = VerilogBench if language == "verilog" else VhdlBench
    return file_text(bench(module, record).lines())
