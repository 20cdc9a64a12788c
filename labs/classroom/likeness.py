"""Near-copies: answers that share long runs of tokens, whatever their names, layout and
comments."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

from ...hdl import make_block
from ...netlist.from_amaranth import read
from ...netlist.writers import files_of, modules_of
from ..starters import SUFFIXES, starter
from ..task import Lab

RUN, MIN_RUNS, SHARE = 10, 20, 0.8
OURS = "Tribit's own source"
_COMMENTS = {
    "python": rb'(?s:""".*?""")|#.*',
    "verilog": rb"(?s:/\*.*?\*/)|//.*",
    "vhdl": rb"--.*",
}
_KEYWORDS = set(
    b"always and assign begin case cat comb def elif else elsif end eq for if in loop mux not or "
    b"others process reg return signal sync then variable when wire with xor any all".split()
)
Runs = set[tuple[bytes, ...]]


def runs_of(texts: Iterable[bytes], language: str) -> Runs:
    """A name is known only by how far back it was last used, within the run."""
    code = re.sub(_COMMENTS.get(language, rb"#.*"), b" ", b"\n".join(texts).lower())
    tokens, found = re.findall(rb"\w+|[!-~]", code), set()
    is_name = [bool(re.match(rb"[a-z_]", token)) and token not in _KEYWORDS for token in tokens]
    for start in range(len(tokens) - RUN + 1):
        run = tokens[start : start + RUN]
        found.add(
            tuple(b"#%d" % run.index(t) if is_name[start + n] else t for n, t in enumerate(run))
        )
    return found


def _published(lab: Lab, language: str) -> list[bytes]:
    texts = []
    for part in lab.parts(""):
        design = read(make_block(part.name, timing="board" if lab.name == "board" else "lab"))
        if language == "python":
            classes = {
                block.cls
                for block in design.top.walk()
                if block.cls and "tribit" in block.cls.__module__
            }
            texts += [Path(inspect.getfile(cls)).read_bytes() for cls in classes]
        else:
            texts += [
                text.encode() for text in files_of(modules_of(design, part.name), language).values()
            ]
    return texts


def near_copies(
    lab: Lab, answers: Mapping[str, tuple[str, str, list[bytes]]]
) -> dict[str, list[str]]:
    """``answers`` has each one's language, variant and files. Gives whom each resembles.

    What the starter holds does not count, nor what most of a class has in common.
    """
    found: dict[str, list[str]] = {label: [] for label in answers}
    for language in {language for language, _, _ in answers.values()} & set(_COMMENTS):
        given = language if language in SUFFIXES else "amaranth"
        group = {label: each for label, each in answers.items() if each[0] == language}
        starters = {
            student: runs_of([starter(lab, student, given)[1].encode()], language)
            for student in {student for _, student, _ in group.values()}
        }
        own = {
            label: runs_of(texts, language) - starters[student]
            for label, (_, student, texts) in group.items()
        }
        ours = runs_of(_published(lab, language), language)
        for label, runs in own.items():
            if len(runs) >= MIN_RUNS and len(runs & ours) >= SHARE * len(runs):
                found[label].append(f"{OURS} ({len(runs & ours) / len(runs):.0%})")
        counts = Counter(run for runs in own.values() for run in runs)
        common = {run for run, count in counts.items() if count > max(5, len(own) / 2)}
        for (a, first), (b, second) in combinations(
            [(k, runs - common) for k, runs in own.items()], 2
        ):
            shared, smaller = len(first & second), min(len(first), len(second))
            if smaller >= MIN_RUNS and shared >= SHARE * smaller:
                found[a].append(f"{b} ({shared / smaller:.0%})")
                found[b].append(f"{a} ({shared / smaller:.0%})")
    return found
