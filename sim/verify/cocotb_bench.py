"""cocotb benches for the exported Verilog. The serial line is cocotbext-uart's, timed by itself.

To start a bench of your own, copy this file: ``docs/cocotb.md`` says how to run it.
"""

import os
import random
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.task import bridge, resume
from cocotb.triggers import ClockCycles, Timer
from cocotbext.uart import UartSink, UartSource

# By its full name, so that a copy of this file works anywhere.
from tribit.engine import Client, Position, make_player  # pyright: ignore[reportMissingImports]

CLOCK_HZ = int(os.environ.get("TRIBIT_CLOCK_HZ", "1843200"))
DEBOUNCE_US = float(os.environ.get("TRIBIT_DEBOUNCE_US", "50"))
BAUD = 115_200


class Line:
    """cocotbext-uart as a Tribit byte pipe. ``Client`` blocks, so it runs in ``bridge``."""

    baud: float = BAUD
    latency: float = 0

    def __init__(self, dut: Any, skew: float) -> None:
        self.source = UartSource(dut.host_rx, baud=round(BAUD * (1 + skew)))
        self.sink = UartSink(dut.host_tx, baud=round(BAUD * (1 + skew)))
        for end in self.source, self.sink:
            end.log.setLevel("WARNING")

    def now(self) -> float:
        return get_sim_time("ns") / 1e9

    def write(self, data: bytes) -> None:
        resume(self.send)(data)

    def read(self, timeout: float) -> bytes:
        return resume(self.receive)(timeout)

    async def send(self, data: bytes) -> None:
        await self.source.write(data)
        await self.source.wait()

    async def receive(self, timeout: float) -> bytes:
        if timeout > 0:
            await self.sink.wait(max(1, round(timeout * 1e9)), "ns")
        return bytes(self.sink.read_nowait())

    async def lines(self) -> list[str]:
        """Everything until the device falls quiet."""
        text = b""
        while more := await self.receive(50 / BAUD):
            text += more
        return text.decode("ascii", "replace").splitlines()


async def power_up(dut: Any, skew: float = 0) -> Line:
    for pin in dut.keys_x, dut.keys_o, dut.key_new:
        pin.value = 0
    dut.rst.value = dut.host_rx.value = 1
    Clock(dut.clk, 2 * round(5e11 / CLOCK_HZ), "ps", impl="gpi").start()
    await ClockCycles(dut.clk, 4)
    dut.rst.value = 0
    await ClockCycles(dut.clk, 4)
    return Line(dut, skew)


async def press(keys: Any, cell: int, rng: random.Random) -> None:
    """A key that chatters going down and coming up, and is held for longer than its frame."""
    for final in 1 << cell - 1, 0:
        for level in 1, 0, 1, 0, 1:
            keys.value = level << cell - 1
            await Timer(round(rng.uniform(0.02, 0.15) * DEBOUNCE_US * 1000) + 1, "ns")
        keys.value = final
        await Timer(round(2000 * DEBOUNCE_US + 3e10 / BAUD), "ns")


def assert_pins_show(dut: Any, position: Position) -> None:
    pins = dut.cells_x, dut.cells_o, dut.x_wins, dut.o_wins, dut.draw
    results = [position.result == end for end in ("X", "O", "draw")]
    assert [int(pin.value) for pin in pins] == [position.marks("X"), position.marks("O"), *results]


@cocotb.test()
async def keys_against_the_ai(dut: Any) -> None:
    """X presses bouncing keys, and ``pro`` answers over the line."""
    line, rng = await power_up(dut), random.Random(1)
    client, pro = await bridge(Client)(line), make_player("pro", seed=1)
    expected = Position.start()
    while not expected.over:
        if expected.to_move == "X":
            await press(dut.keys_x, cell := rng.choice(expected.legal_moves()), rng)
            await bridge(client.wait)(0.01)
            assert not await bridge(client.wait)(50 / BAUD), "a press was reported twice"
        else:
            await bridge(client.move)(cell := pro.choose(client.position).move)
        expected = expected.play(cell)
        assert client.position == expected, f"after cell {cell}"
        assert_pins_show(dut, expected)


@cocotb.test()
@cocotb.parametrize(skew=[-0.025, 0.025])
async def a_game_at_a_skewed_baud_rate(dut: Any, skew: float) -> None:
    """With no client to recover from errors: every line must be understood the first time."""
    line, pro, position = await power_up(dut, skew), make_player("pro", seed=2), Position.start()
    while not position.over:
        move = f"{position.to_move}{(cell := pro.choose(position).move)}"
        await line.send(f"{move}\r\n".encode())
        position = position.play(cell)
        assert [each[:12] for each in await line.lines()] == [f"H+ {position.cells}"], move
    assert_pins_show(dut, position)


@cocotb.test()
async def a_pasted_burst(dut: Any) -> None:
    line = await power_up(dut)
    await line.send(b"I\nx1\no1\no4\no5\nx2\no10\no5\n?\nx3\no6\nzz\n")
    verdicts = "".join(each[1] for each in await line.lines())
    assert verdicts == "r+B+T+R+=+E!", verdicts  # the r is that of "tribit"


@cocotb.test()
async def baud_tolerance(dut: Any) -> None:
    """Finds how far the sender can be off, in steps of 0.25%, with bytes back to back."""
    line, limits = await power_up(dut), []
    for direction in -1, 1:
        steps = 10
        while steps < 40 and await _understood(dut, line, direction * steps * 0.0025):
            steps += 1
        limits.append(direction * (steps - 1) / 4)
    cocotb.log.info("tolerance: %+.2f%% to %+.2f%%", *limits)
    assert min(map(abs, limits)) >= 2.5, f"the receiver takes only {limits} percent"


async def _understood(dut: Any, line: Line, skew: float) -> bool:
    """Spaces have a low last bit before the stop bit, and meet the clock at every phase."""
    dut.rst.value = 1
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0
    line.source = UartSource(dut.host_rx, baud=round(BAUD * (1 + skew)))
    line.source.log.setLevel("WARNING")
    await line.send(b" " * 20 + b"?*3F\n")
    return [each[:2] for each in await line.lines()] == ["H="]
