"""A design compiled to machine code. It holds no state, so simulations can share one."""

import ctypes
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import llvmlite.binding as llvm

from ....netlist.flatten import Netlist
from ....netlist.graph import Node
from .codegen import Codegen
from .layout import StateLayout


class Control(ctypes.Structure):
    """``%Control`` in ``runtime.ll``."""

    _fields_ = [
        (name, ctypes.c_int64)
        for name in ("cycle", "end", "stimulus", "log", "log_full", "until", "woken")
    ]


class Program:
    def __init__(self, netlist: Netlist, state: StateLayout, watched: Sequence[Node]) -> None:
        code = Codegen(netlist, state, watched)
        runtime = files("tribit.sim.core.jit").joinpath("runtime.ll").read_text(encoding="utf-8")
        self.work, self.home, self.piece_count = code.work, code.home, code.piece_count
        self._engine, address = compile_module(runtime + code.module(), "run")
        self.run = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(address)
        """Takes the addresses of the state, the work area and a :class:`Control`."""


def compile_module(text: str, entry: str, for_this_processor: bool = False) -> tuple[Any, int]:
    """The address of a function, and the engine that must be kept for as long as it is used."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor: dict[str, Any] = {}
    if for_this_processor:
        processor = {
            "cpu": llvm.get_host_cpu_name(),
            "features": llvm.get_host_cpu_features().flatten(),
        }
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(opt=2, jit=True, **processor)

    # Only the runtime's helpers are inlined. LLVM's optimiser would find little else to do,
    # since the graph has already shared and folded the logic, and it is slow on wide values.
    module = llvm.parse_assembly(text)
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))

    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine, engine.get_function_address(entry)
