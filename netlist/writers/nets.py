"""The nets of one module, their names, and which of them holds the bits of each wire.

Most wires of the source become a net of the same name, made when it is first needed. There are
three exceptions:

- A wire that only carries a signal to or from a submodule gives way to that signal (``aliases``).
- A structured wire, or one with several drivers, is split into pieces (``splitting``). If it is
  also needed whole, an extra assignment joins the pieces.
- A wire that nothing drives is read as the constant that it starts with.
"""

from .. import design as form
from ..walk import driven_in
from .aliases import Wiring
from .assignments import Assignment, Driver, Step, assigned_wires, rewritten, steps_of, without
from .boundaries import Unit
from .folding import cat
from .names import Namespace
from .sizing import Sizing
from .splitting import Piece, find_splits, pieces_of, split_assignment
from .tree import Net, Set, Term, number, slice_of, whole


class Nets:
    """Makes a unit's nets on demand. Of two that want the same name, the first to ask gets it."""

    def __init__(self, unit: Unit) -> None:
        self.namespace = Namespace(taken=_foreign_names(unit))
        self.sizing = Sizing(self._wire_bits, self.to_net)
        self.extra_logic: list[Set] = []
        """Assignments that come of splitting wires, and of terms that need a net."""
        self.subject = ""
        """The name of what is being worked out. Nets for terms are named after it."""
        self._internal: list[Net] = []
        self._nets: dict[form.Wire, Net] = {}
        self._term_nets: dict[Term, Net] = {}
        self._names = _wanted_names(unit)

        self.ports = self._make_ports(unit)
        """By their names in the source. A port of no bits is left out."""
        self.instance_names = [
            self.namespace.claim(unit.name_of(child.block)) for child in unit.children
        ]

        steps = _steps_by_driver(unit)
        wiring = Wiring(unit, steps)
        self._aliases = wiring.aliases
        self.submodule_bits = wiring.submodule_bits
        """For each wire that submodules or memories drive, a mask of the bits that they do."""
        steps = {driver: without(body, wiring.absorbed) for driver, body in steps.items()}

        self._pieces = {
            wire: pieces_of(wire, self._name_for(wire), fields)
            for wire, fields in find_splits(unit, steps, wiring).items()
        }
        self._wholes = {
            piece.wire: wire for wire, pieces in self._pieces.items() for piece in pieces
        }
        self.steps = {driver: rewritten(body, self._on_pieces) for driver, body in steps.items()}
        """The logic that is left to write, with split wires assigned piece by piece."""
        self._assigned: set[form.Wire] = set()
        """Has both a split wire and those of its pieces that are assigned to."""
        for body in (*steps.values(), *self.steps.values()):
            self._assigned.update(assigned_wires(body))

        for wire in self._pieces:
            is_port = wire in self._nets
            if is_port and wire in self._assigned:
                self._join_pieces(wire)

    def net(self, wire: form.Wire) -> Net:
        """The wire's own net, which is declared if it has none yet."""
        if wire not in self._nets:
            self._nets[wire] = self.declare(_net_for(wire, self._name_for(wire)))
        return self._nets[wire]

    def declare(self, net: Net) -> Net:
        """Adds a new net to the module, and renames it if its name is illegal or taken."""
        net.name = self.namespace.claim(net.name)
        self._internal.append(net)
        return net

    def to_net(self, term: Term) -> Term:
        """The term's value on a net of its own, which equal terms share."""
        if term not in self._term_nets:
            net = self.declare(Net(f"{self.subject}_term", term.width))
            self.extra_logic.append(Set(whole(net), term))
            self._term_nets[term] = net
        return whole(self._term_nets[term])

    def whole_wire(self, wire: form.Wire) -> form.Wire:
        """The wire that this one is a piece of, or else itself."""
        return self._wholes.get(wire, wire)

    def has_net(self, wire: form.Wire) -> bool:
        """Whether the wire, or any piece of it, has been declared."""
        pieces = (piece.wire for piece in self._pieces.get(wire, ()))
        return any(each in self._nets for each in (wire, *pieces))

    def internal(self) -> list[Net]:
        """All but the ports: in the source's order, with pieces after their wire, then the rest."""
        wires: list[form.Wire] = []
        for wire in self._names:
            wires.append(wire)
            wires += (piece.wire for piece in self._pieces.get(wire, ()))
        places = {self._nets[wire]: place for place, wire in enumerate(wires) if wire in self._nets}
        return sorted(self._internal, key=lambda net: places.get(net, len(wires)))

    def _name_for(self, wire: form.Wire) -> str:
        return self._names.get(wire, wire.name)

    def _make_ports(self, unit: Unit) -> dict[str, Net]:
        ports = {}
        for name, port in unit.ports.items():
            if port.wire.width:
                net = _net_for(port.wire, self.namespace.claim(name))
                net.way = port.way
                net.is_pad = port.is_pad
                ports[name] = self._nets[port.wire] = net
        return ports

    def _on_pieces(self, assignment: Assignment) -> list[Assignment]:
        if assignment.wire not in self._pieces:
            return [assignment]
        return split_assignment(assignment, self._pieces[assignment.wire])

    def _wire_bits(self, wire: form.Wire, start: int, width: int) -> Term:
        """Reads a run of a wire's bits from wherever they are kept."""
        if wire in self._aliases:
            alias = self._aliases[wire]
            return self.sizing.bits(alias.value, alias.offset + start, width)
        if self._is_never_driven(wire):
            return number(wire.init >> start, width)
        if wire in self._pieces:
            for piece in self._pieces[wire]:
                if piece.start <= start and start + width <= piece.stop:
                    return self._piece_bits(wire, piece, start - piece.start, width)
            if wire in self._assigned and wire not in self._nets:
                self._join_pieces(wire)
        return slice_of(self.net(wire), start, width)

    def _piece_bits(self, wire: form.Wire, piece: Piece, start: int, width: int) -> Term:
        """``start`` counts from the piece's lowest bit."""
        if wire in self._assigned:
            if piece.wire not in self._assigned:
                return number(piece.wire.init >> start, width)
        elif piece.wire not in self._nets:  # the wire arrives whole, and the piece is cut from it
            target = whole(self.net(piece.wire))
            value = slice_of(self.net(wire), piece.start, piece.wire.width)
            self.extra_logic.append(Set(target, value))
        return slice_of(self.net(piece.wire), start, width)

    def _is_never_driven(self, wire: form.Wire) -> bool:
        """A wire that has a net already, such as an input port, counts as driven."""
        return not (wire in self._nets or wire in self._assigned or wire in self.submodule_bits)

    def _join_pieces(self, wire: form.Wire) -> None:
        """Gives a split wire a net of its own, driven by its pieces."""
        parts = []
        for piece in self._pieces[wire]:
            if piece.wire in self._assigned:
                parts.append(whole(self.net(piece.wire)))
            else:
                parts.append(number(piece.wire.init, piece.wire.width))
        self.extra_logic.append(Set(whole(self.net(wire)), cat(parts)))


