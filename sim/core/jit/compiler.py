"""LLVM IR to machine code for this processor, by way of the cache on disk."""

import ctypes
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

import llvmlite.binding as llvm

from . import code_cache


class MachineCode:
    """A compiled module. Keep it for as long as any of its functions is used.

    To ``polish`` it takes longer, and pays where one function holds a whole design.
    """

    def __init__(self, text: str, polish: bool = False) -> None:
        machine = _target_machine()
        key = _key(text, polish)
        code = code_cache.load(key)
        if code is None:
            code = _compile(text, machine, polish)
            code_cache.store(key, code)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address_of(self, function: str) -> int:
        return self._engine.get_function_address(function)


def link_to(name: str, function: Any) -> None:
    """Let modules that are loaded from now on call a C function, as ctypes has it."""
    llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


def is_cached(text: str) -> bool:
    """Whether a module would only have to be loaded."""
    return code_cache.load(_key(text)) is not None


def _compile(text: str, machine: Any, polish: bool) -> bytes:
    # Helpers are inlined, and variables put in registers. LLVM's optimiser would find little else
    # to do, since the graph has already shared and folded the logic, and it is slow on wide values.
    module = llvm.parse_assembly(text)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    if polish:
        passes.add_instruction_combine_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return machine.emit_object(module)


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    name, features = _processor()
    return target.create_target_machine(cpu=name, features=features, opt=2, jit=True)


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _key(text: str, polish: bool = False) -> str:
    """A digest of all that decides the code.

    The text stands for the design and for the Tribit that wrote it, and this file for the rest of
    Tribit, so that even an edited checkout never loads what another version made.
    """
    this_file = files("tribit.sim.core.jit").joinpath("compiler.py").read_bytes()
    facts = (llvm.llvm_version_info, llvm.get_process_triple(), _processor(), polish)
    return hashlib.sha256(this_file + repr(facts).encode() + text.encode()).hexdigest()
