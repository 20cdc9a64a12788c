"""What joins a module to things outside the design: ``Instance``s and I/O buffers."""

from .. import design as form
from .folding import HIGH, cat
from .nets import Nets
from .pins import pad_runs
from .tree import Instance, Module, Net, Set, Term, slice_of


def foreign_instance(block: form.Block, name: str, nets: Nets) -> Instance:
    """A use of a module of which only the name and the connected ports are known."""
    assert block.instance
    connections: dict[Net, Term] = {}
    for port, connection in block.instance.connections.items():
        value = connection.value
        if connection.is_pad:
            runs = pad_runs(value, value)
            term = cat(slice_of(nets.net(run.wire), run.start, run.width) for run in runs)
        else:
            term = nets.sizing.bits(value)
        connections[Net(port, value.width, way=connection.direction)] = term
    ports = {port.name: port for port in connections}
    module = Module(block.instance.module, "", ports, is_foreign=True)
    return Instance(name, module, connections, block.instance.parameters, block.attributes)


def pad_drivers(buffer: form.Buffer, nets: Nets) -> list[Set]:
    """The assignments by which a buffer drives its pads, if it has an output."""
    if not buffer.output or not buffer.enable:
        return []
    drivers = []
    for run in pad_runs(buffer.pads, buffer.output):
        pad = nets.net(run.wire)
        nets.subject = pad.name
        enable = nets.sizing.bits(buffer.enable)
        value = nets.sizing.bits(run.value, run.offset, run.width)
        if enable != HIGH:
            value = Term("tristate", run.width, (enable, value))
        drivers.append(Set(slice_of(pad, run.start, run.width), value))
    return drivers
