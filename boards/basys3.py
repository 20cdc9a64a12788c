from typing import Any

from amaranth.build import Attrs, Clock, Connector, Pins, Resource
from amaranth.vendor import XilinxPlatform
from amaranth_boards.resources import ButtonResources, LEDResources, SwitchResources, UARTResource

from .board import Board, pmod

LEVEL = Attrs(IOSTANDARD="LVCMOS33")
CONFIGURATION_BANK = """
set_property CFGBVS VCCO [current_design]
set_property CONFIG_VOLTAGE 3.3 [current_design]
"""


class Platform(XilinxPlatform):
    """Only those of the board's pins that Tribit uses."""

    device = "xc7a35t"
    package = "cpg236"
    speed = "1"
    default_clk = "clk100"
    resources = (
        Resource("clk100", 0, Pins("W5", dir="i"), Clock(100e6), LEVEL),
        *LEDResources(pins="U16 E19 U19 V19 W18 U15 U14 V14 V13 V3 W3 U3 P3 N3 P1 L1", attrs=LEVEL),
        *SwitchResources(pins="V17 V16 W16 W17 W15 V15 W14 W13 V2", attrs=LEVEL),
        *ButtonResources(pins="U18 T17", attrs=LEVEL),
        UARTResource(0, rx="B18", tx="A18", attrs=LEVEL),
    )
    connectors = (
        Connector("pmod", 0, "J1 L2 J2 G2 - - H1 K2 H2 G3 - -"),
        Connector("pmod", 1, "A14 A16 B15 B16 - - A15 A17 C15 C16 - -"),
        Connector("pmod", 2, "K17 M18 N17 P18 - - L17 M19 P17 R18 - -"),
    )

    def toolchain_prepare(self, fragment: Any, name: str, **options: Any) -> Any:
        """Adds the voltage of the configuration bank to the constraints."""
        return super().toolchain_prepare(
            fragment, name, add_constraints=CONFIGURATION_BANK, **options
        )


BOARD = Board(
    title="Digilent Basys 3",
    platform=Platform,
    loader="basys3",
    leds={f"LD{n}": n for n in range(15, 9, -1)},
    buttons={"BTNC": 0, "BTNR": 1},
    switches={f"SW{n}": n for n in range(9)},
    cell_leds={f"LD{n}": n for n in range(9)},
    header=pmod("JA", 0) | pmod("JB", 1) | pmod("JC", 2),
    held_high=["U2", "U4", "V4", "W4"],  # the display's anodes, so that it stays dark
    notes=["To start from flash, set the jumper JP1 to QSPI."],
)
