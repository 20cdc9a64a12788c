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
    """A family of FPGAs that one toolchain builds for."""

    name: str
    """For an open toolchain, also the name of the extra that installs it."""
    platform: type
    """The Amaranth class from which its boards' platforms derive."""
    bitstream: str
    """The name of the file that a build ends in."""
    level: Mapping[str, Any]
    """A pin's attributes for 3.3 V."""
    pull_up: Mapping[str, Any]
    """The further attributes that turn on a pin's pull-up resistor."""
    vendor_tool: str | None = None
    """The maker's program that builds for it, or ``None`` if the open tools do."""


FAMILIES = (
    Family(
        name="ice40",
        platform=_vendor.SiliconBluePlatform,
        bitstream="top.bin",
        level={"IO_STANDARD": "SB_LVCMOS"},
        pull_up={"PULLUP": 1},
    ),
    Family(
        name="ecp5",
        platform=_vendor.LatticePlatform,
        bitstream="top.bit",
        level={"IO_TYPE": "LVCMOS33"},
        pull_up={"PULLMODE": "UP"},
    ),
    Family(
        name="gowin",
        platform=_vendor.GowinPlatform,
        bitstream="top.fs",
        level={"IO_TYPE": "LVCMOS33"},
        pull_up={"PULL_MODE": "UP"},
    ),
    Family(
        name="xilinx",
        platform=_vendor.XilinxPlatform,
        bitstream="top.bit",
        level={"IOSTANDARD": "LVCMOS33"},
        pull_up={"PULLUP": "TRUE"},
        vendor_tool="Vivado",
    ),
    Family(
        name="altera",
        platform=_vendor.AlteraPlatform,
        bitstream="top.svf",
        level={"io_standard": "3.3-V LVTTL"},
        pull_up={"weak_pull_up_resistor": "ON"},
        vendor_tool="Quartus",
    ),
)


def family_of(setup: Setup) -> Family:
    """The family of a board's FPGA. Raises InputError if it is none of ours."""
    for family in FAMILIES:
        if issubclass(setup.board.platform, family.platform):
            return family
    raise InputError(
        f"{setup.name}: the FPGA must be an iCE40, an ECP5, or Gowin's, Xilinx's or Altera's"
    )
