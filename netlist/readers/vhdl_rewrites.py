"""Changes to VHDL that keep what the circuit does, and the number of every line."""

import re
from collections.abc import Collection

from .vhdl_units import Edit, Unit

_STANDARD_LIBRARIES = ("ieee", "std", "work")
_MESSAGE = re.compile(r"(?:\b\w+\s*:\s*)?(?:\bpostponed\s+)?\b(?:assert|report)\b[^;]*;")
_DELAY = re.compile(r"\bafter\b[^;]*?(?=;|\bwhen\b|\belse\b)|\breject\b[^;]*?\binertial\b")
_PAUSE = re.compile(r"(?:\b\w+\s*:\s*)?\bwait\s+for\b[^;]*;")
_CASE_PART = re.compile(
    r"(?P<end>\bend\s+case\b(?:\s*\?)?)"
    r"|\bcase\b\s*(?P<matching>\?)?(?P<subject>[^;]*?)\bis\b"
    r"|\bwhen\b(?P<choices>(?:(?!\bwhen\b)[^;])*?)=>"
)
_WAIT_FOR_LEVEL = re.compile(r"\bwait\s+until[\s(]+(\w+)\s*=\s*('[01]')[\s)]*;")
_MATCHING_SELECT = re.compile(r"\bwith\b(?P<subject>[^;]*?)\bselect\s*\?[^;]*;")
_SELECT_CHOICES = re.compile(r"\bwhen\b(?P<choices>[^,;]*)(?P<mark>[,;])")
_SIGNAL_WITH_NO_VALUE = re.compile(
    r"\bsignal\b[\w\s,]+:\s*(?P<type>\w+)(?:\s+range\b(?P<left>[^;:]+?)\b(?:down)?to\b[^;:]+)?\s*;"
)
_REDUCTIONS = {
    "and": ("and", "'1'", ""),
    "or": ("or", "'0'", ""),
    "xor": ("xor", "'0'", ""),
    "nand": ("and", "'1'", "not"),
    "nor": ("or", "'0'", "not"),
    "xnor": ("xor", "'0'", "not"),
}
"""For each, the operator that joins the bits, the value to start from, and any inversion."""
_REDUCTION = (
    "function {} (bits : {}) return std_ulogic is variable so_far : std_ulogic := {}; begin "
    "for i in bits'range loop so_far := so_far {} bits(i); end loop; return {} so_far; end;"
)


def other_libraries(unit: Unit) -> set[str]:
    """The libraries that a unit names and GHDL lacks: a vendor's, or the user's own."""
    clauses = " ".join(re.findall(r"\blibrary\s+([\w\s,]+);", unit.code))
    names = set(re.findall(r"\w+", clauses))
    if "use" in names:  # a semicolon is missing, as GHDL will say
        return set()
    return names - set(_STANDARD_LIBRARIES)


def in_one_library(unit: Unit, libraries: Collection[str], defined: Collection[str]) -> Unit:
    """Takes the ``defined`` units from ``work``, and drops any other use of these libraries."""
    for library in libraries:
        edits: list[Edit] = []
        mention = rf"(\buse\s+)?\b({library})\b(?:\s*\.\s*(\w+)([\w\s.]*;)?|\s*(?=[,;]))"
        for found in re.finditer(mention, unit.code):
            if found[1] and found[3] not in defined:
                edits.append((*found.span(), ""))
            else:
                edits.append((*found.span(2), "work"))
        unit = unit.edited(edits)
    return unit


def without_messages(unit: Unit) -> Unit:
    """Drops every ``report`` and ``assert``."""
    return unit.edited([(*found.span(), "") for found in _MESSAGE.finditer(unit.code)])


def without_delays(unit: Unit) -> Unit:
    """Drops every ``after``, since the clock is taken to be slow enough for any gate."""
    return unit.edited([(*found.span(), "") for found in _DELAY.finditer(unit.code)])


def without_pauses(unit: Unit) -> Unit:
    """Drops every ``wait for`` of a process that also waits for a signal."""
    edits: list[Edit] = []
    for process in re.finditer(r"(?s)\bprocess\b.*?\bend\s+process\b", unit.code):
        if re.search(r"\bwait\s+(?:on|until)\b", process[0]):
            edits += [(*found.span(), "") for found in _PAUSE.finditer(unit.code, *process.span())]
    return unit.edited(edits)


