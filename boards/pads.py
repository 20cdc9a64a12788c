"""The top of a board's design: the panel, joined to the FPGA's pins."""

from typing import Any

from amaranth import ClockSignal, Const, Elaboratable, Instance, Module, ResetSignal
from amaranth.build import Attrs, Pins, Resource
from amaranth.build.res import ResourceError
from amaranth.lib import io

from ..engine.errors import InputError
from ..netlist.writers import tree
from .families import family_of
from .setup import Setup
from .wiring import Link, links_of


def request_pads(setup: Setup, platform: Any) -> dict[Link, Any]:
    """The platform's port for each link. Inputs that people wire up are pulled high."""
    family = family_of(setup)
    requested: dict[tuple[str, int], Any] = {}
    pads = {}
    for link in links_of(setup):
        resource = link.resource or (link.port, link.bit)
        try:
            if link.header_pin:
                way = {"in": "i", "out": "o", "sink": "oe"}[link.way]
                pins = Pins(link.header_pin, dir=way, invert=link.active_low)  # type: ignore
                attrs = Attrs(**family.level, **(family.pull_up if link.way != "out" else {}))
                platform.add_resources([Resource(*resource, pins, attrs)])
            if resource not in requested:
                requested[resource] = platform.request(*resource, dir="-")
        except (ResourceError, NameError) as error:
            raise InputError(f"{setup.name} cannot use {link.label}: {error}") from error
        pads[link] = (
            getattr(requested[resource], link.member) if link.member else requested[resource]
        )
    return pads


def pin_of(pad: Any) -> str:
    """The pin of the FPGA's package."""
    return pad.io.metadata[0].name


def instance_of(module: tree.Module, panel: Any) -> Instance:
    """Stands for the panel's own Verilog, which a vendor's project has as separate files."""
    timing = {"clk": ClockSignal(), "rst": ResetSignal(allow_reset_less=True)}
    pins = {
        f"{net.way and net.way[0]}_{net.name}": timing[name]
        if name in timing
        else getattr(panel, name)
        for name, net in module.ports.items()
    }
    return Instance(module.name, **pins)


class Top(Elaboratable):
    """``logic`` is whatever drives the panel's ports."""

    def __init__(self, setup: Setup, panel: Any, logic: Any) -> None:
        self._setup, self._panel, self._logic = setup, panel, logic

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.panel = self._logic
        for link, pad in request_pads(self._setup, platform).items():
            wire = getattr(self._panel, link.port)[link.bit]
            way = io.Direction.Input if link.way == "in" else io.Direction.Output
            m.submodules[f"{link.port}_{link.bit}_pad"] = buffer = io.Buffer(way, pad)
            if link.way == "in":
                m.d.comb += wire.eq(buffer.i)
            elif link.way == "out":
                m.d.comb += buffer.o.eq(wire)
            else:
                m.d.comb += [buffer.o.eq(1), buffer.oe.eq(wire)]

        level = Attrs(**family_of(self._setup).level)
        for number, pin in enumerate(self._setup.board.held_high):
            platform.add_resources([Resource("held_high", number, Pins(pin, dir="o"), level)])
            pad = platform.request("held_high", number, dir="-")
            m.submodules[f"held_high_{number}_pad"] = buffer = io.Buffer(io.Direction.Output, pad)
            m.d.comb += buffer.o.eq(Const(1))
        return m
