from pathlib import Path

from tribit import hdl


def edited(folder, block, old, new):
    """`--use` with a copy of one of our blocks, in which one thing is changed."""
    text = Path(hdl.__file__).with_name(f"{block.partition(':')[0]}.py").read_text("utf-8")
    assert old in text
    (file := folder / "mine.py").write_text(text.replace(old, new, 1), encoding="utf-8")
    return "--use", f"{block}={file}"