def without_matching_case(unit: Unit) -> Unit:
    """Makes each ``case?`` an ``if``, since GHDL 2 skips any choice that holds a ``-``."""
    edits: list[Edit] = []
    subjects: list[str] = []  # of the cases that are open, and empty for a plain one
    for found in _CASE_PART.finditer(unit.code):
        if found["subject"] is not None:
            subject = _literal_text(unit, found, "subject") if found["matching"] else ""
            subjects.append(subject)
            if subject:
                edits.append((*found.span(), "if false then "))
        elif found["end"]:
            if subjects and subjects.pop():
                edits.append((*found.span(), "end if "))
        elif subjects and subjects[-1] and _starts_a_choice(unit, found):
            choices = _literal_text(unit, found, "choices")
            edits.append((*found.span(), _branch(subjects[-1], choices)))
    return unit.edited(edits)


def without_matching_select(unit: Unit) -> Unit:
    """Makes each ``with … select?``, which GHDL 2 cannot parse, a ``when … else``."""
    edits: list[Edit] = []
    for statement in _MATCHING_SELECT.finditer(unit.code):
        subject = _literal_text(unit, statement, "subject")
        edits.append((statement.start(), unit.code.index("?", statement.end("subject")) + 1, ""))
        for found in _SELECT_CHOICES.finditer(unit.code, *statement.span()):
            choices = _literal_text(unit, found, "choices")
            if found["mark"] == ";":  # the last choice takes all that is left
                edits.append((*found.span(), ";"))
            else:
                edits.append((*found.span(), f"when {_matches(subject, choices)} else "))
    return unit.edited(edits)


def with_explicit_edges(unit: Unit) -> Unit:
    """Adds ``clk'event`` to ``wait until clk = '1'``, which synthesis takes for a latch."""
    edits: list[Edit] = []
    for found in _WAIT_FOR_LEVEL.finditer(unit.code_with_literals):
        clock, level = found.groups()
        edits.append((*found.span(), f"wait until {clock}'event and {clock} = {level};"))
    return unit.edited(edits)


def with_own_reductions(unit: Unit, standard: str) -> Unit:
    """Hides ``and_reduce``, unary ``or`` and their kin behind loops, for GHDL 2 to synthesise."""
    head = re.search(r"\b(?:architecture|package\s+body)\b[^;]*?\bis\b", unit.code)
    if not head:
        return unit
    functions = []
    for name, (operator, start, inversion) in _REDUCTIONS.items():
        names = [f"{name}_reduce"]
        if standard == "08":
            names.append(f'"{name}"')
        for function in names:
            if not re.search(rf"\bfunction\s+{function}", unit.code_with_literals):
                vector = "std_ulogic_vector" if standard == "08" else "std_logic_vector"
                functions.append(_REDUCTION.format(function, vector, start, operator, inversion))
    libraries = "library ieee; use ieee.std_logic_1164.all; "
    declarations = " " + " ".join(functions)
    return unit.edited(
        [(head.start(), head.start(), libraries), (head.end(), head.end(), declarations)]
    )


def with_first_values(unit: Unit, enumerations: Collection[str]) -> Unit:
    """Spells out the first value of each signal whose type has no U, as the simulator takes it."""
    edits: list[Edit] = []
    scalars = {"bit", "boolean", "natural", "positive", "integer", *enumerations}
    for found in _SIGNAL_WITH_NO_VALUE.finditer(unit.code):
        if found["type"] in scalars:
            value = found["left"] or f"{found['type']}'left"
            edits.append((found.end() - 1, found.end(), f" := {value};"))
    return unit.edited(edits)


def _literal_text(unit: Unit, found: re.Match[str], group: str) -> str:
    """A group's text, with no comments, and with its letters in their own case."""
    start, end = found.span(group)
    pairs = zip(unit.text[start:end], unit.code_with_literals[start:end], strict=True)
    return "".join(" " if kept == " " else letter for letter, kept in pairs).strip()


def _starts_a_choice(unit: Unit, when: re.Match[str]) -> bool:
    """Whether this ``when`` is a case's, and not that of ``a <= b when c``."""
    return unit.code[: when.start()].rstrip().endswith((";", "is", "=>"))


def _branch(subject: str, choices: str) -> str:
    if choices.lower() == "others":
        return "else "
    return f"elsif {_matches(subject, choices)} then "


def _matches(subject: str, choices: str) -> str:
    tests = [f"ieee.numeric_std.std_match({subject}, {choice})" for choice in choices.split("|")]
    return " or ".join(tests)
