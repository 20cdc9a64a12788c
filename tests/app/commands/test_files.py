"""Each command follows the rule for written files, and prints commands that can be pasted."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

from support.commands import assert_refused, start, tribit
from support.surface import USERS_FILES

pytestmark = pytest.mark.windows
SIM = "sim --timing lab --o human --moves 1"
PLAY = "play --game 3x3+wild --o human"
"""The engine referees this game, so no device is built."""


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("tribit.engine.written.record_file", lambda: tmp_path / "written")
    monkeypatch.setattr("tribit.engine.shell.users_shell", lambda: "posix")


def run(line, typed=""):
    return tribit(*shlex.split(line), typed=typed)


def contents():
    return {file.as_posix(): file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def pasted(text, typed=""):
    """Runs the command that ends a line of the text."""
    (line,) = [line for line in text.splitlines() if "tribit play --" in line]
    return run(line.partition("tribit ")[2], typed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "other_options", "name"),
    [
        ("export verilog --block encoder -o .", "--game 2x2", "encoder.v"),
        ("explain decoder --only table --format md -o .", "--game 2x2", "decoder_1.md"),
        (f"{SIM} --vcd a.vcd", "--clock", "a.gtkw"),
        ("lab vectors decoder", "--student 7", "decoder_digital.txt"),
        ("lab gradescope decoder", "--points 5", "autograder.zip"),
        ("lab check decoder 7.py -o .", "--student 8", "decoder_failure.vcd"),
        ("verify faults --game 1x2 --tests keys.txt -o .", "--game 1x3", "missed-faults.txt"),
        ("build basys3 --game 2x2 --no-chip-player -o .", "--baud 9600", "top.v"),
    ],
)
def test_work_is_kept_and_our_own_output_is_not(line, other_options, name):
    Path("keys.txt").write_text("press x 1")
    shutil.copy(USERS_FILES / "handed_in" / "7.py", ".")
    Path(name).write_bytes(b"my work")
    assert f"Kept: {name} as it was" in run(line).err
    ours = contents()
    for again in f"{line} {other_options}", line:
        assert "Kept" not in run(again).err
    assert [text for file, text in contents().items() if "earlier" in file] == [b"my work"]
    assert Path(name).read_bytes() == ours[name] != b"my work"


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        f"{SIM} --use turn=my_turn.py --vcd my_turn.py",
        f"{SIM} --use turn=turn.v --vcd widths.vh",
        f"{SIM} --circuit circuit --vcd circuit/turn.py",
        f"{SIM} --game plus.toml --vcd plus.toml",
        "sim --x first_free.py --vcd first_free.py",
        "emulate --listen 0 --use turn=my_turn.py --vcd my_turn.py",
        "play --resume series.json --vcd series.json",
        "play --o first_free.py --save first_free.py",
        "solve --tree --x first_free.py --o pro -o linked.svg",
        "verify faults --game 1x2 --tests missed-faults.txt -o .",
    ],
)
def test_an_input_is_never_an_output(line):
    shutil.copytree(USERS_FILES, ".", dirs_exist_ok=True)
    Path("turn.v").write_text('`include "widths.vh"')
    Path("widths.vh").write_text("// mine")
    Path("missed-faults.txt").write_text("press x 1")
    Path("linked.svg").hardlink_to("first_free.py")
    before = contents()
    assert_refused(run(line), "would overwrite one of this command's inputs")
    assert contents() == before


@pytest.mark.slow
def test_two_runs_that_write_one_vcd_do_not_mix():
    play = "play", "--timing", "lab", "--o", "human", "--vcd", "a.vcd"
    tribit(*play, typed="1\n")
    alone = contents()
    with start(*play) as first:
        first.stdout.readline()  # it is recording by now
        tribit(*play, typed="5\n9\n3\n7\n")
        first.communicate(b"1\n")
    assert Path("a.vcd").read_bytes() == alone["a.vcd"]
    assert Path("a.gtkw").read_bytes() == alone["a.gtkw"]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="only POSIX has /dev/stdout")
def test_a_waveform_can_go_to_standard_output():
    Path("out.vcd").symlink_to("/dev/stdout")
    with start(*SIM.split(), "--json", "--vcd", "out.vcd") as process:
        out, _ = process.communicate()
    assert (process.returncode, b"$enddefinitions" in out) == (0, True)
    assert [file.name for file in Path().iterdir()] == ["out.vcd"]


def test_save_refuses_what_the_option_refuses_and_saves_its_own_again():
    Path("mine.py").write_text("mine")
    out = run(PLAY, "save mine.py\nsave a\0b\nsave .\nsave ~a.json\n5x\nsave ./~a.json\n").out
    assert (out.count("Sorry"), out.count("Saved."), "mine.py exists already" in out) == (
        3,
        2,
        True,
    )
    assert Path("mine.py").read_text() == "mine"
    assert "Saved." in run("play --resume ~a.json", "1o\nsave ~a.json\n").out
    assert b'"moves": ["5x", "1o"]' in Path("~a.json").read_bytes()


def test_a_game_is_not_saved_where_the_waveform_will_go():
    assert_refused(run("play --vcd a.vcd --save a.gtkw"), "is for the waveform")


def test_the_command_to_resume_names_a_users_player():
    shutil.copy(USERS_FILES / "first_free.py", "~my bot.py")
    saved = run("play --game 3x3+anyline --o '~my bot.py'", "5\nsave Ann's $1  game'\n")
    assert pasted(saved.out, "9\n").out.endswith("Moves: 5,1,9,2\n")


@pytest.mark.slow
def test_a_psq_resumes_with_its_rules_and_its_players():
    saved = run("play --timing lab --game 4x5k3 --o human", "1\n6\n2\n7\nsave my game.psq\n")
    resumed = pasted(saved.out, "3\n")
    assert (resumed.out.splitlines()[-1], resumed.err) == ("X wins. Moves: 1,6,2,7,3", "")


@pytest.mark.slow
def test_other_printed_commands_are_quoted():
    assert run("copy 'a $b'").out.endswith("\ntribit sim --circuit 'a $b'\n")
    assert run(f"{SIM} --vcd 'a&b.vcd'").err.endswith("gtkwave 'a&b.gtkw'\n")
    Path("my  game").touch()
    assert run("play --save 'my  game'").err.endswith("--resume 'my  game'\n")


def test_from_names_what_it_takes():
    assert_refused(run("export vhdl --from m.v"), "--from takes an Amaranth design")
