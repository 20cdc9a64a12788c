"""``pytest --tribit``, which runs an unchanged suite of Amaranth tests on our simulator.

pytest loads this wherever Tribit is installed, so without the flag it imports and changes nothing.
"""

from collections import Counter
from importlib import import_module
from typing import Any

import pytest

_HOMES_OF_SIMULATOR = ("amaranth.sim", "amaranth.sim.core")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--tribit", action="store_true", help="run Amaranth's simulations on Tribit's simulator"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """This comes before any of the suite's own files can import the simulator."""
    if early_config.known_args_namespace.tribit:
        from ..sim import Simulator

        patch = pytest.MonkeyPatch()
        early_config.add_cleanup(patch.undo)
        for name in _HOMES_OF_SIMULATOR:
            patch.setattr(import_module(name), "Simulator", Simulator)
        early_config.pluginmanager.register(_Summary())


class _Summary:
    """Counts the simulations of this process, and of pytest-xdist's workers."""

    def __init__(self) -> None:
        from ..sim.core.testbench import tally

        self._tally = tally
        self._before = Counter(tally.outcomes)
        self._of_workers: Counter[str] = Counter()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        output = getattr(session.config, "workeroutput", None)
        if output is not None:
            output["tribit"] = dict(self._outcomes())

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._of_workers.update(getattr(node, "workeroutput", {}).get("tribit", {}))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        outcomes = self._outcomes()
        total = outcomes.total()
        compiled = outcomes.pop(self._tally.COMPILED, 0)
        terminalreporter.section("tribit")
        terminalreporter.line(f"{compiled} of {total} simulations ran compiled")
        for cause, count in outcomes.most_common():
            terminalreporter.line(f"{count} ran on Amaranth's engine: {cause}")

    def _outcomes(self) -> Counter[str]:
        return self._tally.outcomes - self._before + self._of_workers
