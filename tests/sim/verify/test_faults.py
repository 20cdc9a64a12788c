import json

import pytest

from support.commands import as_json, assert_refused, tribit
from tribit.sim import SimulatedDevice
from tribit.sim.device.circuit import Circuit
from tribit.sim.verify.faults import OUTPUTS, verify_faults
from tribit.sim.verify.pin_tests import PinTest


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--chip-player"]])
def test_the_built_in_tests_find_95_percent(options, tmp_path):
    answer = as_json("verify", "faults", "-o", tmp_path, *options)
    assert 0.95 <= answer["found"] / answer["faults"] < 1
    listed = (tmp_path / "missed-faults.txt").read_text().splitlines()
    assert len(listed) == answer["faults"] - answer["found"]


@pytest.mark.slow
def test_lanes_and_the_simulator_agree_on_which_faults_show():
    circuit = Circuit()
    test = PinTest(circuit)
    test.ask("X5", "O1")
    found = {(f.block, f.site, f.value): f.found for f in verify_faults(circuit, [test])}

    def outputs(path=None, value=0):
        simulation = SimulatedDevice(timing="lab", debug=True).simulation
        if path:
            simulation.force(path, value)
        seen = [[simulation.get(pin) for pin in OUTPUTS]]
        simulation.watch(OUTPUTS, lambda *change: seen.append(change))
        simulation.schedule(
            "host_rx", [(c, pins["host_rx"]) for c, pins in test.changes.items() if pins]
        )
        simulation.tick(test.cycles)
        return seen

    triggers = [(block, site, value) for block, site, value in found if site == "flip-flop q"]
    assert len(triggers) == 36
    for block, site, value in triggers:
        assert found[block, site, value] == (outputs(f"{block}.q", value) != outputs()), block


@pytest.mark.slow
def test_a_users_own_tests(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_bytes(b"\xef\xbb\xbfx5 # centre\r\n\r\nPRESS o, 1\r\nreset")
    outcome = tribit("verify", "faults", "--tests", file, "-o", tmp_path, "--json")
    blocks = json.loads(outcome.out)["blocks"]
    assert outcome.status == 1
    assert blocks["console_o.serial_tx"]["found"] > blocks["console_x.serial_tx"]["found"] > 0
    file.write_text("press x 10")
    assert_refused(tribit("verify", "faults", "--tests", file), "mine.txt:1")
