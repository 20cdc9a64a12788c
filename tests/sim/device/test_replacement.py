"""One of a user's blocks, in every place that its name covers."""

from importlib.resources import files

import pytest

from support.answers import right
from support.commands import as_json, assert_refused, tribit
from tribit.sim import SimulatedDevice
from tribit.sim.device.circuit import Circuit
from tribit.sim.device.user_blocks import is_users

GAME = "sim", "--timing", "lab", "--o", "human", "--moves", "1,4,7"
OURS = files("tribit.hdl").joinpath("decoder.py").read_text(encoding="utf-8")
MIRRORED = OURS.replace("self.columns + column", "self.columns + 4 - column")
ROW_1_MIRRORED = right("decoder.py").replace("f1", "f_").replace("f3", "f1").replace("f_", "f3")
ROW_IGNORED = ROW_1_MIRRORED.replace("__init__(self)", "__init__(self, row=1)")
VERILOG = """module decoder #(parameter ROW = 1) (input x1, x2, x3, x4, output f1, f2, f3);
    wire [3:0] n = {x4, x3, x2, x1};
    assign {f1, f2, f3} = {n == 3 * ROW, n == 3 * ROW - 1, n == 3 * ROW - 2};
endmodule
"""


@pytest.fixture
def saved(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("any_row.py", MIRRORED),
        ("row_1.py", ROW_1_MIRRORED),
        ("row_ignored.py", ROW_IGNORED),
        ("any_row.v", VERILOG),
        ("row_1.v", VERILOG.replace("3 * ROW", "3")),
    ],
    ids=lambda value: value[:14],
)
def test_a_decoder_serves_every_row(saved, name, text):
    assert as_json(*GAME, "--use", f"decoder={saved(name, text)}")["board"] == "..X..O..X"


def test_every_instance_is_the_users(saved):
    uses = {name: saved(f"{name}.py", right(f"{name}.py")) for name in ("decoder", "debounce")}
    blocks = Circuit(uses=uses).device().top.walk()
    theirs = [block.cls.__name__ for block in blocks if block.cls and is_users(block.cls)]
    assert sorted(theirs) == ["Debounce"] * 3 + ["Decoder"] * 6


@pytest.mark.slow
def test_a_debouncer_of_nine_keys_serves_the_new_game_key(saved):
    file = saved("debounce.py", right("debounce.py"))
    device = SimulatedDevice(timing="lab", use={"debounce": file})
    device.press("X", 5)
    device.simulation.tick(2000)
    assert device.simulation.get("cells_x") == 1 << 4
    device.press_new()
    device.simulation.tick(2000)
    assert device.simulation.get("cells_x") == 0


@pytest.mark.slow
def test_a_numbered_name_takes_its_kind_from_the_bare_one(saved):
    every = "--use", f"decoder={saved('a.py', MIRRORED)}"
    second = "--use", f"decoder:2={saved('b.py', OURS)}"
    assert as_json(*GAME, *every, *second)["board"] == "..XO....X"


def test_a_kind_is_not_replaced_twice(saved):
    file = saved("a.py", OURS)
    outcome = tribit(*GAME, "--use", f"decoder:2={file}", "--use", f"decoder_2={file}")
    assert_refused(outcome, "replaced twice")
