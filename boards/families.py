"""What differs between the makers of FPGAs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from amaranth import vendor

from ..engine.errors import InputError
from .setup import Setup

_vendor: Any = vendor


@dataclass(frozen=True)
class Family:
    name: str
    """For an open toolchain, also the name of the extra that installs it."""
    platform: type
    bitstream: str
    level: Mapping[str, Any]
    """A pin's attributes for 3.3 V."""
    pull_up: Mapping[str, Any]
    vendor_tool: str | None = None


FAMILIES = (
    Family(
        "ice40", _vendor.SiliconBluePlatform, "top.bin", {"IO_STANDARD": "SB_LVCMOS"}, {"PULLUP": 1}
    ),
    Family("ecp5", _vendor.LatticePlatform, "top.bit", {"IO_TYPE": "LVCMOS33"}, {"PULLMODE": "UP"}),
    Family("gowin", _vendor.GowinPlatform, "top.fs", {"IO_TYPE": "LVCMOS33"}, {"PULL_MODE": "UP"}),
    Family(
        "xilinx",
        _vendor.XilinxPlatform,
        "top.bit",
        {"IOSTANDARD": "LVCMOS33"},
        {"PULLUP": "TRUE"},
        "Vivado",
    ),
    Family(
        "altera",
        _vendor.AlteraPlatform,
        "top.svf",
        {"io_standard": "3.3-V LVTTL"},
        {"weak_pull_up_resistor": "ON"},
        "Quartus",
    ),
)


def family_of(setup: Setup) -> Family:
    for family in FAMILIES:
        if issubclass(setup.board.platform, family.platform):
            return family
    raise InputError(
        f"{setup.name}: the FPGA must be an iCE40, an ECP5, or Gowin's, Xilinx's or Altera's"
    )
