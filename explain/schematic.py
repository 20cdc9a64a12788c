"""Gate schematics, and block diagrams for what is too large for one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import accumulate

from ..netlist.graph import Node, cone
from ..netlist.writers import tree, verilog
from ..netlist.writers.tree import Module, Net, Term
from .drawing import INK, Drawing
from .functions import Functions
from .minimise import TooLarge
from .placing import Box, Route, place
from .symbols import Part, box_for, draw

MAX_GATES, MAX_PINS = 48, 400


@dataclass
class Sheet:
    parts: list[Part]
    buses: set[Hashable] = field(default_factory=set)

    @property
    def wires(self) -> list[Hashable]:
        """In the drawing, each has its place in this list as its tag."""
        return [wire for part in self.parts for wire, _ in part.outputs]

    def drawing(self, iec: bool = False) -> Drawing:
        if sum(len(part.inputs) + len(part.outputs) for part in self.parts) > MAX_PINS:
            raise TooLarge
        boxes, drawing = list(map(box_for, self.parts)), Drawing()
        tags = {wire: str(number) for number, wire in enumerate(self.wires)}
        handshakes = [
            wire for part in self.parts for wire, name in part.outputs if name.endswith("_ready")
        ]
        for wire, route in (_cross_coupled(boxes) or place(boxes, handshakes)).items():
            data = " ".join(
                "M " + " L ".join(f"{x:g} {y:g}" for x, y in line) for line in route.lines
            )
            drawing.path(data, width=2.4 if wire in self.buses else 1.2, tag=tags.get(wire, ""))
            for dot in route.dots:
                drawing.circle(*dot, 3.4 if wire in self.buses else 2.6, stroke=None, fill=INK)
        for box in boxes:
            draw(drawing, box, iec, tags)
        return drawing


def _cross_coupled(boxes: list[Box]) -> dict[Hashable, Route] | None:
    """Two gates that feed each other and nothing else have a picture that everyone knows."""
    gates = [box for box in boxes if box.inputs and box.outputs]
    loop = [box.outputs[0][0] for box in gates]
    given = [[wire for wire, _ in box.inputs] for box in gates]
    if len(gates) != 2 or len(boxes) != 6 or not (loop[0] in given[1] and loop[1] in given[0]):
        return None
    if {box.inputs[0][0] for box in boxes if box.last} != set(loop) or {*map(len, given)} != {2}:
        return None
    gates.sort(
        key=lambda gate: next(
            n for n, b in enumerate(boxes) if b.last and b.inputs[0][0] == gate.outputs[0][0]
        )
    )
    routes: dict[Hashable, Route] = {}
    for row, gate in enumerate(gates):
        side, made = 2 * row - 1, gate.outputs[0][0]
        (free,) = (wire for wire, _ in gate.inputs if wire not in loop)
        (fed,) = (wire for wire in loop if wire != made)
        gate.y, gate.inputs = 50 * side - 20, [(free, 20 + 10 * side), (fed, 20 - 10 * side)]
        for box in boxes:
            if not box.inputs and box.outputs[0][0] == free:
                box.x, box.y = -40 - box.width, 60 * side
            elif box.last and box.inputs[0][0] == made:
                box.x, box.y = 110, 50 * side
        back = [
            (80, 50 * side),
            (80, 22 * side),
            (-16, -22 * side),
            (-16, -40 * side),
            (0, -40 * side),
        ]
        routes[free] = Route([[(-40, 60 * side), (0, 60 * side)]])
        routes[made] = Route([[(60, 50 * side), (110, 50 * side)], [*back]], [back[0]])
    return routes


def gate_sheet(functions: Functions, most: int = MAX_GATES, delays: bool = False) -> Sheet:
    """Runs of one kind of gate become one gate with more inputs. With ``delays``, flip-flops only
    model the delays of gates, and are left out."""
    flip_flops, named = functions.flip_flops, functions.named
    roots = [*(bit.node for bit in functions.outputs), *flip_flops.values()]
    nodes = cone([*roots, *flip_flops])
    if len(nodes) > 12 * MAX_GATES:
        raise TooLarge
    uses = Counter([*roots, *(arg for node in nodes for arg in node.args)])
    ports = {bit.node for bit in (*functions.inputs, *functions.outputs)}

    def private(node: Node) -> bool:
        return uses[node] == 1 and node not in named and node not in roots

    def wire(node: Node) -> Node:
        return flip_flops.get(node, node) if delays else node

    def gathered(node: Node) -> list[Node]:
        return [
            leaf
            for arg in node.args
            for leaf in (gathered(arg) if arg.op == node.op != "xor" and private(arg) else [arg])
        ]

    parts: dict[Node, Part] = {}
    pending = [*roots[::-1]]
    while pending:
        if (node := wire(pending.pop())) in parts or node.op == "input":
            continue
        inner = (
            node.args[0]
            if node.op == "not"
            and node.args[0].op in ("and", "or", "xor")
            and private(node.args[0])
            else node
        )
        caption = named[node].name if node in named and node not in ports else ""
        if node.op == "const":
            parts[node] = Part("in", [], [(node, "")], str(node.detail))
            continue
        kind, given = {"register": "flip-flop"}.get(inner.op, inner.op), inner.args[::-1]
        if node.op == "register":
            given = [flip_flops[node]]
        elif kind in ("and", "or"):
            given = gathered(inner)
        parts[node] = Part(
            kind, [(wire(arg), "") for arg in given], [(node, "")], caption, node.op == "not"
        )
        pending += given
    if len(parts) > most:
        raise TooLarge
    inputs = [Part("in", [], [(bit.node, "")], bit.name) for bit in functions.inputs]
    outputs = [Part("out", [(wire(bit.node), "")], [], bit.name) for bit in functions.outputs]
    return Sheet([*inputs, *reversed(parts.values()), *outputs])


def block_sheet(module: Module, timing: set[str]) -> Sheet:
    """The module's instances, and a box for the logic behind each of its other nets.

    Clocks and resets, named in ``timing``, go everywhere and are left out.
    """
    hidden = {net for name, net in module.ports.items() if name in timing}
    copies: dict[Net, Net] = {}
    items = []
    for item in module.logic:
        match item:
            case tree.Set(target, value) if (
                target.is_whole_net and value.is_whole_net and target.net and value.net
            ):
                copies[target.net] = value.net
            case _:
                items.append(item)

    def wire(net: Net) -> Net:
        return wire(copies[net]) if net in copies else net

    def bits(term: Term) -> str:
        return "" if term.is_whole_net else "[" + verilog.text(term).partition("[")[2]

    parts = [
        Part("in", [], [(net, "")], _sized(net))
        for net in module.ports.values()
        if net.way == "in" and net not in hidden
    ]
    shares: dict[Net, list[tuple[Hashable, str]]] = defaultdict(list)
    for instance in module.instances:
        parts.append(part := Part("block", caption=instance.name, tag=f"block {instance.name}"))
        for port, term in instance.connections.items():
            if term.op == "number" or not term.net or term.net in hidden:
                continue
            if port.way == "in":
                part.inputs.append((wire(term.net), f"{bits(term)} {port.name}".strip()))
            else:
                part.outputs.append((term.net if term.is_whole_net else term, port.name))
                shares[term.net] += [(term, bits(term))] * (not term.is_whole_net)
    for item in list(items):
        if module.instances and isinstance(item, tree.Set) and (part := _plain_part(item, wire)):
            parts.append(part)
            items.remove(item)
    parts += (Part("join", pins, [(net, "")]) for net, pins in shares.items() if pins)

    reads: dict[Net, dict[Net, None]] = defaultdict(dict)
    for item in items:
        for target, sources in _dependencies(tree.body_of(item), []):
            reads[target] |= dict.fromkeys(wire(net) for net in sources if net not in hidden)
    if module.instances:
        for net, sources in reads.items():
            if not shares.get(net):
                kind = "register" if net.is_register else "logic"
                parts.append(
                    Part(
                        "block",
                        [(each, each.name) for each in sources if each is not net],
                        [(net, net.name)],
                        kind,
                    )
                )
    else:
        parts += _logic_and_registers(reads, module)
    parts += (
        Part("out", [(wire(net), "")], [], _sized(net))
        for net in module.ports.values()
        if net.way == "out"
    )
    sheet = Sheet(parts)
    sheet.buses = {each for each in sheet.wires if isinstance(each, Net | Term) and each.width > 1}
    return sheet


def _plain_part(item: tree.Set, wire: Callable[[Net], Net]) -> Part | None:
    """Nets gathered into a bus, or put through one gate."""
    nets, value = (
        [each.net for each in item.value.args if each.is_whole_net and each.net],
        item.value,
    )
    if not (nets and len(nets) == len(value.args) and item.target.is_whole_net):
        return None
    if value.op == "cat":
        ends = list(accumulate(net.width for net in nets))
        places = (
            f"[{end - 1}{f':{end - net.width}' * (net.width > 1)}]"
            for net, end in zip(nets, ends, strict=True)
        )
        return Part(
            "join", list(zip(map(wire, nets), places, strict=True)), [(item.target.net, "")]
        )
    kind = {"&": "and", "|": "or", "^": "xor", "~": "not"}.get(value.op)
    caption = item.target.net.name if item.target.net else ""
    return (
        Part(kind, [(wire(net), "") for net in nets], [(item.target.net, "")], caption)
        if kind
        else None
    )


def _logic_and_registers(reads: dict[Net, dict[Net, None]], module: Module) -> list[Part]:
    """The classic picture of a clocked block: its state, and the logic before and after."""
    registers = [net for net in reads if net.is_register]

    def sources(nets: list[Net]) -> list[Net]:
        found, pending = {}, list(nets)
        while pending:
            for net in reads.get(pending.pop(0), ()):
                if net not in found:
                    found[net] = None
                    pending += [net] * (not net.is_register)
        return sorted(
            (net for net in found if net.is_register or net not in reads),
            key=lambda net: net.is_register,
        )

    def pins(nets: list[Net]) -> list[tuple[Hashable, str]]:
        return [(net, net.name) for net in nets]

    following: list[tuple[Hashable, str]] = [
        (Term("net", net.width, net=net, signed=True), "") for net in registers
    ]
    shown = [net for net in reads if not net.is_register and net.way == "out"]
    parts = [
        Part("block", pins(sources(registers)), following, "next-state logic"),
        Part("block", following, [(net, _sized(net)) for net in registers], "registers"),
        Part("block", pins(sources(shown)), pins(shown), "output logic" if registers else "logic"),
    ]
    return [part for part in parts if part.outputs]


def _dependencies(body: list[tree.Statement], guards: list[Net]) -> list[tuple[Net, list[Net]]]:
    found = []
    for statement in body:
        if isinstance(statement, tree.Set):
            found += [
                (net, guards + tree.nets_read([statement])) for net in tree.nets_set([statement])
            ]
            continue
        if isinstance(statement, tree.Case):
            arms = [(statement.test, steps) for _, steps in statement.cases]
        else:
            arms = statement.branches
        seen = list(guards)
        for test, steps in arms:
            seen += (t.net for t in (test.walk() if test else ()) if t.net and t.op != "number")
            found += _dependencies(steps, list(seen))
    return found


def _sized(net: Net) -> str:
    return net.name + verilog.range_of(net.width)
