"""``Print``, ``Assert``, ``Assume`` and ``Cover``, as reports that only a simulator makes.

They stand apart from the logic, each under the AND of the conditions that were around it.
"""

import re
from collections.abc import Iterator

from .. import design as form
from ..walk import arms_of, every_statement
from .folding import HIGH, LOW, chain, invert, reduction
from .nets import Nets
from .tree import Monitor, Report, Shown, Term, number

_FORMAT = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=]))?(?P<sign>[-+ ])?(?P<prefix>#)?(?P<zero>0)?"
    r"(?P<width>\d+)?(?P<grouped>_)?(?P<kind>[bodxXcs])?"
)
_OPENINGS = {
    "Assert": "Assertion violated",
    "Assume": "Assumption violated",
    "Cover": "Coverage hit",
}


def monitors_of(block: form.Block, nets: Nets) -> list[Monitor]:
    """One for each of the block's domains that has anything to report."""
    monitors = []
    for domain, statements in block.statements.items():
        nets.subject = "report"
        reports = list(_reports(statements, HIGH, nets))
        if reports and domain:
            monitors.append(Monitor(reports, nets.sizing.bits(domain.clock), domain.falling_edge))
        elif reports:
            monitors.append(Monitor(reports))
    return monitors


def _reports(statements: list[form.Statement], guard: Term, nets: Nets) -> Iterator[Report]:
    for statement in statements:
        if isinstance(statement, form.Effect):
            yield from _report(statement, guard, nets)
        elif isinstance(statement, form.If | form.Switch) and _has_effects(statement):
            passed_over: list[Term] = []
            for condition, body in zip(
                _conditions(statement, nets), arms_of(statement), strict=True
            ):
                yield from _reports(body, chain("&", [guard, *passed_over, condition]), nets)
                passed_over.append(invert(condition))


def _has_effects(statement: form.Statement) -> bool:
    return any(isinstance(inner, form.Effect) for inner in every_statement([statement]))


def _conditions(choice: form.If | form.Switch, nets: Nets) -> list[Term]:
    if isinstance(choice, form.Switch):
        return [nets.sizing.matches(choice.test, patterns) for patterns, _ in choice.cases]
    return [nets.sizing.bits(test) if test else HIGH for test, _ in choice.branches]


def _report(effect: form.Effect, guard: Term, nets: Nets) -> Iterator[Report]:
    """None if it can never happen. As in Amaranth, a ``Cover`` with no message says nothing."""
    is_error = effect.kind in ("Assert", "Assume")
    if effect.test:
        holds = reduction("any", nets.sizing.bits(effect.test))
        guard = chain("&", [guard, invert(holds) if is_error else holds])
    if guard == LOW or (effect.kind == "Cover" and not effect.message):
        return
    message: list[str | Shown] = []
    if effect.kind in _OPENINGS:
        colon = ": " if effect.message else ""
        message.append(f"{_OPENINGS[effect.kind]} at {form.short_place(effect.place)}{colon}")
    for chunk in effect.message or ():
        message.append(chunk if isinstance(chunk, str) else _shown(*chunk, nets))
    if effect.kind == "Cover":
        message.append("\n")
    if message:
        yield Report(guard, message, is_error)


def _shown(value: form.Expr, specification: str, nets: Nets) -> Shown:
    """Reads a format specification, with Python's defaults for what it leaves out."""
    parts = _FORMAT.fullmatch(specification)
    assert parts, "Amaranth takes no other"
    kind = parts["kind"] or "d"
    align = "=" if parts["zero"] else ">"
    if kind in ("c", "s"):
        align = "<" if kind == "s" else ">"
    fill = parts["fill"] or parts["zero"] or " "
    term = nets.sizing.bits(value) if value.width else number(0, 1)
    return Shown(
        term,
        signed=value.signed,
        kind=kind,
        plus=(parts["sign"] or "").strip("-"),
        prefix=f"0{kind}" if parts["prefix"] and kind != "d" else "",
        is_grouped=bool(parts["grouped"]),
        width=int(parts["width"] or 0),
        fill=fill if fill.isascii() and fill.isprintable() else " ",
        align=parts["align"] or align,
    )
