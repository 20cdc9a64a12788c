import ctypes
import os
from unittest import mock

import pytest

from tribit.sim.core.jit import code_cache, compiler


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIBIT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def answer(number):
    """What compiled code returns, and whether it had to be compiled."""
    with mock.patch.object(compiler, "_compile", wraps=compiler._compile) as compile_it:
        code = compiler.MachineCode(f"define i32 @answer() {{ ret i32 {number} }}")
    return ctypes.CFUNCTYPE(ctypes.c_int)(code.address_of("answer"))(), compile_it.called


def test_code_is_compiled_once_for_each_design_and_processor(monkeypatch):
    assert [answer(1), answer(2), answer(1)] == [(1, True), (2, True), (1, False)]
    monkeypatch.setattr(compiler, "_processor", lambda: ("generic", ""))
    assert answer(1) == (1, True)


@pytest.mark.parametrize(
    "damage", [lambda entry: b"", lambda entry: entry[:-9], lambda entry: entry[:-1] + b"?"]
)
def test_a_damaged_entry_is_rebuilt(damage, folder):
    answer(1)
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [answer(1), answer(1)] == [(1, True), (1, False)]


def test_an_entry_under_anothers_name_is_not_loaded(folder):
    answer(1), answer(2)
    first, second = folder.iterdir()
    second.write_bytes(first.read_bytes())
    assert [answer(1)[0], answer(2)[0]] == [1, 2]


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    folder.write_text("in the way")
    assert [answer(1), answer(1)] == [(1, True), (1, True)]


def test_the_entries_used_longest_ago_go_first(folder, monkeypatch):
    monkeypatch.setattr(code_cache, "MAX_BYTES", 3500)
    for age, key in enumerate("abc"):
        code_cache.store(key, bytes(1000))
        os.utime(next(folder.glob(f"{key}.*")), (age, age))
    (folder / "notes.txt").write_text("not ours")
    code_cache.load("a")
    code_cache.store("0", bytes(1000))
    assert sorted(path.stem for path in folder.iterdir()) == ["0", "a", "c", "notes"]
