"""The design that ``export`` or ``explain`` is asked about: a block of ours, or a user's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ....engine import InputError
from ....hdl.catalogue import Kind, find_kind, is_of_chip_player
from ....netlist.errors import UnsupportedError
from ....netlist.from_amaranth import Design
from ....netlist.writers.names import legal, snake_case
from ....sim.core.benches.replay import Recording
from ....sim.device.circuit import Circuit
from ....sim.device.user_blocks import load_design
from .inputs import design_file
from .recording import class_name, record_simulation


@dataclass(frozen=True)
class Chosen:
    """A design. If it is one of our blocks, also its kind and the circuit that it is from."""

    name: str
    design: Design
    circuit: Circuit | None = None
    kind: Kind | None = None
    recording: Recording | None = None
    """If it was taken from a user's simulation, what happened in that."""


def choose_design(block: str | None, source: str | None, circuit: Circuit) -> Chosen:
    """``source`` is the text of ``--from``. With neither, it is the whole device."""
    if source is not None:
        if block is not None:
            raise InputError("name a block or give --from, not both")
        if design_file(source).suffix.lower() != ".py":
            raise InputError(f"--from takes an Amaranth design, as FILE.py:CLASS, not {source}")
        name, design = load_design(source)
        return Chosen(legal(snake_case(name)), design)
    block = block or "tribit"
    chip_player = circuit.chip_player or is_of_chip_player(block)
    circuit = Circuit(circuit.geometry, circuit.timing, chip_player, circuit.uses)
    kind = find_kind(block, circuit.geometry, circuit.timing, chip_player)
    return Chosen(kind.name, circuit.read(kind.make(), every_use=True), circuit, kind)


def recorded_design(source: str) -> Chosen:
    """``source`` is the text of ``--record``."""
    recording = record_simulation(source)
    name = legal(snake_case(class_name(recording.design)))
    return Chosen(name, recording.design, recording=recording)


@contextmanager
def refusing_deep_expressions() -> Iterator[None]:
    """Surrounds the work on a design. Ours and Amaranth's both follow expressions by recursion."""
    try:
        yield
    except RecursionError:
        raise UnsupportedError(
            "an expression is nested too deeply, as a sum of hundreds of terms is: "
            "assign parts of it to signals"
        ) from None
