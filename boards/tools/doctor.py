"""Looks for what stands between this computer and a working board. It opens no port."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports

from ...netlist import yowasp
from ...netlist.errors import MissingToolError
from ..board import FT231X, FT2232, USB_BLASTER
from ..families import FAMILIES, Family, family_of
from ..setup import Setup
from . import flash, open_flow, ports, vendor_flow

USB_DEVICES, USB_NODES = Path("/sys/bus/usb/devices"), Path("/dev/bus/usb")
NO_PORT = {
    "linux": "Plug the board in, by a cable that carries data. If its port comes and goes, "
    "remove the package brltty. Loading a board can hide its port until it is plugged in again.",
    "darwin": "Plug the board in, by a cable that carries data, and allow the accessory if asked.",
    "win32": "Plug the board in, by a cable that carries data. With Zadig, give the WinUSB driver "
    "to interface 0 alone: on interface 1 it takes the COM port away. "
    "Device Manager can undo that.",
}


@dataclass(frozen=True)
class Finding:
    subject: str
    found: bool
    detail: str
    """What was found, or what to do."""
    needed: bool = False


def examine(setup: Setup | None) -> Iterator[Finding]:
    """With a board, all that it depends on is needed. Without, only access to what is there."""
    for family in [family_of(setup)] if setup else FAMILIES:
        yield _toolchain(family, bool(setup))
    try:
        yield Finding(flash.LOADER, True, flash.require_loader(setup and setup.board.loader))
    except MissingToolError as error:
        yield Finding(flash.LOADER, False, str(error), bool(setup))
    if USB_DEVICES.is_dir():
        yield from _programmers(setup)
    elif sys.platform == "win32":
        advice = "If flashing fails, give the board's interface 0 the WinUSB driver, with Zadig."
        yield Finding("USB driver", False, advice)
    if not setup or setup.usb_serial:
        yield from _serial_ports(bool(setup))


def _toolchain(family: Family, needed: bool) -> Finding:
    if tool := family.vendor_tool:
        found = vendor_flow.is_installed(tool)
        detail = (
            "on the PATH" if found else f"Put {tool}'s bin folder on the PATH to build with it."
        )
        return Finding(tool, found, detail, needed)
    try:
        yowasp.require(*open_flow.TOOLS[family.name])
    except MissingToolError as error:
        return Finding(f"{family.name} tools", False, str(error), needed)
    return Finding(f"{family.name} tools", True, "installed")


def _programmers(setup: Setup | None) -> Iterator[Finding]:
    wanted = [setup.board.usb_id] if setup else [FT2232, FT231X, USB_BLASTER]
    seen = False
    for device in sorted(file.parent for file in USB_DEVICES.glob("*/idVendor")):
        vendor, product, bus, number = (
            (device / name).read_text().strip()
            for name in ("idVendor", "idProduct", "busnum", "devnum")
        )
        if f"{vendor}:{product}" in wanted:
            seen, node = True, USB_NODES / f"{int(bus):03}" / f"{int(number):03}"
            rule = f'ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}", TAG+="uaccess"'
            advice = (
                "No permission. Put this in /etc/udev/rules.d/70-fpga.rules as one line, and plug "
                f"the board in again: {rule}"
            )
            allowed = _may_use(node)
            yield Finding(
                f"programmer {vendor}:{product}", allowed, str(node) if allowed else advice, True
            )
    if not seen:
        yield Finding("programmer", False, f"No USB device {' or '.join(wanted)}.", bool(setup))


def _serial_ports(needed: bool) -> Iterator[Finding]:
    known = ports.board_ports()
    for port in known:
        allowed = sys.platform == "win32" or _may_use(Path(port))
        advice = (
            "No permission. Run: sudo usermod -aG dialout $USER (uucp on Arch), and log in again."
        )
        yield Finding(
            f"serial port {port}", allowed, "a known board's" if allowed else advice, True
        )
    if not known:
        yield Finding("serial port", False, NO_PORT.get(sys.platform, NO_PORT["linux"]), needed)
    for port in list_ports.comports():
        if (usb_id := ports.usb_id(port)) and usb_id not in ports.BRIDGES:
            detail = f"{usb_id} is no known board, so --port auto leaves it alone"
            yield Finding(f"serial port {port.device}", True, detail)


def _may_use(device: Path) -> bool:
    return os.access(device, os.R_OK | os.W_OK)
