import re
import subprocess
import tracemalloc
import zipfile
from functools import reduce
from operator import xor

import pytest

from support.commands import as_json, assert_refused, tribit
from support.copies import edited
from tribit.sim.captures import common, read_levels
from tribit.sim.models.uart import frame_bits

HELLO = b"Hello World!\r\n"
LEVELS = [1, 1, *(bit for byte in b"Hi\x00\xff" for bit in frame_bits(byte)), 1]


def replay(file, channel, baud=115_200, *options):
    answer = as_json("replay", file, "--channel", channel, "--baud", baud, *options)
    return bytes.fromhex(answer["bytes"]), answer["framing_errors"]


@pytest.mark.parametrize(
    ("name", "channel", "baud", "expected"),
    [
        ("hello_world_8n1_9600", "TX", 9600, HELLO * 4),
        ("hello_world_8n1_115200", "TX", 115_200, HELLO * 3),
        ("uart_count_19200_8n1", "tx", 19_200, bytes((0x80 + n) % 256 for n in range(365))),
        ("glitch_0x4f_0x4b_0x0a", "TX", 115_200, b"OK\n"),
        *((f"glitch_0x{byte:02x}", "RX", 115_200, bytes([byte])) for byte in b"\n 0CEIO"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_public_captures(name, channel, baud, expected, outside_data):
    assert replay(outside_data(f"uart/{name}.sr"), channel, baud) == (expected, 0)


def test_a_gps_receiver_caught_in_mid_frame(outside_data):
    data, _ = replay(outside_data("uart/mtk3339_8n1_9600.sr"), "TX", 9600)
    sentences = re.findall(rb"\$([^$*]+)\*(\w\w)\r\n", data)
    assert (len(data), len(sentences) > 15) == (1351, True)
    assert all(reduce(xor, text) == int(checksum, 16) for text, checksum in sentences)


def test_framing_errors_are_counted(outside_data):
    data, errors = replay(outside_data("uart/ampel64_4800_8n1_frame_errors.sr"), "TX", 4800)
    assert data
    assert errors > 0


@pytest.mark.parametrize(
    "form", ["vcd", "csv", "csv:time=true", "csv:label=channel:time=true:dedup=true"]
)
def test_what_sigrok_exports(form, outside_data, tool, tmp_path):
    source, file = outside_data("uart/hello_world_8n1_9600.sr"), tmp_path / f"a.{form[:3]}"
    subprocess.run([tool("sigrok-cli"), "-i", source, "-O", form, "-o", file], check=True)
    assert replay(file, "tx", 9600) == (HELLO * 4, 0)


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("Time [s],Channel 0,RX\n", "{s:.9f},0,{level}\n"),
        ("\ufeffMy capture\r\n\r\nTime[s]; Channel 0; rx\r\n", "{comma}; 1; {level}\r\n\r\n"),
        ('"Time [ms]"\t"RX"\n', '"{ms}"\t"{level}"\n'),
        ("Time [s],RX\n", "2024-05-01T10:00:{late:012.9f}+00:00,{level}\n"),
        ("; Samplerate: 9.6 kHz\nSample,RX\n", "{n},{level}\n"),
    ],
)
def test_what_saleae_and_spreadsheets_save(head, row, tmp_path):
    rows = (
        row.format(n=n, level=level, s=n / 9600 - 0.001, ms=n / 9.6, late=7.999 + n / 9600,
                   comma=f"{n / 9600:.8f}".replace(".", ","))
        for n, level in enumerate(LEVELS)
    )  # fmt: skip
    (file := tmp_path / "a.CSV").write_bytes((head + "".join(rows)).encode())
    assert replay(file, "RX", 9600) == (b"Hi\x00\xff", 0)


def test_our_own_waveform_and_a_users_receiver(tmp_path):
    tribit("sim", "--moves", "5", "--o", "human", "--vcd", file := tmp_path / "game.vcd")
    assert replay(file, "host_tx")[0].endswith(b"K+ ....X.... o*57\r\n")
    use = edited(tmp_path, "serial_rx", "[1:], vote", "[1:], ~vote")
    assert replay(file, "line_x", 115_200, *use, "--vcd", tmp_path / "rx.vcd") == (b"\xfa", 0)


def session(file, parts, samples):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        metadata = "capturefile=logic-1\n unitsize=2\nsamplerate=96 kHz\nprobe1=CLK\nprobe10=RX"
        archive.writestr("metadata", f"[device 1]\n{metadata}")
        for number in parts:
            archive.writestr(f"logic-1-{number}", samples(number))
    return file


def test_a_session_in_many_parts_and_what_can_be_wrong_with_it(tmp_path, monkeypatch):
    def samples(number):
        return bytes([0, LEVELS[number - 1] << 1]) * 10

    file = session(tmp_path / "a.sr", sorted(range(1, len(LEVELS) + 1), key=str), samples)
    assert replay(file, "RX", 9600) == (b"Hi\x00\xff", 0)
    assert_refused(tribit("replay", file, "--channel", "TX"), "no channel 'TX'; it has CLK, RX")
    assert_refused(tribit("replay", file), "needs --channel")
    gap = session(tmp_path / "gap.sr", [1, 3], samples)
    assert_refused(tribit("replay", gap, "--channel", "RX"), "samples are missing")
    file.write_bytes(file.read_bytes()[:-50])
    assert_refused(tribit("replay", file, "--channel", "RX"), "truncated")
    monkeypatch.setattr(common, "MAX_BYTES", 100)
    assert_refused(tribit("replay", file, "--channel", "RX"), "larger than the limit")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.vcd", "$var wire 1 ! RX $end", "truncated"),
        ("a.vcd", "$var wire 1 !! RX $end $enddefinitions $end #0 1!! #50 0!", "truncated"),
        ("a.vcd", "$var wire 1 ! RX $end $enddefinitions $end #500 1! #60", "truncated"),
        ("a.csv", "Time [s],TX,RX\n0,1,1\n0.1,1", "a.csv:3: the row is short"),
        ("a.csv", "Time [s],RX\n0.2,1\n0.1,0\n", "backwards"),
        ("a.csv", "Time [s],RX\n0.1,3.3\n", "digital"),
        ("a.csv", "RX\n1\n0\n", "--samplerate"),
        ("a.csv", "", "empty"),
        ("a.sal", "x", "must be a .sr"),
    ],
)
def test_bad_files(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text)
    assert_refused(tribit("replay", tmp_path / name, "--channel", "RX"), cause)


def test_a_long_capture_streams(tmp_path):
    file = session(tmp_path / "a.sr", [1], lambda _: (b"\0\2" * 99_999 + b"\0\0") * 300)
    tracemalloc.start()
    edges = sum(1 for _ in read_levels(file, "RX"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (edges, peak < 10_000_000) == (601, True)
