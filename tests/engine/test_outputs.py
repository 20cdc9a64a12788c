"""The rule for written files, on its own. tests/app/commands/test_files.py has each command."""

import errno
import os
import stat
from pathlib import Path

import pytest

from tribit.engine import InputError, written
from tribit.engine.outputs import check_output, claiming, drafting, write_files, write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="it needs links, modes or named pipes")
HERE = Path()
FILE = Path("a.v")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(written, "record_file", lambda: tmp_path / "state" / "written")


def contents():
    return {file.name: file.read_bytes() for file in HERE.iterdir()}


def test_our_own_output_is_replaced_in_silence_even_after_a_move(capsys):
    write_files(Path("first"), {"a.v": b"one"})
    Path("first/a.v").rename(FILE)
    Path("first").rmdir()
    write_files(HERE, {"a.v": b"two"})
    assert (contents(), capsys.readouterr().err) == ({"a.v": b"two"}, "")


def test_each_version_of_somebodys_work_is_kept_once(capsys):
    for work in b"mine", b"more of mine", b"mine":
        FILE.write_bytes(work)
        write_files(HERE, {"a.v": b"ours"})
    assert contents() == {
        "a.v": b"ours",
        "a.earlier-1.v": b"mine",
        "a.earlier-2.v": b"more of mine",
    }
    assert capsys.readouterr().err.count("Kept: a.v as it was, under the name a.earlier-") == 3


def test_with_no_record_a_second_run_leaves_no_copy(tmp_path):
    (tmp_path / "state").touch()
    for _ in range(2):
        write_files(HERE, {"a.v": b"ours"})
    assert contents() == {"a.v": b"ours"}


def test_a_long_record_forgets_its_oldest(monkeypatch):
    monkeypatch.setattr(written, "MAX_BYTES", 200)
    write_files(HERE, {"old": b"old"})
    for number in range(10):
        write_files(HERE, {"new": b"%d" % number})
    assert [written.is_ours(Path(name)) for name in ("old", "new")] == [False, True]


def test_a_full_disk_changes_no_file(monkeypatch):
    write_files(HERE, {"a.v": b"one", "b.v": b"one"})
    real_write = Path.write_bytes

    def write(file, content):
        real_write(file, content[:2])
        if content == b"too much":
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(Path, "write_bytes", write)
    with pytest.raises(OSError, match=r"No space left: 'b\.v'"):
        write_files(HERE, {"a.v": b"two", "b.v": b"too much"})
    assert contents() == {"a.v": b"one", "b.v": b"one"}


def test_two_writers_at_once_do_not_mix():
    with drafting(FILE) as slow:
        slow.write_bytes(b"slow")
        write_whole(FILE, b"quick, and longer")
        assert FILE.read_bytes() == b"quick, and longer"
    assert contents() == {"a.v": b"slow"}


def test_a_tool_replaces_only_what_it_wrote():
    Path("top.log").write_bytes(b"mine")
    for run in b"one", b"two":
        with claiming(HERE, ["top.*"]):
            Path("top.log").write_bytes(run)
    assert contents() == {"top.log": b"two", "top.earlier-1.log": b"mine"}


@posix
@pytest.mark.parametrize("name", ["a.v", "../work/a.v", "soft", "hard"])
def test_an_input_is_refused_by_any_name(name):
    FILE.write_bytes(b"mine")
    Path("soft").symlink_to(FILE)
    Path("hard").hardlink_to(FILE)
    with pytest.raises(InputError, match="inputs"):
        check_output(Path(name), [FILE])
    with pytest.raises(InputError, match="inputs"):
        write_files(HERE, {"other": b"ours", name: b"ours"}, [FILE])
    assert contents() == dict.fromkeys(["a.v", "soft", "hard"], b"mine")


@posix
def test_a_link_is_followed_only_if_the_user_names_it():
    FILE.write_bytes(b"old")
    FILE.chmod(0o600)
    Path("link").symlink_to(FILE)
    write_whole(Path("link"), b"mine")
    assert (Path("link").is_symlink(), stat.S_IMODE(FILE.stat().st_mode)) == (True, 0o600)
    write_files(HERE, {"link": b"ours"})
    assert contents() == {"a.v": b"mine", "link": b"ours", "link.earlier-1": b"mine"}


@posix
def test_a_pipe_is_written_to_and_stays_a_pipe():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(Path("pipe"), b"ours", durable=True)
    assert (os.read(reader, 9), Path("pipe").is_fifo()) == (b"ours", True)
    os.close(reader)


def test_a_read_only_file_is_refused(monkeypatch):
    """The refusal is played, since the system would not refuse root."""

    def refuse(file, *_):
        raise PermissionError(errno.EACCES, "Permission denied", str(file))

    FILE.write_bytes(b"mine")
    real_open = os.open
    with monkeypatch.context() as patched:
        patched.setattr(
            os, "open", lambda file, *a: (refuse if file == FILE else real_open)(file, *a)
        )
        with pytest.raises(PermissionError):
            write_whole(FILE, b"ours")
        with pytest.raises(PermissionError):
            write_files(HERE, {"a.v": b"ours"})
    assert contents() == {"a.v": b"mine"}


def test_a_user_with_no_home_folder_loses_nothing(monkeypatch):
    def homeless():
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr(written, "record_file", homeless)
    for content in b"one", b"one", b"two":
        write_files(HERE, {"a.v": content})
    assert contents() == {"a.v": b"two", "a.earlier-1.v": b"one"}


def test_the_file_that_is_standard_input_is_an_input(monkeypatch):
    FILE.write_text("5")
    with FILE.open() as stream:
        monkeypatch.setattr("tribit.engine.outputs.STANDARD_INPUT", stream.fileno())
        with pytest.raises(InputError, match="standard input"):
            check_output(FILE)
