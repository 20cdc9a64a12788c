"""The top of a board's design: the panel, joined to the FPGA's pins."""

from typing import Any

from amaranth import ClockSignal, Const, Elaboratable, Instance, Module, ResetSignal
from amaranth.build import Attrs, Pins, Resource
from amaranth.build.res import ResourceError
from amaranth.lib import io

from ..engine.errors import InputError
from ..netlist.writers import tree
from .families import Family, family_of
from .setup import Setup
from .wiring import Direction, Link, links_of

_PIN_DIRECTIONS: dict[Direction, Any] = {"in": "i", "out": "o", "sink": "oe"}


def request_pads(setup: Setup, platform: Any) -> dict[Link, Any]:
    """The platform's port for each link. Inputs that people wire up are pulled high."""
    family = family_of(setup)
    requested: dict[tuple[str, int], Any] = {}
    pads = {}
    for link in links_of(setup):
        resource = link.resource or (link.port, link.bit)
        try:
            if link.header_pin:
                platform.add_resources([_header_resource(link, link.header_pin, family)])
            if resource not in requested:
                requested[resource] = platform.request(*resource, dir="-")
        except (ResourceError, NameError) as error:
            raise InputError(f"{setup.name} cannot use {link.label}: {error}") from error
        port = requested[resource]
        pads[link] = getattr(port, link.member) if link.member else port
    return pads


def _header_resource(link: Link, pin: str, family: Family) -> Resource:
    pins = Pins(pin, dir=_PIN_DIRECTIONS[link.direction], invert=link.active_low)
    pull_up = {} if link.direction == "out" else family.pull_up
    return Resource(link.port, link.bit, pins, Attrs(**family.level, **pull_up))


def pin_of(pad: Any) -> str:
    """The name of the pin on the FPGA's package that a one-bit pad is on."""
    return pad.io.metadata[0].name


def instance_of(module: tree.Module, panel: Any) -> Instance:
    """Stands for the panel's own Verilog, which a vendor's project has as separate files."""
    clock_and_reset = {"clk": ClockSignal(), "rst": ResetSignal(allow_reset_less=True)}
    connections = {}
    for name, net in module.ports.items():
        prefix = "i" if net.way == "in" else "o"
        signal = clock_and_reset[name] if name in clock_and_reset else getattr(panel, name)
        connections[f"{prefix}_{net.name}"] = signal
    return Instance(module.name, **connections)


class Top(Elaboratable):
    """Joins each of the panel's ports to its pad. ``logic`` is whatever drives those ports."""

    def __init__(self, setup: Setup, panel: Any, logic: Any) -> None:
        self._setup = setup
        self._panel = panel
        self._logic = logic

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.panel = self._logic
        for link, pad in request_pads(self._setup, platform).items():
            self._connect(m, link, pad)
        self._hold_pins_high(m, platform)
        return m

    def _connect(self, m: Module, link: Link, pad: Any) -> None:
        wire = getattr(self._panel, link.port)[link.bit]
        direction = io.Direction.Input if link.direction == "in" else io.Direction.Output
        m.submodules[f"{link.port}_{link.bit}_pad"] = buffer = io.Buffer(direction, pad)
        if link.direction == "in":
            m.d.comb += wire.eq(buffer.i)
        elif link.direction == "out":
            m.d.comb += buffer.o.eq(wire)
        else:  # a sink is active low, so its pad turns this 1 into a 0
            m.d.comb += [buffer.o.eq(1), buffer.oe.eq(wire)]

    def _hold_pins_high(self, m: Module, platform: Any) -> None:
        level = Attrs(**family_of(self._setup).level)
        for number, pin in enumerate(self._setup.board.held_high):
            platform.add_resources([Resource("held_high", number, Pins(pin, dir="o"), level)])
            pad = platform.request("held_high", number, dir="-")
            m.submodules[f"held_high_{number}_pad"] = buffer = io.Buffer(io.Direction.Output, pad)
            m.d.comb += buffer.o.eq(Const(1))
