"""Puts a counterexample into words, as it runs on the simulator."""

from collections.abc import Iterator, Mapping

from amaranth.lib.data import StructLayout

from ...engine import Geometry
from ...hdl.messages import OUTCOME, Action, Source, command_layout
from ...hdl.reporter import SIGNS
from ..core.simulation import Simulation

# These are by raw value, since the prover may choose bits that no member of an enumeration has.
_MOVES = {Action.MOVE_X.value: "X", Action.MOVE_O.value: "O"}
_OTHER_COMMANDS = {
    Action.NEW_GAME.value: "N",
    Action.REPORT.value: "?",
    Action.IDENTIFY.value: "I",
    Action.AUTO_X.value: "AX",
    Action.AUTO_O.value: "AO",
    Action.AUTO_NONE.value: "A-",
}
_SOURCES = {Source.HOST.value: "H", Source.KEYS.value: "K", Source.CHIP.value: "C"}
_SIGNS = {verdict.value: sign for verdict, sign in SIGNS.items()}
_CELL_SIGNS = {(0, 0): ".", (1, 0): "X", (0, 1): "O", (1, 1): "#"}
"""By whether a cell holds X's mark, and whether O's."""


def events(simulation: Simulation, geometry: Geometry, inputs: Mapping[str, int]) -> Iterator[str]:
    """What happens in the present cycle, in which the free inputs have these values."""
    get = simulation.get
    for path in "rst", "controller.key_new", "controller.auto_x", "controller.auto_o":
        if inputs.get(path):
            yield f"{path.removeprefix('controller.')} is high"
    if inputs.get("controller.command_valid") and get("controller.command_ready"):
        yield f"the host asks {_command(get('controller.command_payload'), geometry)}"
    if inputs.get("controller.outcome_ready") and get("controller.outcome_valid"):
        yield f"the outcome is {_outcome(get('controller.outcome_payload'))}"
    if inputs.get("serial_tx.data_valid") and get("serial_tx.data_ready"):
        yield f"0x{get('serial_tx.data_payload'):02X} is sent"


def controller_outputs(simulation: Simulation, geometry: Geometry) -> str:
    """As in ``the field X...O...., turn_o=0, x_wins=0, o_wins=0, draw=0``."""
    flags = "turn_o", "x_wins", "o_wins", "draw"
    return _field_and_flags(simulation, geometry, "controller", flags)


def win_logic_outputs(simulation: Simulation, geometry: Geometry) -> str:
    """As in ``the field XXX.O.O.., full=0, x_wins=1, o_wins=0, draw=0``."""
    flags = "full", "x_wins", "o_wins", "draw"
    return _field_and_flags(simulation, geometry, "win_logic", flags)


def receiver_outputs(simulation: Simulation, geometry: Geometry) -> str:
    """As in ``valid=0x1, data=0xa5, error=0x0``."""
    ports = "valid", "data", "error"
    return ", ".join(f"{port}={simulation.get(f'serial_rx.{port}'):#x}" for port in ports)


def _field_and_flags(
    simulation: Simulation, geometry: Geometry, block: str, flags: tuple[str, ...]
) -> str:
    cells_x = simulation.get(f"{block}.cells_x")
    cells_o = simulation.get(f"{block}.cells_o")
    field = "".join(
        _CELL_SIGNS[(cells_x >> place) & 1, (cells_o >> place) & 1]
        for place in range(geometry.cells)
    )
    levels = ", ".join(f"{flag}={simulation.get(f'{block}.{flag}')}" for flag in flags)
    return f"the field {field}, {levels}"


def _command(payload: int, geometry: Geometry) -> str:
    """A command as the host would write it, or ``!`` for a malformed one."""
    command = _raw_fields(command_layout(geometry.cells), payload)
    if command["action"] in _MOVES:
        return f"{_MOVES[command['action']]}{command['cell']}"
    return _OTHER_COMMANDS.get(command["action"], "!")


def _outcome(payload: int) -> str:
    """An outcome as its report begins, with ``I`` for the answer to that command."""
    outcome = _raw_fields(OUTCOME, payload)
    return _SOURCES.get(outcome["source"], "?") + _SIGNS.get(outcome["verdict"], "I")


def _raw_fields(layout: StructLayout, bits: int) -> dict[str | int, int]:
    return {name: (bits >> field.offset) % (1 << field.width) for name, field in layout}
