"""What is proved, written as circuits that watch the blocks' ports.

Each raises ``broken`` in a cycle that violates its property, and ``covered`` in one that shows the
property being put to a real test. Every input is free: keys, serial lines, commands and reset may
do anything in any cycle.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from amaranth import Cat, Const, Module, Mux, Signal, Value

from ...engine import Geometry
from ...hdl.controller import Controller
from ...hdl.messages import Action, Source, Verdict
from ...hdl.serial_rx import SerialRx
from ...hdl.serial_tx import SerialTx
from ...hdl.win_logic import WinLogic
from ..device.circuit import Circuit

Watcher = Callable[[Module, Circuit], tuple[Value, Value]]
"""Adds blocks and registers to a module, and gives ``broken`` and ``covered``."""
PERMIT = "controller.active_row_1.row_permit"
TRIGGERS = "controller.active_row_1.tri_bi_trigger"


@dataclass(frozen=True)
class Property:
    name: str
    claim: str
    watch: Watcher
    cover: str
    bug: dict[str, str | int]
    """Wires to drive wrongly, so as to see the proof fail."""
    frames: int = 0
    """For how many serial frames the induction assumes the property, if any."""
    tied: dict[str, str | int] = field(default_factory=dict)


def _controller(m: Module, circuit: Circuit) -> Controller:
    m.submodules.controller = controller = Controller(
        circuit.geometry, circuit.timing.divisor, circuit.chip_player
    )
    return controller


def _past(m: Module, value: Value, name: str) -> Signal:
    past = Signal(len(value), name=name)
    m.d.sync += past.eq(value)
    return past


def _field(controller: Controller) -> Value:
    return Cat(controller.cells_x, controller.cells_o)


def _state(controller: Controller) -> Value:
    result = controller.x_wins, controller.o_wins, controller.draw
    return Cat(_field(controller), controller.turn_o, *result)


def _new_game_begins(m: Module, controller: Controller) -> Value:
    """The field is empty, and a new game has been asked for since an empty field was reported."""
    command, outcome, empty = controller.command, controller.outcome, _field(controller) == 0
    asked = Signal()
    with m.If(outcome.valid & outcome.ready & empty):
        m.d.sync += asked.eq(0)
    by_host = command.valid & command.ready & (command.payload.action == Action.NEW_GAME)
    with m.If(by_host | (controller.key_new & ~_past(m, controller.key_new, "key_before"))):
        m.d.sync += asked.eq(1)
    return asked & empty


def one_mark(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    refused = c.outcome.valid & (c.outcome.payload.verdict == Verdict.CELL_MARKED)
    return (c.cells_x & c.cells_o).any(), refused


def marks_stay(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    lost = (_past(m, _field(c), "field_before") & ~_field(c)).any()
    return lost & ~_new_game_begins(m, c), lost


def turns_alternate(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    was_o = _past(m, c.turn_o, "turn_before")
    new_x = c.cells_x & ~_past(m, c.cells_x, "x_before")
    new_o = c.cells_o & ~_past(m, c.cells_o, "o_before")
    new = Cat(new_x, new_o)
    several = (new & (new - 1)).any()
    out_of_turn = Mux(was_o, new_x.any(), new_o.any())
    empty = _field(c) == 0
    expected = ~empty & (was_o ^ _ends_turn(m, new.any(), empty, *circuit.geometry.marks))
    return several | out_of_turn | (c.turn_o != expected), new_o.any()


def _ends_turn(m: Module, marked: Value, empty: Value, first: int, later: int) -> Value:
    """Whether a new mark is the last of its turn, by a token that each mark moves down a place."""
    if first == later == 1:
        return marked
    # These have names, so that the prover can state its invariant in their terms.
    owes = [Signal(name=f"owes_{n + 1}") for n in range(max(first, later))]
    owed = _past(m, Cat(owes), "owed")
    after = Mux(owed[0], 1 << later - 1, owed >> 1)
    m.d.comb += Cat(owes).eq(Mux(empty, 1 << first - 1, Mux(marked, after, owed)))
    return marked & owed[0]


def the_end_is_final(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    was_over = _past(m, c.x_wins | c.o_wins | c.draw, "was_over")
    changed = _state(c) != _past(m, _state(c), "state_before")
    refused = c.outcome.valid & (c.outcome.payload.verdict == Verdict.GAME_OVER)
    return was_over & changed & ~_new_game_begins(m, c), refused


def refusals_change_nothing(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    changed = Signal()  # since the last outcome was taken
    changing = _state(c) != _past(m, _state(c), "state_before")
    m.d.sync += changed.eq((changed | changing) & ~(c.outcome.valid & c.outcome.ready))
    refused = c.outcome.valid & (c.outcome.payload.verdict != Verdict.DONE)
    return refused & (changed | changing), refused & _field(c).any()


def wins_are_lines(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    """By counting each line's marks, which is not how the block does it."""
    geometry = Geometry.parse("3x3") if circuit.geometry.ultimate else circuit.geometry
    m.submodules.win_logic = logic = WinLogic(geometry)

    def has_line(marks: Value) -> Value:
        def count(cells: Sequence[int]) -> Value:
            return sum((marks[cell - 1] for cell in cells), Const(0))

        return Cat(
            (count(line) == len(line)) & (count(geometry.flanks(line)) == 0)
            for line in geometry.lines
        ).any()

    x, o = has_line(logic.cells_x), has_line(logic.cells_o)
    full = (~logic.cells_x & ~logic.cells_o) == 0
    outputs = Cat(logic.x_wins, logic.o_wins, logic.full, logic.draw)
    return outputs != Cat(x, o, full, full & ~x & ~o), logic.o_wins & ~logic.x_wins


