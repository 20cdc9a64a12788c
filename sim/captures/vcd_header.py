"""The header of a value change dump: its timescale, its scopes and their signals."""

import re
from dataclasses import dataclass
from fractions import Fraction

from .common import CaptureError, Notify, quoted
from .vcd_signals import Signal, declared, joined, unescaped
from .vcd_words import Words

MAX_VARIABLES = 1_000_000
MAX_SCOPE_DEPTH = 200

_DECIMALS = {"": 0, "m": 3, "u": 6, "µ": 6, "μ": 6, "n": 9, "p": 12, "f": 15, "a": 18, "z": 21}
_TIMESCALE = re.compile(r"(?P<number>\d{1,12}(\.\d{0,12})?)(?P<prefix>[muµμnpfaz]?)s(ec)?")


@dataclass(frozen=True)
class Header:
    signals: list[Signal]
    timescale: Fraction
    """The seconds in one tick."""
    is_amaranths: bool


def read_header(words: Words, notify: Notify) -> Header:
    """Take the words that come before the values."""
    scopes: list[tuple[str, ...]] = [()]
    signals = []
    timescale = None
    is_amaranths = False
    for keyword in words:
        if keyword in ("$enddefinitions", "$dumpvars"):  # Migen leaves out the first
            break
        if keyword == "$end" or not keyword.startswith("$"):
            continue
        section = words.section(keyword)
        match keyword:
            case "$scope":
                scopes.append(_inner_scope(words, scopes[-1], section))
            case "$upscope" if len(scopes) > 1:
                scopes.pop()
            case "$var":
                signals.append(_signal(words, scopes[-1], section))
            case "$timescale" if section:
                timescale = _timescale(words, "".join(section))
            case "$timezero" if section != ["0"]:
                notify(f"{words.file} has a $timezero, which is not added to its times.")
            case "$comment" if section[:2] == ["Generated", "by"]:
                is_amaranths = section[2:] in (["Amaranth"], ["nMigen"])
        if len(signals) > MAX_VARIABLES:
            raise CaptureError(f"{words.file} has more than the limit of {MAX_VARIABLES} signals")
    else:
        raise CaptureError(f"{words.file} is truncated, or not a VCD: it has no $enddefinitions")

    if timescale is None:
        notify(f"{words.file} has no $timescale: a tick is guessed to be 1 ns.")
        timescale = Fraction(1, 10**9)
    return Header(joined(signals), timescale, is_amaranths)


def _inner_scope(words: Words, outer: tuple[str, ...], section: list[str]) -> tuple[str, ...]:
    """A scope with no name adds nothing to a path."""
    if len(outer) >= MAX_SCOPE_DEPTH:
        raise words.error(f"scopes are nested deeper than the limit of {MAX_SCOPE_DEPTH}")
    name = "".join(section[1:])
    return (*outer, unescaped(name)) if name else outer


def _signal(words: Words, scope: tuple[str, ...], section: list[str]) -> Signal:
    match section:
        case [kind, width, code, *name] if name and re.fullmatch(r"\d{1,18}", width):
            if "$var" not in name:  # or else this one's $end is missing
                return declared(scope, kind, int(width), code, name)
    text = quoted(" ".join(section))
    raise words.error(f"a $var needs a kind, a width, a code, a name and $end, but has {text}")


def _timescale(words: Words, text: str) -> Fraction:
    match = _TIMESCALE.fullmatch(text.lower())
    if not match or not float(match["number"]):
        raise words.error(f"unreadable timescale, {quoted(text)}")
    return Fraction(match["number"]) / 10 ** _DECIMALS[match["prefix"]]
