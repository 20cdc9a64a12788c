"""Marks one part of a Verilog answer in this process, with one start of Yosys."""

from dataclasses import replace

from tribit.labs.course import LABS
from tribit.labs.marker import mark


def find_part(name):
    """The lab and the part of this name, in the variant that needs no student ID."""
    for lab in LABS.values():
        for part in lab.parts(""):
            if part.name == name:
                return lab, part
    raise KeyError(name)


def mark_part(lab, part, files):
    """The finding on the part."""
    (finding,) = mark(replace(lab, make_parts=lambda _: [part]), "", files).findings
    return finding
