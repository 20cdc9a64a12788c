from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Component, In, Out

from ...hdl import Tribit
from ..setup import KEYPAD_ROWS, Setup
from ..wiring import links_of
from .chip_seat import ChipSeat
from .keypad import Keypad
from .matrix import Matrix
from .switches import Switches
from .ticks import Ticks

STAR, HASH = 12, 14  # among a keypad's keys
LETTER_X, LETTER_O, LETTER_D = 0b1110110, 0b1011100, 0b1011110  # H, o and d, as segments g to a
BARS = 0, 6, 3  # a digit's top, middle and bottom segments


class Panel(Component):
    """The device with everything that one board has for playing it.

    Its ports are those that the board's wiring names.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        ports = {}
        for link in links_of(setup):
            idle = int(link.port.startswith("host_"))
            ports[link.port] = (In if link.way == "in" else Out)(link.bit + 1, init=idle)
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        setup, timing = self._setup, self._setup.timing
        device = Tribit(setup.geometry, timing, setup.chip_player)
        press_seconds = max(0.01, 1.25 * timing.debounce_us / 1e6 + 20 / timing.baud)
        m.submodules.tribit = device
        m.submodules.ticks = ticks = Ticks(timing.clock_hz, press_seconds)
        m.d.comb += [
            device.host_rx.eq(self._port("host_rx")),
            self._port("host_tx").eq(device.host_tx),
        ]
        self._connect_keys(m, device, ticks)
        self._connect_lights(m, device, ticks)
        return m

    def _port(self, name: str) -> Signal:
        return getattr(self, name)

    def _has(self, name: str) -> bool:
        return name in self.signature.members

    def _connect_keys(self, m: Module, device: Tribit, ticks: Ticks) -> None:
        setup, geometry = self._setup, self._setup.geometry
        # Everything that works each of the device's keys. "" is for those that both sides share.
        sources: dict[str, list[Value]] = {"": [], "_x": [], "_o": []}
        sources |= {name: [self._port(name)] for name in setup.buttons}
        new_game, chip_seat = sources.get("new_game", []), sources.get("chip_seat", [])

        for ending in setup.key_sets:
            if not setup.keypad_columns:
                sources[ending].append(self._port(f"keys{ending}"))
                continue
            m.submodules[f"keypad{ending}"] = keypad = Keypad(setup.keypad_columns)
            m.d.comb += [
                keypad.tick.eq(ticks.fast),
                keypad.columns.eq(self._port(f"keypad_columns{ending}")),
                self._port(f"keypad_rows{ending}").eq(keypad.rows),
            ]
            rows = (keypad.keys[4 * row :][: geometry.columns] for row in range(geometry.rows))
            sources[ending].append(Cat(rows))
            if geometry.rows < KEYPAD_ROWS:
                new_game.append(keypad.keys[STAR])
                chip_seat.append(keypad.keys[HASH])

        if setup.has_switches:
            m.submodules.flips = flips = Switches(geometry.cells)
            m.d.comb += [flips.tick.eq(ticks.slow), flips.switches.eq(self._port("switches"))]
            sources[""].append(flips.keys)

        if sources[""]:
            # Shared keys change hands only while none is down, or one press would play twice.
            shared_keys = Signal(geometry.cells)
            any_down = Signal()
            keys_are_os = Signal()
            m.d.comb += shared_keys.eq(_either(sources[""]))
            m.submodules.synchroniser = FFSynchronizer(shared_keys.any(), any_down)
            with m.If(~any_down):
                m.d.sync += keys_are_os.eq(device.turn_o)
            sources["_x"].append(Mux(keys_are_os, 0, shared_keys))
            sources["_o"].append(Mux(keys_are_os, shared_keys, 0))
        if sources["_x"]:
            m.d.comb += device.keys_x.eq(_either(sources["_x"]))
            m.d.comb += device.keys_o.eq(_either(sources["_o"]))
        m.d.comb += device.key_new.eq(_either(new_game))

        if setup.chip_player:
            m.submodules.seat = seat = ChipSeat()
            m.d.comb += [
                seat.tick.eq(ticks.slow),
                seat.button.eq(_either(chip_seat)),
                seat.turn_o.eq(device.turn_o),
                device.auto_x.eq(seat.auto_x),
                device.auto_o.eq(seat.auto_o),
            ]

    def _connect_lights(self, m: Module, device: Tribit, ticks: Ticks) -> None:
        setup, cells = self._setup, self._setup.geometry.cells
        over = Signal()
        field = Signal(cells)  # for lights of one colour
        m.d.comb += [
            over.eq(device.x_wins | device.o_wins | device.draw),
            field.eq(device.cells_x | Mux(ticks.blink, device.cells_o, 0)),
        ]

        if self._has("status"):
            seats = [device.auto_x, device.auto_o] if setup.chip_player else []
            results = device.x_wins | device.draw, device.o_wins | device.draw
            lamps = Cat(ticks.heartbeat, device.turn_o & ~over, *results, *seats)
            m.d.comb += self._port("status").eq(lamps)
        if self._has("cell_leds"):
            m.d.comb += self._port("cell_leds").eq(field)

        if self._has("segments"):
            segments = self._port("segments")
            with m.If(device.draw):
                m.d.comb += segments[-7:].eq(LETTER_D)
            with m.Elif(~over | ticks.blink):
                # The last move flips the turn too, so the winner is the side not to move.
                m.d.comb += segments[-7:].eq(Mux(device.turn_o ^ over, LETTER_O, LETTER_X))
            for cell in range(9) if setup.shows_field_on_digits else ():
                row, column = divmod(cell, 3)
                m.d.comb += segments[7 * column + BARS[row]].eq(field[cell])

        if setup.matrix:
            m.submodules.matrix = matrix = Matrix()
            m.d.comb += [  # the winner's marks blink
                matrix.tick.eq(ticks.fast),
                matrix.cells_x.eq(Mux(device.x_wins & ticks.blink, 0, device.cells_x)),
                matrix.cells_o.eq(Mux(device.o_wins & ticks.blink, 0, device.cells_o)),
                self._port("matrix_rows").eq(matrix.rows),
                self._port("matrix_x").eq(matrix.columns_x),
                self._port("matrix_o").eq(matrix.columns_o),
            ]


def _either(values: list[Value]) -> Value:
    result = values[0] if values else Const(0)
    for value in values[1:]:
        result |= value
    return result