def _foreign_names(unit: Unit) -> set[str]:
    """Those of attributes and of instances' modules, which in VHDL no signal may share."""
    names: list[str] = []
    for port in unit.ports.values():
        names += port.wire.attributes
    for block in unit.inlined:
        names += block.attributes
        for wire in (*block.wires.values(), *driven_in(block)):
            names += wire.attributes
        if block.memory:
            names += block.memory.attributes
        if block.instance:
            names.append(block.instance.module)
    for child in unit.children:
        for port in child.ports.values():
            names += port.wire.attributes
    return {name.lower() for name in names}


def _steps_by_driver(unit: Unit) -> dict[Driver, list[Step]]:
    return {
        Driver(block, domain): steps_of(statements)
        for block in unit.inlined
        for domain, statements in block.statements.items()
    }


def _wanted_names(unit: Unit) -> dict[form.Wire, str]:
    """Each wire's name after its block's: the unit's own wires, then its submodules' ports."""
    names: dict[form.Wire, str] = {}
    for block in unit.inlined:
        for name, wire in block.wires.items():
            names.setdefault(wire, f"{unit.name_of(block)}_{name}")
    for child in unit.children:
        for name, port in child.ports.items():
            if name in child.block.ports:  # not a clock or reset that it merely uses
                names.setdefault(port.wire, f"{unit.name_of(child.block)}_{name}")
    return names


def _net_for(wire: form.Wire, name: str) -> Net:
    return Net(
        name,
        wire.width,
        signed=wire.signed and wire.width > 1,
        init=wire.init,
        states=wire.states,
        is_text=wire.is_text,
        source=wire,
        attributes=wire.attributes,
    )
