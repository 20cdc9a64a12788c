"""The main jobs, done by the installed `tribit` program in a folder with an awkward name."""

import csv
import json
import shutil
import subprocess
import sysconfig
from contextlib import suppress

import psutil
import pytest

from support.answers import misses, right
from support.commands import emulator
from support.hand_ins import written

pytestmark = [pytest.mark.slow, pytest.mark.windows]

ICE40_PREAMBLE = bytes.fromhex("7eaa997e")
ICE40_HX1K_BYTES = 32_220
NO_HURRY = "--time", 600
NEVER_ENDS = "import time\nwhile True:\n    time.sleep(1)\n"
TAKES_1300_MB = f"kept = b'x' * 1_300_000_000\n{NEVER_ENDS}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, and the temporary one too."""
    folder = tmp_path / "Мої labs é"
    (folder / "temp").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TMPDIR", str(folder / "temp"))
    return folder


def run(*arguments, typed=b"", status=0):
    program = shutil.which("tribit", path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *map(str, arguments)], input=typed, capture_output=True)
    assert done.returncode == status, done
    return done.stdout


def markers_in(folder):
    """The processes that are still at work on answers from the folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if str(folder) in " ".join(process.cmdline()):
                found.append(process)
    return found


def test_a_verilog_answer_is_checked(folder):
    wrong, words = next(misses("decoder.v"))
    from_notepad = f"\N{BOM}// Дешифратор\n{right('decoder.v')}".replace("\n", "\r\n")
    written(folder, {"моя спроба.v": from_notepad, "хибна спроба.v": wrong})

    assert run("lab", "check", "decoder", "моя спроба.v", *NO_HURRY).startswith(b"PASS")
    assert words.encode() in run("lab", "check", "decoder", "хибна спроба.v", *NO_HURRY, status=1)
    assert list((folder / "temp").iterdir()) == []


def test_a_class_is_marked_within_the_limit_on_memory(folder):
    wrong, _ = next(misses("decoder.py"))
    answers = {
        "Оксана/decoder.py": right("decoder.py"),
        "Zoë/decoder.v": right("decoder.v"),
        "李/decoder.py": wrong,
        "Greedy/decoder.py": TAKES_1300_MB,
    }
    written(folder / "клас", answers)

    limits = "--memory", 1200, *NO_HURRY
    summary = json.loads(run("lab", "grade", "decoder", "клас", *limits, "--json"))
    assert summary["pass"] == ["Zoë", "Оксана"]
    assert summary["fail"] == ["李"]
    assert "more than 1200 MB" in summary["reasons"]["Greedy"]
    with (folder / "marks/grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        _, *rows = csv.reader(stream)
    assert {row[0]: row[1] for row in rows} == {
        "Оксана": "100",
        "Zoë": "100",
        "李": "0",
        "Greedy": "",
    }
    assert markers_in(folder) == []
    assert list((folder / "temp").iterdir()) == []


def test_a_class_is_marked_within_the_limit_on_time(folder):
    written(folder / "клас", {"Sleepy/decoder.py": NEVER_ENDS})

    summary = json.loads(run("lab", "grade", "decoder", "клас", "--time", 5, "--json"))
    assert "stopped after 5 s" in summary["reasons"]["Sleepy"]
    assert markers_in(folder) == []
    assert list((folder / "temp").iterdir()) == []


def test_a_game_is_played_on_the_emulator():
    with emulator() as (port, _):
        printed = run(
            "play", "--port", port, "--o", "human", typed=b"1\r\n4\r\n2\r\n5\r\n3\r\nn\r\n"
        )
    assert b"X wins" in printed
    assert b"Moves: 1,4,2,5,3" in printed


def test_an_icestick_is_built(folder):
    built = json.loads(run("build", "icestick", "--json"))
    bitstream = (folder / built["bitstream"]).read_bytes()
    assert len(bitstream) == ICE40_HX1K_BYTES
    assert ICE40_PREAMBLE in bitstream[:16]
    assert built["fmax_mhz"] > 12