def bytes_arrive(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    """Each byte arrives once, in order, from nine to eleven bit times after it was taken.

    Between bytes, the line is idle.
    """
    divisor = circuit.timing.divisor
    m.submodules.serial_tx = tx = SerialTx(divisor)
    m.submodules.serial_rx = rx = SerialRx(divisor)
    m.d.comb += rx.rx.eq(tx.tx)

    # One byte may start while the last is still on its way.
    newest = Signal(8)
    earlier = Signal(8)
    on_the_way = Signal(range(3))
    clocks_left = Signal(range(11 * divisor))
    taken = tx.data.valid & tx.data.ready
    m.d.sync += on_the_way.eq(on_the_way + taken - rx.valid)
    with m.If(taken):
        m.d.sync += [
            newest.eq(tx.data.payload),
            earlier.eq(newest),
            clocks_left.eq(11 * divisor - 1),
        ]
    with m.Elif(on_the_way == 0):
        m.d.sync += clocks_left.eq(0)
    with m.Else():
        m.d.sync += clocks_left.eq(clocks_left - 1)

    wrong = (on_the_way == 0) | (rx.data != Mux(on_the_way == 2, earlier, newest))
    overdue = Mux(on_the_way == 2, clocks_left <= 10 * divisor, clocks_left == 0)
    late = ((on_the_way != 0) & overdue) | (on_the_way == 3)
    early = (on_the_way == 1) & (clocks_left > 2 * divisor)
    stray = (on_the_way == 0) & ~tx.tx
    return rx.error | (rx.valid & (wrong | early)) | late | stray, rx.valid & (rx.data == 0xA5)


def the_chip_plays_legally(m: Module, circuit: Circuit) -> tuple[Value, Value]:
    c = _controller(m, circuit)
    by_chip = c.outcome.valid & (c.outcome.payload.source == Source.CHIP)
    return by_chip & (c.outcome.payload.verdict != Verdict.DONE), by_chip & c.cells_o.any()


PROPERTIES = (
    Property(
        "one-mark",
        "No cell holds both marks",
        one_mark,
        "a marked cell is asked for",
        {f"{PERMIT}.cells_x": 0},
    ),
    Property(
        "marks-stay",
        "A mark stays until a new game",
        marks_stay,
        "a new game wipes a mark",
        {f"{TRIGGERS}.clear": "controller.turn_o"},
    ),
    Property(
        "turns",
        "Turns alternate, a mark at a time, from X",
        turns_alternate,
        "O moves",
        {"controller.turn.clear": 0},
    ),
    Property(
        "end",
        "Nothing changes after the end",
        the_end_is_final,
        "a move comes after the end",
        {f"{PERMIT}.over": 0},
    ),
    Property(
        "refusals",
        "A refused request changes nothing",
        refusals_change_nothing,
        "a request is refused in mid-game",
        {"controller.arbiter.accepted": 0},
    ),
    Property(
        "win-logic",
        "The win logic matches its definition",
        wins_are_lines,
        "O alone has a line",
        {"win_logic.draw": "win_logic.full"},
    ),
    Property(
        "serial",
        "The receiver gets what the transmitter sent",
        bytes_arrive,
        "0xA5 arrives",
        {"serial_rx.bit_index": 7},
        frames=3,
        tied={"rst": 0},  # which only leads back to the start, and makes the proof slow
    ),
    Property(
        "chip",
        "The on-chip player's moves are legal",
        the_chip_plays_legally,
        "the chip moves in mid-game",
        {"controller.chip_player.cells_o": 0},
    ),
)
