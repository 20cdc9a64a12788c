"""Runs the same benches on Amaranth's simulator and on ours, which must see the same things."""

import gc
import io
import itertools
import warnings
from collections import Counter, defaultdict
from contextlib import contextmanager, nullcontext, redirect_stdout
from unittest import mock

from amaranth.sim import BrokenTrigger, DomainReset
from amaranth.sim import Simulator as Reference

from tribit.sim import Simulator
from tribit.sim.core.testbench import pacing, tally


@contextmanager
def compiling_after(steps):
    """Our simulator compiles after so many steps of the design, however long they took."""
    taken = itertools.count()
    with (
        mock.patch.object(pacing.Pace, "has_earned_more", lambda *_: next(taken) >= steps),
        mock.patch.object(pacing, "patience", lambda: 0),
    ):
        yield


def same(build, *, after=0, vcd=None, deadline=None, outcome=tally.COMPILED, **vcd_options):
    """`build` gives a design and a function that sets a simulator up. Gives what was logged.

    The log ends with what the design printed, and the time at the end.
    """
    expected, expected_waves = _run(Reference, build, vcd, deadline, vcd_options)
    gc.collect()  # Amaranth's abandoned benches complain, which must not be in a later test
    before = Counter(tally.outcomes)
    with compiling_after(after):
        log, waves = _run(Simulator, build, vcd, deadline, vcd_options)
    assert log == expected
    assert waves.keys() == expected_waves.keys()
    for name, changes in waves.items():
        assert changes == expected_waves[name], name
    assert tally.outcomes - before == {outcome: 1}
    return log


def _run(kind, build, vcd, deadline, vcd_options):
    log = []
    design, set_up = build()
    simulator = kind(design)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of generators
        set_up(simulator, lambda *seen: log.append((simulator._engine.now, *seen)))
    recording = simulator.write_vcd(str(vcd), **vcd_options) if vcd else nullcontext()
    with redirect_stdout(io.StringIO()) as printed, recording:
        try:
            if deadline:
                simulator.run_until(deadline)
            else:
                simulator.run()
        except (AssertionError, BrokenTrigger, DomainReset) as error:
            log.append(repr(error))
    log += [printed.getvalue(), simulator._engine.now]
    waves = changes_in(vcd) if vcd else {}
    return log, waves


def changes_in(vcd):
    """Every change of each variable, glitches too, as the text that the file has for it."""
    header, _, body = vcd.read_text().partition("$enddefinitions $end")
    names, scope = defaultdict(list), []
    for words in map(str.split, header.splitlines()):
        if words[:1] == ["$scope"]:
            scope.append(words[2])
        elif words[:1] == ["$upscope"]:
            scope.pop()
        elif words[:1] == ["$var"]:
            names[words[3]].append(".".join([*scope, words[4]]))
    changes, time = defaultdict(list), 0
    for line in body.splitlines():
        if line.startswith("#"):
            assert int(line[1:]) >= time
            time = int(line[1:])
        elif line and not line.startswith("$"):
            value, code = line.split(" ") if " " in line else (line[0], line[1:])
            if not changes[code] or changes[code][-1][1] != value:
                changes[code].append((time, value))
    return {min(names[code]): each for code, each in changes.items()} | {"the end": time}
