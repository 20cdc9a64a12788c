"""Exports a design by the command, and runs its bench."""

import re
from pathlib import Path

import pytest

from support.commands import tribit
from support.hdl_tools import in_ghdl, in_icarus

SIMULATORS = {"verilog": in_icarus, "vhdl": in_ghdl}
languages = pytest.mark.parametrize("language", SIMULATORS)


class Export:
    """The files that ``tribit export`` wrote for a design."""

    def __init__(self, folder, language, *options):
        outcome = tribit("export", language, "-o", folder, *options)
        assert outcome.status == 0, outcome.err
        self.folder = folder
        self.language = language
        self.notices = outcome.err
        self.files = [Path(line).name for line in outcome.out.splitlines()]
        self.top = Path(self.files[-1]).stem.removesuffix("_tb")

    def text(self):
        """That of the top module."""
        return (self.folder / self.files[-2]).read_text("utf-8")

    def simulate(self, tool):
        return SIMULATORS[self.language](tool, self.folder, self.files, self.top)

    def assert_passes(self, tool):
        status, said = self.simulate(tool)
        assert (status, "PASS" in said) == (0, True), said
        return said

    def assert_catches(self, tool, old, new):
        """The bench fails when the first match of ``old`` in the top module is replaced."""
        right = self.text()
        wrong, count = re.subn(old, new, right, count=1)
        assert count, right
        (self.folder / self.files[-2]).write_text(wrong)
        status, said = self.simulate(tool)
        assert (status, "FAIL in cycle" in said) == (1, True), (old, said)
        (self.folder / self.files[-2]).write_text(right)
