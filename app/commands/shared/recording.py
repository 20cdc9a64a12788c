"""Runs the user's simulation that ``export --record`` names."""

import inspect
import runpy
import sys
import unittest
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from amaranth.hdl import Module

from ....engine import InputError, users_code
from ....netlist.errors import DesignError
from ....netlist.from_amaranth import Design
from ....netlist.writers.benches.record import listed
from ....sim.core.benches.replay import Recording, recording_simulations
from ....sim.device.user_blocks import running_blocks
from ...terminal.progress import notice
from .inputs import design_file, name_in_file

_MODULE_NAME = "users_testbench"


def record_simulation(source: str) -> Recording:
    """``source`` is ``FILE.py``, which is run as a script, or ``FILE.py:TEST``."""
    file = design_file(source)
    name = name_in_file(source)
    if file.suffix.lower() != ".py":
        raise InputError(f"--record takes an Amaranth test, as FILE.py:FUNCTION, not {source!r}")
    with running_blocks([file]):
        if name:
            test = _test_named(users_code.run_file(file, _MODULE_NAME), name)
        else:
            test = partial(_run_as_script, file)
        with recording_simulations() as recordings:
            _run_to_its_end(test, source)
    if len(recordings) != 1:
        raise InputError(
            f"{source} makes {len(recordings)} simulators: name a function that makes and runs "
            f"one, as in {file}:FUNCTION"
        )
    (recording,) = recordings
    if not recording.settled:
        raise InputError(f"{source} makes a simulator, but does not run it")
    if added := recording.add_inputs_as_ports():
        notice(f"The testbench sets these too, so they are made ports: {listed(added)}.")
    if not recording.design.top.ports:
        raise InputError(f"the design that {source} simulates has no ports")
    return recording


def class_name(design: Design) -> str:
    """That of the design's top block or, for a bare ``Module``, of the first block inside it."""
    classes = (block.cls for block in design.top.walk())
    return next((cls.__name__ for cls in classes if cls and cls is not Module), "top")


def _run_as_script(file: Path) -> None:
    """It is given no arguments."""
    with patch.object(sys, "argv", [str(file)]):
        runpy.run_path(str(file), run_name="__main__")


def _run_to_its_end(test: Callable[[], object], source: str) -> None:
    """It may end by exiting with success."""
    try:
        test()
    except SystemExit as end:
        if end.code:
            raise
    except (Exception, KeyboardInterrupt):
        raise
    except BaseException as outcome:  # as pytest's skip and fail are
        raise DesignError(f"{source} did not pass: {type(outcome).__name__}: {outcome}") from None


def _test_named(module: ModuleType, name: str) -> Any:
    """A function, or ``CLASS.METHOD``, as something to call with no arguments."""
    owner_name, _, method = name.partition(".")
    test = vars(module).get(owner_name)
    if test is None or (method and not hasattr(test, method)):
        raise DesignError(f"{module.__file__} defines no {name}")
    if method and isinstance(test, type) and issubclass(test, unittest.TestCase):
        return unittest.TestSuite([test(method)]).debug
    if method:
        test = getattr(test() if isinstance(test, type) else test, method)
    if inspect.iscoroutinefunction(test) or inspect.isgeneratorfunction(test):
        raise DesignError(
            f"{name} is a testbench: name the function that adds it to a Simulator and runs that"
        )
    return test
