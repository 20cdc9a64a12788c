"""Right and nearly right answers to the labs.

Each file in tests/labs/answers is right. Its lines `miss: OLD -> NEW => WORDS` each give a change
that makes it wrong, and words that the feedback must then hold.
"""

import re
from pathlib import Path

from support.commands import tribit

ROOT = Path(__file__).parents[2]
MISS = re.compile(r"^(?:#|//|--) miss: (.*?) -> (.*) => (.*)\n", re.M)
LANGUAGES = {".py": "amaranth", ".v": "verilog", ".vhd": "vhdl"}
FILES = sorted(f.name for f in (ROOT / "tests/labs/answers").iterdir() if f.suffix in LANGUAGES)


def source(name):
    return (ROOT / "tests/labs/answers" / name).read_text("utf-8")


def right(name):
    return MISS.sub("", source(name))


def misses(name):
    for old, new, words in MISS.findall(source(name)):
        assert right(name).count(old) == 1, (name, old)
        yield right(name).replace(old, new), words


def lab_of(name):
    return Path(name).stem.replace("_", "-")


def check(folder, name, text, *options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tribit("lab", "check", lab_of(name), folder / name, "-o", folder, *options)
