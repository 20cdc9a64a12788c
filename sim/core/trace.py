"""Writes chosen wires of any simulation to a VCD file, as it runs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from vcd import VCDWriter

from ...netlist.design import Field
from ...netlist.graph import mask
from .simulation import Simulation


class Trace:
    """Records the wires at ``paths`` from now until :meth:`close`, under the scope ``top``.

    States appear by name, and a structured wire as its fields. With ``wires_only``, everything is
    cut into one-bit wires with unique names in one scope, which is all that sigrok can read.
    Times are multiples of ``resolution_ns``, a power of ten.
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
    ) -> None:
        if not re.fullmatch("10{0,8}", str(resolution_ns)):
            raise ValueError("resolution_ns must be a power of ten, up to a tenth of a second")
        self._simulation, self._top, self._wires_only = simulation, top, wires_only
        self._ticks_a_cycle = simulation.time_of(1) / resolution_ns
        values = {path: simulation.get(path) for path in paths}

        digits = len(str(resolution_ns)) - 1
        self._file = Path(file).open("w", encoding="utf-8", newline="\n")  # noqa: SIM115
        self._writer = VCDWriter(
            self._file,
            timescale=f"{10 ** (digits % 3)} {('ns', 'us', 'ms')[digits // 3]}",
            date="",
            version="Tribit",
            check_values=False,
            init_timestamp=self._time(simulation.cycle),
        )
        self._names: set[tuple[str, ...]] = set()
        self._clock = self._register(("clk",), 1, 1) if clock else None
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
        """A row of text that is not a wire, and a function to set it from a listener."""
        variable = self._register((name,), None, "-")
        return lambda cycle, text: self._writer.change(variable, self._advance(cycle), text)

    def _declare(self, path: str, value: int) -> Iterator[tuple[Any, Field]]:
        wire = self._simulation._wire(path)
        *scope, name = path.split(".")
        parts = {f"{name}_{member}": field for member, field in wire.fields.items()}
        for name, field in (parts or {name: Field(0, wire.width, wire.states)}).items():  # noqa: B020
            if self._wires_only:
                for bit in range(field.width):
                    label = "_".join([*scope, name, *([str(bit)] if field.width > 1 else [])])
                    one = Field(field.offset + bit, 1, {})
                    yield self._register((label,), 1, _shown(one, value)), one
            elif field.width:
                width = None if field.states else field.width
                yield self._register((*scope, name), width, _shown(field, value)), field

    def _register(self, names: tuple[str, ...], width: int | None, first: int | str) -> Any:
        """A variable of so many bits, or with ``None`` of text."""
        names = tuple(re.sub(r"\s", "_", name) for name in (self._top, *names))
        while names in self._names:
            names = (*names[:-1], names[-1] + "_")
        self._names.add(names)
        kind = "wire" if width else "string"
        return self._writer.register_var(names[:-1], names[-1], kind, width, init=first)

    def _change(self, cycle: int, path: str, value: int) -> None:
        time = self._advance(cycle)
        for variable, field in self._variables[path]:
            self._writer.change(variable, time, _shown(field, value))

    def _advance(self, cycle: int) -> int:
        """Draw the clock up to the start of a cycle, and give that moment's timestamp."""
        if self._clock:
            for edge in range(self._next_edge, 2 * cycle + 1):
                self._writer.change(self._clock, self._time(edge / 2), 1 - edge % 2)
            self._next_edge = 2 * cycle + 1
        return self._time(cycle)

    def _time(self, cycle: float) -> int:
        return round(cycle * self._ticks_a_cycle)


def _shown(field: Field, value: int) -> int | str:
    bits = value >> field.offset & mask(field.width)
    return field.states.get(bits, str(bits)).replace(" ", "_") if field.states else bits
