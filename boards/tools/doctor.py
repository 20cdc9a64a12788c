"""Looks for what stands between this computer and a working board. It opens no port."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from serial.tools import list_ports

from ...netlist import yowasp
from ...netlist.errors import MissingToolError
from ..board import FT231X, FT2232, USB_BLASTER
from ..families import FAMILIES, Family, family_of
from ..setup import Setup
from . import flash, open_flow, ports, vendor_flow

USB_DEVICES = Path("/sys/bus/usb/devices")
USB_NODES = Path("/dev/bus/usb")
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
    """Whether one tool, device or permission is there."""

    subject: str
    found: bool
    detail: str
    """What was found, or what to do."""
    needed: bool = False
    """Whether the lack of it must be mended."""


def examine(setup: Setup | None) -> Iterator[Finding]:
    """Yields findings on the toolchains, the loader, the programmers and the serial ports.

    With a board, all that it depends on is needed. Without, only access to what is there.
    """
    has_board = setup is not None
    families = [family_of(setup)] if setup else FAMILIES
    for family in families:
        yield _toolchain(family, needed=has_board)
    yield _loader(setup)
    if USB_DEVICES.is_dir():
        yield from _programmers(setup)
    elif sys.platform == "win32":
        advice = "If flashing fails, give the board's interface 0 the WinUSB driver, with Zadig."
        yield Finding("USB driver", False, advice)
    if not setup or setup.usb_serial:
        yield from _serial_ports(needed=has_board)


def _toolchain(family: Family, needed: bool) -> Finding:
    if tool := family.vendor_tool:
        if vendor_flow.is_installed(tool):
            return Finding(tool, True, "on the PATH", needed)
        advice = f"Put {tool}'s bin folder on the PATH to build with it."
        return Finding(tool, False, advice, needed)
    try:
        yowasp.require(*open_flow.TOOLS[family.name])
    except MissingToolError as error:
        return Finding(f"{family.name} tools", False, str(error), needed)
    return Finding(f"{family.name} tools", True, "installed")


def _loader(setup: Setup | None) -> Finding:
    try:
        path = flash.require_loader(setup.board.loader if setup else None)
    except MissingToolError as error:
        return Finding(flash.LOADER, False, str(error), needed=setup is not None)
    return Finding(flash.LOADER, True, path)


def _programmers(setup: Setup | None) -> Iterator[Finding]:
    wanted = [setup.board.usb_id] if setup else [FT2232, FT231X, USB_BLASTER]
    devices = [device for device in _usb_devices() if device.usb_id in wanted]
    for device in devices:
        yield _access_to_programmer(device)
    if not devices:
        detail = f"No USB device {' or '.join(wanted)}."
        yield Finding("programmer", False, detail, needed=setup is not None)


class _UsbDevice(NamedTuple):
    vendor: str
    product: str
    node: Path

    @property
    def usb_id(self) -> str:
        return f"{self.vendor}:{self.product}"


def _usb_devices() -> Iterator[_UsbDevice]:
    """The devices that are plugged in, as Linux lists them."""
    for folder in sorted(file.parent for file in USB_DEVICES.glob("*/idVendor")):
        vendor = (folder / "idVendor").read_text().strip()
        product = (folder / "idProduct").read_text().strip()
        bus = int((folder / "busnum").read_text())
        number = int((folder / "devnum").read_text())
        yield _UsbDevice(vendor, product, USB_NODES / f"{bus:03}" / f"{number:03}")


def _access_to_programmer(device: _UsbDevice) -> Finding:
    subject = f"programmer {device.usb_id}"
    if _may_use(device.node):
        return Finding(subject, True, str(device.node), needed=True)
    advice = (
        "No permission. Put this in /etc/udev/rules.d/70-fpga.rules as one line, and plug the "
        f'board in again: ATTRS{{idVendor}}=="{device.vendor}", '
        f'ATTRS{{idProduct}}=="{device.product}", TAG+="uaccess"'
    )
    return Finding(subject, False, advice, needed=True)


def _access_to_port(port: str) -> Finding:
    subject = f"serial port {port}"
    if sys.platform == "win32" or _may_use(Path(port)):
        return Finding(subject, True, "a known board's", needed=True)
    advice = "No permission. Run: sudo usermod -aG dialout $USER (uucp on Arch), and log in again."
    return Finding(subject, False, advice, needed=True)


def _serial_ports(needed: bool) -> Iterator[Finding]:
    known = ports.board_ports()
    for port in known:
        yield _access_to_port(port)
    if not known:
        yield Finding("serial port", False, NO_PORT.get(sys.platform, NO_PORT["linux"]), needed)
    for port in list_ports.comports():
        usb_id = ports.usb_id(port)
        if usb_id and usb_id not in ports.BRIDGES:
            detail = f"{usb_id} is no known board, so --port auto leaves it alone"
            yield Finding(f"serial port {port.device}", True, detail)


def _may_use(device: Path) -> bool:
    return os.access(device, os.R_OK | os.W_OK)
