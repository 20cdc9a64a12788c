"""Writes chosen wires of any simulation to a VCD file, as it runs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from vcd import VCDWriter

from ...netlist.design import Field, Wire
from ...netlist.graph import mask
from .simulation import Simulation

_TIME_UNITS = ("ns", "us", "ms")


class Trace:
    """Records the wires at ``paths`` from now until :meth:`close`, under the scope ``top``.

    States appear by name, and a structured wire as its fields. With ``wires_only``, everything is
    cut into one-bit wires with unique names in one scope, which is all that sigrok can read.
    Times are multiples of ``resolution_ns``, a power of ten, and count from the cycle ``origin``.
    """

    def __init__(
        self,
        simulation: Simulation,
        file: str | os.PathLike[str],
        paths: Iterable[str],
        *,
        top: str = "top",
        clock: bool = False,
        wires_only: bool = False,
        resolution_ns: int = 1,
        origin: int = 0,
    ) -> None:
        timescale = _timescale(resolution_ns)
        self._simulation = simulation
        self._top = top
        self._origin = origin
        self._wires_only = wires_only
        self._ticks_a_cycle = simulation.time_of(1) / resolution_ns
        values = {path: simulation.get(path) for path in paths}

        self._file = Path(file).open("w", encoding="utf-8", newline="\n")  # noqa: SIM115
        self._writer = VCDWriter(
            self._file,
            timescale=timescale,
            date="",
            version="Tribit",
            check_values=False,
            init_timestamp=self._time(simulation.cycle),
        )
        self._names: set[tuple[str, ...]] = set()
        self._clock = self._register(("clk",), width=1, first=1) if clock else None
        self._next_edge = 2 * simulation.cycle + 1  # in half cycles
        self._variables = {path: list(self._declare(path, value)) for path, value in values.items()}
        simulation.watch(values, self._change)

    def close(self) -> None:
        """Finish the file at the simulation's present time."""
        if not self._file.closed:
            with self._file:
                self._simulation.unwatch(self._change)
                self._writer.close(self._advance(self._simulation.cycle))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add_label(self, name: str) -> Callable[[int, str], None]:
        """Add a row of text that is not a wire, and give a function to set it from a listener."""
        variable = self._register((name,), width=None, first="-")
        return lambda cycle, text: self._writer.change(variable, self._advance(cycle), text)

    def _declare(self, path: str, value: int) -> Iterator[tuple[Any, Field]]:
        """Register the variables that show a wire, and give each with the bits that it shows."""
        *scope, wire_name = path.split(".")
        for name, field in _fields_of(wire_name, self._simulation._wire(path)).items():
            if self._wires_only:
                for bit_name, bit in _bits_of("_".join([*scope, name]), field).items():
                    yield self._register((bit_name,), 1, _shown(bit, value)), bit
            elif field.width:
                width = None if field.states else field.width
                yield self._register((*scope, name), width, _shown(field, value)), field

    def _register(self, names: tuple[str, ...], width: int | None, first: int | str) -> Any:
        """Add a variable of so many bits, or with ``None`` of text, under a name not yet taken."""
        *scope, name = (re.sub(r"\s", "_", each) for each in (self._top, *names))
        while (*scope, name) in self._names:
            name += "_"
        self._names.add((*scope, name))
        kind = "wire" if width else "string"
        return self._writer.register_var(tuple(scope), name, kind, width, init=first)

    def _change(self, cycle: int, path: str, value: int) -> None:
        time = self._advance(cycle)
        for variable, field in self._variables[path]:
            self._writer.change(variable, time, _shown(field, value))

    def _advance(self, cycle: int) -> int:
        """Draw the clock up to the start of a cycle, and give that moment's timestamp."""
        if self._clock:
            for edge in range(self._next_edge, 2 * cycle + 1):
                level = 1 if edge % 2 == 0 else 0  # high in the first half of a cycle
                self._writer.change(self._clock, self._time(edge / 2), level)
            self._next_edge = 2 * cycle + 1
        return self._time(cycle)

    def _time(self, cycle: float) -> int:
        return round((cycle - self._origin) * self._ticks_a_cycle)


def _timescale(resolution_ns: int) -> str:
    """A resolution as a VCD's header gives it: 10,000 ns is ``10 us``."""
    if not re.fullmatch("10{0,8}", str(resolution_ns)):
        raise ValueError("resolution_ns must be a power of ten, up to a tenth of a second")
    zeros = len(str(resolution_ns)) - 1
    thousands, tens = divmod(zeros, 3)
    return f"{10**tens} {_TIME_UNITS[thousands]}"


def _fields_of(name: str, wire: Wire) -> dict[str, Field]:
    """A structured wire's members, or else the whole wire, by the names that they are shown as."""
    if wire.fields:
        return {f"{name}_{member}": field for member, field in wire.fields.items()}
    return {name: Field(0, wire.width, wire.states)}


def _bits_of(name: str, field: Field) -> dict[str, Field]:
    """A field cut into single bits, which are numbered if there are several."""
    if field.width == 1:
        return {name: Field(field.offset, 1, {})}
    return {f"{name}_{bit}": Field(field.offset + bit, 1, {}) for bit in range(field.width)}


def _shown(field: Field, value: int) -> int | str:
    """A field of a wire's value: as text if it has states, and else as a number."""
    bits = (value >> field.offset) & mask(field.width)
    if not field.states:
        return bits
    return field.states.get(bits, str(bits)).replace(" ", "_")
