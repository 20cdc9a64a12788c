"""Finds a part among a student's Amaranth classes, and makes gates of it.

This runs in the runner's process, beside the student's code.
"""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from amaranth import Elaboratable, Module, Signal
from amaranth.lib.wiring import In, Out, Signature

from ..netlist.design import Assign, Statement, Wire
from ..netlist.errors import DesignError, UnsupportedError
from ..netlist.from_amaranth import Design, ports_of, read, where_assigned
from ..netlist.readers import GateList


@dataclass
class Wanted:
    """What the runner is told of one part."""

    parameters: dict[str, int]
    directions: dict[str, str]
    """``in`` or ``out``, for each port."""
    synchronous_reset: bool


def gates_of(modules: list[ModuleType], name: str, wanted: Wanted, is_only_part: bool) -> GateList:
    """The part's gates, with their ``places`` and ``suspicions``."""
    cls = find_class(modules, name, is_only_part)
    answer = _instance(cls, wanted.parameters)
    design = read(_WithPorts(answer, wanted.directions))
    for domain in design.domains:
        if domain.falling_edge:
            raise DesignError("it must change on the rising edge of the clock, not on clk_edge=neg")
        if domain.async_reset and wanted.synchronous_reset:
            raise DesignError("the sheet asks for a synchronous reset: leave out async_reset=True")
        domain.async_reset = False  # the two differ only during a reset, when nothing is judged
    for block in design.top.walk():
        block.effects.clear()  # Print and Assert are for simulation alone
    if isinstance(getattr(answer, "clk", None), Signal):
        _untie_clock(design, answer.clk)
    gates = GateList.of(design)
    _require_driven_outputs(gates, cls)
    gates.places = where_assigned(design)
    gates.suspicions = _arguments_not_given(cls, wanted.parameters)
    return gates


def _place_of(method: Any) -> str:
    code = inspect.unwrap(method).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"


def _require_driven_outputs(gates: GateList, cls: Any) -> None:
    for name, port in gates.outputs.items():
        if any(gates.drivers.get(net) == ["x"] for net in port.nets):
            raise DesignError(
                f"{_place_of(cls.elaborate)}: the output {name} is undriven: write "
                f"m.d.comb += self.{name}.eq(...), since neither = nor .eq alone makes any logic"
            )


def _arguments_not_given(cls: Any, parameters: dict[str, int]) -> list[str]:
    """An argument under a name of the student's own keeps its default, which may not fit."""
    if not parameters or not inspect.isfunction(vars(cls).get("__init__")):
        return []
    _, *arguments = inspect.signature(cls.__init__).parameters.values()
    offered = ", ".join(f"{name}={value}" for name, value in parameters.items())
    return [
        f"{_place_of(cls.__init__)}: {argument.name} keeps its default, {argument.default!r:.40}: "
        f"the marker passes only {offered}"
        for argument in arguments
        if argument.name.lower() not in parameters and argument.default is not argument.empty
    ]


def _untie_clock(design: Design, clk: Signal) -> None:
    """Drops ``ClockSignal().eq(self.clk)``, since a gate list's one clock needs no wire."""
    clocks = [domain.clock for domain in design.domains]

    def ties_clock(statement: Statement) -> bool:
        if not isinstance(statement, Assign) or statement.target not in clocks:
            return False
        return isinstance(statement.value, Wire) and design.signals[statement.value] is clk

    for block in design.top.walk():
        combinational = block.statements.get(None, [])
        combinational[:] = [statement for statement in combinational if not ties_clock(statement)]


def _own_classes(modules: Iterable[ModuleType]) -> list[type]:
    """The student's elaboratable classes, those of the first file first."""
    found = []
    for module in modules:
        for value in vars(module).values():
            is_design = isinstance(value, type) and issubclass(value, Elaboratable)
            if is_design and not value.__module__.startswith("amaranth."):
                found.append(value)
    return list(dict.fromkeys(found))


def _letters(name: str) -> str:
    return name.lower().replace("_", "")


def find_class(modules: list[ModuleType], name: str, is_only_part: bool) -> type:
    """The class named after the part. For a lab of one part, a lone class may have any name."""
    classes = _own_classes(modules)
    for cls in classes:
        if _letters(cls.__name__) == _letters(name):
            return cls
    in_first_file = [cls for cls in classes if cls.__module__ == modules[0].__name__]
    if is_only_part and len(in_first_file) == 1:
        return in_first_file[0]
    others = ", ".join(cls.__name__ for cls in classes) or "none"
    wanted = name.title().replace("_", "")
    if is_only_part and in_first_file:
        raise UnsupportedError(f"it is not clear which of {others} is the answer: call it {wanted}")
    raise DesignError(f"there is no Component called {wanted}; the classes are: {others}")


def _instance(cls: Any, parameters: dict[str, int]) -> Any:
    """The class is given those of the parameters that it asks for, in any letter case."""
    signature = inspect.signature(cls.__init__)
    asked = list(signature.parameters)[1:]
    arguments = {name: parameters[name.lower()] for name in asked if name.lower() in parameters}
    try:
        signature.bind(None, **arguments)
    except TypeError as error:
        raise UnsupportedError(
            f"the marker cannot make a {cls.__name__} ({error}): give that argument a default"
        ) from None
    return cls(**arguments)


class _WithPorts(Elaboratable):
    """Declares an answer's ports on its behalf.

    A plain ``Elaboratable`` has those of its signals that the sheet names. A ``Component`` has its
    own; but not a ``clk``, which Amaranth supplies by itself.
    """

    def __init__(self, answer: Any, directions: dict[str, str]) -> None:
        self._answer = answer
        ports: dict[str, Any] = dict(ports_of(answer))
        ports.pop("clk", None)
        if not ports:
            for name, direction in directions.items():
                if isinstance(getattr(answer, name, None), Signal):
                    ports[name] = direction, getattr(answer, name)
        members = {}
        for name, (direction, value) in ports.items():
            setattr(self, name, value)
            members[name] = In(value.shape()) if direction == "in" else Out(value.shape())
        self.signature = Signature(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.answer = self._answer
        return m
