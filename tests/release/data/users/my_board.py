# my_board.py
from amaranth.build import Clock, Pins, Resource
from amaranth.vendor import SiliconBluePlatform
from amaranth_boards.resources import ButtonResources, LEDResources, UARTResource

from tribit.boards import Board


class Platform(SiliconBluePlatform):
    device, package = "iCE40UP5K", "SG48"
    default_clk = "clock"
    resources = [
        Resource("clock", 0, Pins("35", dir="i"), Clock(12e6)),
        UARTResource(0, rx="6", tx="9"),
        *LEDResources(pins="11 37", invert=True),
        *ButtonResources(pins="10", invert=True),
    ]
    connectors = []


BOARD = Board(
    title="My board",
    platform=Platform,
    loader="ice40_generic",
    sram=False,
    leds={"red": 0, "green": 1},
    buttons={"USER": 0},
    header={f"IO{pin}": str(pin) for pin in (2, 3, 4, 44, 45, 46, 47, 48)},
)
