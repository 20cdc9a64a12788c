"""Which of a module's wires get nets of their own, and under what names.

A wire that only carries a signal to or from a submodule gives way to that signal. A structured wire
is cut into its fields, and one with several drivers into each driver's share.
"""

from collections import defaultdict
from dataclasses import replace

from .. import design as form
from ..errors import UnsupportedError
from ..graph import runs_of
from ..walk import operands, values_in
from .boundaries import Unit
from .names import Namespace
from .puts import Put, Step, every_put, rewritten, steps_of
from .sizing import Sizing, cat
from .tree import Net, Set, Term, number, whole

Source = tuple[form.Block, form.Domain | None]
"""A block's statements in one domain."""


class Nets:
    def __init__(self, unit: Unit) -> None:
        self._unit, self.space = unit, Namespace()
        self.steps: dict[Source, list[Step]] = {
            (block, domain): steps_of(statements)
            for block in unit.inlined
            for domain, statements in block.statements.items()
        }
        self.sizing = Sizing(self._wire_bits, self.hold)
        self.internal: list[Net] = []
        self.extra: list[Set] = []
        """Assignments that come of cutting wires up, and of terms that need a net."""
        self.subject = ""
        """What is being worked out, to name such nets after."""
        self.wired_bits: dict[form.Wire, int] = defaultdict(int)
        """The bits that submodules and memories drive."""
        self._nets: dict[form.Wire, Net] = {}
        self._held: dict[Term, Term] = {}
        self._aliases: dict[form.Wire, tuple[form.Expr, int]] = {}
        self._pieces: dict[form.Wire, list[tuple[int, form.Wire]]] = {}

        self._names = self._wanted_names()
        self.ports: dict[str, Net] = {}
        for name, (wire, way) in unit.ports.items():
            if wire.width:
                self.ports[name] = self._nets[wire] = replace(self._new_net(wire, name), way=way)
        self.instance_names = [self.space.claim(self.prefix(c.block)) for c in unit.children]
        self._find_aliases()
        self._cut_up()

    def prefix(self, block: form.Block) -> str:
        return "_".join(block.path[len(self._unit.block.path) :])

    def net(self, wire: form.Wire) -> Net:
        if wire not in self._nets:
            self._nets[wire] = self._new_net(wire, self._names.get(wire, wire.name))
            self.internal.append(self._nets[wire])
        return self._nets[wire]

    def in_order(self) -> list[Net]:
        """As the source has them, with each field after its wire."""
        wires = [p for w in self._names for p in (w, *(q for _, q in self._pieces.get(w, ())))]
        places = {self._nets[wire]: place for place, wire in enumerate(wires) if wire in self._nets}
        return sorted(self.internal, key=lambda net: places.get(net, len(wires)))

    def hold(self, term: Term) -> Term:
        if term not in self._held:
            self.internal.append(net := Net(self.space.claim(f"{self.subject}_term"), term.width))
            self.extra.append(Set(whole(net), term))
            self._held[term] = whole(net)
        return self._held[term]

    def _new_net(self, wire: form.Wire, name: str) -> Net:
        signed = wire.signed and wire.width > 1
        return Net(
            self.space.claim(name),
            wire.width,
            signed,
            wire.init,
            wire.states,
            wire.is_text,
            source=wire,
        )

    def _wanted_names(self) -> dict[form.Wire, str]:
        names: dict[form.Wire, str] = {}
        for block in self._unit.inlined:
            for name, wire in block.wires.items():
                names.setdefault(wire, f"{self.prefix(block)}_{name}")
        for child in self._unit.children:
            for name, (wire, _) in child.ports.items():
                if name in child.block.ports:
                    names.setdefault(wire, f"{self.prefix(child.block)}_{name}")
        return names

    def _wire_bits(self, wire: form.Wire, start: int, width: int) -> Term:
        if wire in self._aliases:
            value, offset = self._aliases[wire]
            return self.sizing.bits(value, offset + start, width)
        for low, piece in self._pieces.get(wire, ()):
            if low <= start and start + width <= low + piece.width:
                if wire in self._driven and piece not in self._driven:
                    return number(wire.init >> start, width)
                if wire not in self._driven and piece not in self._nets:
                    self.extra.append(
                        Set(
                            whole(self.net(piece)),
                            Term("net", piece.width, (), self.net(wire), low),
                        )
                    )
                return Term("net", width, net=self.net(piece), value=start - low)
        if wire in self._pieces and wire in self._driven and wire not in self._nets:
            self._join(wire)
        if wire not in self._nets and wire not in self._driven and wire not in self.wired_bits:
            return number(wire.init >> start, width)
        return Term("net", width, net=self.net(wire), value=start)

    def _find_aliases(self) -> None:
        unit, puts = self._unit, defaultdict[form.Wire, list[Put]](list)
        for steps in self.steps.values():
            for put in every_put(steps):
                puts[put.wire].append(put)
        plain = [s for (_, domain), steps in self.steps.items() if not domain for s in steps]
        plain = [step for step in plain if isinstance(step, Put)]
        always, gone = set(plain), set[Put]()

        pins = {wire: way for child in unit.children for wire, way in child.ports.values()}
        self.wired_bits |= {
            w: (1 << w.width) - 1
            for c in unit.children
            for w, way in c.ports.values()
            if way == "out"
        }
        clocks = {domain.clock: domain for _, domain in self.steps if domain}
        for memory in filter(None, (block.memory for block in unit.inlined)):
            for port in (*memory.read_ports, *memory.write_ports):
                given = port.address, port.enable, *[port.data] * (port in memory.write_ports)
                pins |= {wire: "in" for wire in given if isinstance(wire, form.Wire)}
                clocks |= {port.domain.clock: port.domain} if port.domain else {}
            self.wired_bits |= {
                p.data: (1 << p.data.width) - 1
                for p in memory.read_ports
                if isinstance(p.data, form.Wire)
            }

        for put in plain:
            wire = put.wire
            if puts[wire] == [put] and put.width == wire.width and wire not in self._nets:
                passes_on = wire in clocks or pins.get(wire) == "in"
                if (passes_on and _is_a_copy(put)) or (not wire.name and wire not in pins):
                    self._aliases[wire] = put.value, put.offset
                    gone.add(put)
        for clock, domain in clocks.items():
            if clock in puts and clock not in self._aliases:
                raise UnsupportedError(
                    f"a clock made by logic (domain {domain.name}) cannot be written as HDL"
                )

        for put in sorted(plain, key=lambda put: put.wire not in self._nets):  # ports first
            source, target = _wire_at(put), put.wire
            alone = all(p in always and (p is put or not p.bits & put.bits) for p in puts[target])
            free = source and source not in self._nets and source not in self._aliases
            if (
                source
                and free
                and pins.get(source) == "out"
                and alone
                and put not in gone
                and not source.signed
                and not target.signed
            ):
                self._aliases[source] = target, put.start
                self.wired_bits[target] |= put.bits
                gone.add(put)
        self.steps = {
            k: rewritten(v, lambda p: [] if p in gone else [p]) for k, v in self.steps.items()
        }

    def _cut_up(self) -> None:
        shares: dict[form.Wire, dict[Source, int]] = defaultdict(lambda: defaultdict(int))
        for source, steps in self.steps.items():
            for put in every_put(steps):
                shares[put.wire][source] |= put.bits
        self._driven = set(shares)

        joined = {value for wire, (value, _) in self._aliases.items() if wire in self.wired_bits}
        cuts: dict[form.Wire, dict[str, form.Field]] = {}
        for wire in self._sliced():
            ends = [0, *(field.offset + field.width for field in wire.fields.values())]
            tiled = [field.offset for field in wire.fields.values()] + [wire.width] == ends
            several = sum(bool(field.width) for field in wire.fields.values()) > 1
            if (
                tiled
                and several
                and wire not in joined
                and not (wire in shares and wire in self.wired_bits)
            ):
                cuts[wire] = wire.fields
        for wire, by_source in shares.items():
            if len(by_source) > 1 or (wire in self.wired_bits and any(d for _, d in by_source)):
                rest = (1 << wire.width) - 1 - sum(by_source.values())
                runs = sorted(run for bits in (*by_source.values(), rest) for run in runs_of(bits))
                cuts[wire] = {f"from_{low}": form.Field(low, size, {}) for low, size in runs}

        for wire, fields in cuts.items():
            self._pieces[wire] = []
            for name, field in fields.items():
                init = wire.init >> field.offset & (1 << field.width) - 1
                label = f"{self._names.get(wire, wire.name)}_{name}"
                piece = form.Wire(
                    field.width, False, label, init, wire.reset_less, field.states, {}
                )
                self._pieces[wire] += [(field.offset, piece)] * bool(field.width)
        self.steps = {key: rewritten(steps, self._on_pieces) for key, steps in self.steps.items()}
        self._driven |= {put.wire for steps in self.steps.values() for put in every_put(steps)}
        for wire in self._pieces:
            if wire in self._driven and wire in self._nets:
                self._join(wire)

    def _sliced(self) -> list[form.Wire]:
        """The structured wires of which some field is used alone."""
        statements = [s for b in self._unit.inlined for body in b.statements.values() for s in body]
        pending, seen = list(values_in(statements)), {}
        while pending:
            if (expr := pending.pop()) not in seen:
                seen[expr] = None
                pending += operands(expr)
        wires = [expr.value for expr in seen if isinstance(expr, form.Slice)]
        wires += (
            p.wire for s in self.steps.values() for p in every_put(s) if p.width < p.wire.width
        )
        found = (wire for wire in wires if isinstance(wire, form.Wire) and wire.fields)
        return [wire for wire in dict.fromkeys(found) if wire not in self._aliases]

    def _on_pieces(self, put: Put) -> list[Put]:
        if put.wire not in self._pieces:
            return [put]
        parts = []
        for low, piece in self._pieces[put.wire]:
            start, stop = max(low, put.start), min(low + piece.width, put.start + put.width)
            if start < stop:
                parts.append(
                    Put(piece, start - low, stop - start, put.value, put.offset + start - put.start)
                )
        return parts

    def _join(self, wire: form.Wire) -> None:
        pieces = [
            whole(self.net(piece)) if piece in self._driven else number(piece.init, piece.width)
            for _, piece in self._pieces[wire]
        ]
        self.extra.append(Set(whole(self.net(wire)), cat(pieces)))


def _is_a_copy(put: Put) -> bool:
    value = put.value
    if isinstance(value, form.Const):
        return True
    inner = value.value if isinstance(value, form.Slice) else value
    fits = put.offset + put.width <= value.width and not put.wire.signed
    return isinstance(inner, form.Wire) and not inner.signed and bool(inner.name) and fits


def _wire_at(put: Put) -> form.Wire | None:
    """The wire that a put copies whole, if it does."""
    value, offset = put.value, put.offset
    while isinstance(value, form.Concat):
        for part in value.parts:
            if offset < part.width:
                value = part
                break
            offset -= part.width
        else:
            return None
    return (
        value if isinstance(value, form.Wire) and (offset, value.width) == (0, put.width) else None
    )
