"""Loads users' own blocks, to stand in for the device's."""

import inspect
import re
from contextlib import AbstractContextManager
from pathlib import Path
from types import ModuleType

from amaranth.lib.wiring import Component

from ... import hdl
from ...engine import users_code
from ...hdl.catalogue import Kind
from ...netlist.errors import DesignError, MissingToolError
from ...netlist.from_amaranth import Design, discard, ports_of, read
from ...netlist.readers import LANGUAGES, read_hdl
from ...netlist.readers.gate_list import GateBlock


def running_blocks(files: list[Path]) -> AbstractContextManager[None]:
    """Surrounds anything that may call code from these files: a crash is a DesignError."""
    return users_code.running(files, DesignError, passing=(DesignError, MissingToolError, OSError))


def _run(file: Path, name: str) -> ModuleType:
    if file.suffix.lower() != ".py":
        raise DesignError(f"{file}: a block must be in a .py, .v, .sv, .vhd or .vhdl file")
    return users_code.run_file(file, f"{hdl.__name__}.users_{name}")


def _components(module: ModuleType) -> list[type[Component]]:
    classes = (each for each in vars(module).values() if isinstance(each, type))
    ours = (cls for cls in classes if cls.__module__ == module.__name__)
    return list(dict.fromkeys(cls for cls in ours if issubclass(cls, Component)))


def hdl_files(place: Path) -> list[Path]:
    """A file, or the Verilog or VHDL in a folder, test benches aside."""
    if not place.is_dir():
        return [place]
    found = (file for file in sorted(place.iterdir()) if file.suffix.lower() in LANGUAGES)
    return [file for file in found if not file.stem.lower().endswith("_tb")]


def module_names(kind: str) -> list[str]:
    """``decoder_2`` may also be called ``decoder``."""
    return list(dict.fromkeys([kind, re.sub(r"_\d+$", "", kind)]))


def _load_hdl(place: Path, kind: Kind) -> type[Component]:
    numbers = {name: value for name, value in kind.parameters.items() if type(value) is int}
    gates = read_hdl(hdl_files(place), module_names(kind.name), numbers)
    gates.check_ports()
    return type(kind.name, (GateBlock,), {"__init__": lambda self: GateBlock.__init__(self, gates)})


def load_block(file: Path, kind: Kind) -> type[Component]:
    if file.is_dir() or file.suffix.lower() in LANGUAGES:
        return _load_hdl(file, kind)
    defined = set(_components(_run(file, kind.name)))
    wanted = kind.cls.__name__
    named = {cls for cls in defined if cls.__name__.lower().replace("_", "") == wanted.lower()}
    if not defined:
        raise DesignError(f"{file} defines no subclass of amaranth.lib.wiring.Component")
    if len(named or defined) > 1:
        raise DesignError(f"{file} defines several components: call the one to use {wanted}")
    return (named or defined).pop()


def load_design(text: str) -> tuple[str, Design]:
    """``FILE.py:CLASS``, where the class may also be a function that gives a component."""
    path, colon, name = text.strip().rpartition(":")
    path, name = (
        (path, name.strip()) if colon and name.strip().isidentifier() else (text.strip(), "")
    )
    file = Path(path).expanduser()
    with running_blocks([file]):
        module = _run(file, "design")
        found = _components(module)
        if not name and len(found) == 1:
            name = found[0].__name__
        if name not in vars(module):
            choices = ", ".join(cls.__name__ for cls in found) or "no component"
            raise DesignError(f"write {file}:CLASS, where the file defines {choices}")
        made = vars(module)[name]
        component = made() if callable(made) else made
        if not ports_of(component):
            raise DesignError(f"{name} declares no ports: make it an amaranth.lib.wiring.Component")
        return name, read(component)


def stand_in(cls: type[Component], kind: Kind, original: Component) -> Component:
    """An instance of the user's class, given those of our parameters that it asks for."""
    asked = inspect.signature(cls.__init__).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in asked.values())
    arguments = {name: v for name, v in kind.parameters.items() if takes_all or name in asked}
    try:
        inspect.signature(cls.__init__).bind(None, **arguments)
    except TypeError as error:
        offered = ", ".join(kind.parameters) or "none"
        raise DesignError(
            f"cannot make {cls.__name__}: {error}; the parameters of {kind.name} are {offered}"
        ) from None
    block = cls(**arguments)
    discard(block)

    ours, theirs = _describe_ports(original), _describe_ports(block)
    faults = [f"{name} is missing ({ours[name]})" for name in ours if name not in theirs]
    for name, port in theirs.items():
        if name not in ours:
            faults.append(f"{name} is extra")
        elif port != ours[name]:
            faults.append(f"{name} is {port} but should be {ours[name]}")
    if faults:
        raise DesignError(
            f"the ports of {cls.__name__} differ from those of {kind.name}: {'; '.join(faults)}"
        )
    return block


def _describe_ports(block: Component) -> dict[str, str]:
    return {
        name: f"{way.capitalize()}({value.shape() if value.shape().signed else len(value)})"
        for name, (way, value) in ports_of(block).items()
    }
