import pytest
from amaranth.back import rtlil

from support.commands import as_json, assert_refused, tribit
from support.copies import edited
from support.vcd_files import read_vcd
from tribit.netlist import yowasp
from tribit.netlist.walk import driven_below
from tribit.sim.device.circuit import Circuit
from tribit.sim.verify.proofs import harness
from tribit.sim.verify.properties import PROPERTIES

CLAIMS = {claim.name: claim for claim in PROPERTIES}
QUICK = "one-mark"


@pytest.mark.parametrize(
    "name",
    [name if name == QUICK else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS],
)
def test_each_is_proved_covered_and_catches_its_bug(name):
    assert as_json("verify", "proofs", "--only", name) == {"proofs": {name: "proved"}}


def test_a_failure_is_told_and_leaves_a_waveform(tmp_path):
    use = edited(tmp_path, "row_permit", "~(self.cells_x | self.cells_o)", "~self.cells_o")
    outcome = tribit("verify", "proofs", "--only", "one-mark", *use, "-o", tmp_path)
    assert (outcome.status, outcome.out.split()[0]) == (1, "FAILED")
    assert "#" in outcome.out.partition("the field")[2]
    assert read_vcd(tmp_path / "one-mark.vcd")["proof.broken"][-1][1] == 1


@pytest.mark.slow
def test_a_block_that_does_nothing_proves_nothing(tmp_path):
    use = edited(tmp_path, "rs_trigger", "(self.q | self.s)", "self.q")
    outcome = tribit("verify", "proofs", "--only", "marks-stay", *use)
    assert (outcome.status, outcome.out.split()[0]) == (1, "VACUOUS")
    assert_refused(tribit("verify", "proofs", "--only", "fermat"), "no proof 'fermat'")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["one-mark", "turns", "win-logic"])
def test_yosys_agrees(name, tmp_path):
    design = harness(Circuit(chip_player=True), CLAIMS[name])
    paths, driven = design.top.paths(), driven_below(design.top)
    free = [design.signals[wire] for wire in paths.values() if wire not in driven]
    ports = [*free, design.signals[paths["broken"]], design.signals[paths["covered"]]]
    ports = [signal for signal in ports if signal.name != "rst"]
    clocks = [design.signals[w] for d in design.domains for w in (d.clock, d.reset)]
    (tmp_path / "proof.il").write_text(rtlil.convert(design.fragment(), ports=ports + clocks))
    script = (
        "read_rtlil proof.il; proc -norom; flatten; check -assert; sat -tempinduct -maxsteps 8 "
        "-prove {}"
    )
    holds, fails = (
        yowasp.run("yosys", ["-p", script.format(goal)], tmp_path).stdout
        for goal in ("broken 0", "covered 0")
    )
    assert "SUCCESS!" in holds
    assert "FAIL!" in fails
