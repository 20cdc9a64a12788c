"""Which wires are split into pieces, each to be a net of its own.

A structured wire is split into its fields, so that the text says ``move_row`` and not
``move[3:2]``. A wire with several drivers is split into each driver's share, since a net has one
driver: if logic drives bits 0 to 3 of ``x`` and a register the rest, they become ``x_from_0`` and
``x_from_4``.
"""

from collections import defaultdict
from typing import NamedTuple

from .. import design as form
from ..graph import mask, runs_of
from ..walk import operands, values_in
from .aliases import Wiring
from .assignments import Assignment, Driver, Step, every_assignment
from .boundaries import Unit

Fields = dict[str, form.Field]
Shares = dict[Driver, int]
"""For each driver of a wire, a mask of the bits that it assigns."""


class Piece(NamedTuple):
    """A new wire that stands for the bits of a split one from ``start`` up."""

    start: int
    wire: form.Wire

    @property
    def stop(self) -> int:
        """The first bit above the piece."""
        return self.start + self.wire.width


def find_splits(
    unit: Unit, steps: dict[Driver, list[Step]], wiring: Wiring
) -> dict[form.Wire, Fields]:
    """The wires to split, each with fields that cover it from its lowest bit up."""
    shares = _shares(steps)
    in_port_maps = {
        alias.value for wire, alias in wiring.aliases.items() if wire in wiring.submodule_bits
    }
    splits: dict[form.Wire, Fields] = {}
    for wire in _sliced_wires(unit, steps):
        has_mixed_drivers = wire in shares and wire in wiring.submodule_bits
        stays_whole = wire in wiring.aliases or wire in in_port_maps or has_mixed_drivers
        if _is_tiled_by_fields(wire) and not stays_whole:
            splits[wire] = wire.fields
    for wire, by_driver in shares.items():
        has_register = any(driver.domain for driver in by_driver)
        if len(by_driver) > 1 or (has_register and wire in wiring.submodule_bits):
            splits[wire] = _fields_by_driver(wire, by_driver)
    return splits


def pieces_of(wire: form.Wire, name: str, fields: Fields) -> list[Piece]:
    """A piece for each field that has any bits, called ``name`` and then the field's name."""
    pieces = []
    for field_name, field in fields.items():
        if not field.width:
            continue
        piece = form.Wire(
            width=field.width,
            signed=False,
            name=f"{name}_{field_name}",
            init=(wire.init >> field.offset) & mask(field.width),
            reset_less=wire.reset_less,
            states=field.states,
            fields={},
            attributes=wire.attributes,
        )
        pieces.append(Piece(field.offset, piece))
    return pieces


def split_assignment(assignment: Assignment, pieces: list[Piece]) -> list[Assignment]:
    """An assignment to a split wire, as one to each piece that it overlaps."""
    parts = []
    for piece in pieces:
        start = max(piece.start, assignment.start)
        stop = min(piece.stop, assignment.start + assignment.width)
        if start < stop:
            offset = assignment.offset + start - assignment.start
            parts.append(
                Assignment(piece.wire, start - piece.start, stop - start, assignment.value, offset)
            )
    return parts


def _shares(steps: dict[Driver, list[Step]]) -> dict[form.Wire, Shares]:
    shares: dict[form.Wire, Shares] = {}
    for driver, body in steps.items():
        for assignment in every_assignment(body):
            by_driver = shares.setdefault(assignment.wire, defaultdict(int))
            by_driver[driver] |= assignment.mask
    return shares


def _fields_by_driver(wire: form.Wire, shares: Shares) -> Fields:
    """A field for each run of bits that one driver assigns, or that none does."""
    unassigned = mask(wire.width) - sum(shares.values())
    runs = sorted(run for bits in (*shares.values(), unassigned) for run in runs_of(bits))
    return {f"from_{start}": form.Field(start, width, {}) for start, width in runs}


def _is_tiled_by_fields(wire: form.Wire) -> bool:
    """Whether two or more fields lie end to end and fill the wire, as a union's do not."""
    end = 0
    for field in wire.fields.values():
        if field.offset != end:
            return False
        end += field.width
    real_fields = [field for field in wire.fields.values() if field.width]
    return end == wire.width and len(real_fields) > 1


def _sliced_wires(unit: Unit, steps: dict[Driver, list[Step]]) -> list[form.Wire]:
    """The wires of which some part is read or assigned alone."""
    sliced = [expr.value for expr in _expressions_read(unit) if isinstance(expr, form.Slice)]
    for body in steps.values():
        sliced += (each.wire for each in every_assignment(body) if each.width < each.wire.width)
    return [expr for expr in dict.fromkeys(sliced) if isinstance(expr, form.Wire)]


def _expressions_read(unit: Unit) -> list[form.Expr]:
    """Every expression and subexpression that the unit's own statements read, once."""
    pending: list[form.Expr] = []
    for block in unit.inlined:
        for statements in block.statements.values():
            pending += values_in(statements)
    seen: dict[form.Expr, None] = {}
    while pending:
        expr = pending.pop()
        if expr not in seen:
            seen[expr] = None
            pending += operands(expr)
    return list(seen)
