"""A design compiled to machine code. It holds no state, so simulations can share one."""

import ctypes
from array import array
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import llvmlite.binding as llvm

from ....netlist.flatten import Netlist
from ....netlist.graph import Node, mask
from .codegen import Codegen
from .layout import StateLayout, write_value

_RUN = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class Program:
    """A netlist compiled so that it logs every change of the ``watched`` nodes."""

    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        code = Codegen(netlist, state, watched)
        self.work = code.work
        """The layout of the work area. A watch's last value is kept there under its number."""
        self.piece_of = code.piece_of
        self._piece_count = code.piece_count

        runtime = files("tribit.sim.core.jit").joinpath("runtime.ll").read_text(encoding="utf-8")
        self._engine, address = compile_module(runtime + code.module(), "run")
        self.run = _RUN(address)
        """Takes the addresses of the state, the work area and a ``Control``."""

    def mark_all_dirty(self, work: "array[int]") -> None:
        """Have the next run with this work area settle every piece again."""
        write_value(work, 0, self._piece_count, mask(self._piece_count))


def compile_module(text: str, entry: str, for_this_processor: bool = False) -> tuple[Any, int]:
    """Compile LLVM IR, and give an engine and the address of the function ``entry``.

    The engine must be kept for as long as the function is used.
    """
    machine = _target_machine(for_this_processor)

    # Only the runtime's helpers are inlined. LLVM's optimiser would find little else to do,
    # since the graph has already shared and folded the logic, and it is slow on wide values.
    module = llvm.parse_assembly(text)
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))

    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine, engine.get_function_address(entry)


def _target_machine(for_this_processor: bool) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor: dict[str, Any] = {}
    if for_this_processor:
        processor["cpu"] = llvm.get_host_cpu_name()
        processor["features"] = llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(opt=2, jit=True, **processor)
