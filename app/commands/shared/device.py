"""Sets up the simulated device and its waveform from the command line's options."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ....engine import DeviceError, Geometry, InputError
from ....engine.outputs import check_output, is_stream
from ....engine.shell import command_line
from ....hdl.limits import check_size
from ....sim import SimulatedDevice, Waveform
from ....sim.core.reference import AssertionFailed
from ....sim.core.viewer import open_viewer
from ....sim.device.waveform import save_file_of
from ...terminal.progress import notice, working
from .options import words


@dataclass(frozen=True)
class Recording:
    """The options that ask for a waveform, and shape it."""

    vcd: Path | None = None
    clock: bool = False
    signals: list[str] | None = None
    wires: bool = False
    view: bool = False
    inputs: Collection[Path] = ()
    """The command's, which the waveform must not replace."""

    def __post_init__(self) -> None:
        if (self.clock or self.signals or self.wires) and not (self.vcd or self.view):
            raise InputError("--clock, --signals and --wires shape a waveform: add --vcd FILE")
        for file in self.files:
            check_output(file, self.inputs)

    @property
    def files(self) -> list[Path]:
        """The VCD that was asked for, and any save file beside it."""
        if not self.vcd:
            return []
        save_file = None if self.wires else save_file_of(self.vcd)
        return [self.vcd, save_file] if save_file else [self.vcd]


@contextmanager
def bench(
    geometry: Geometry,
    timing: str,
    backend: str,
    use: dict[str, Path],
    seed: int | None,
    recording: Recording,
    chip_player: bool,
    debug: bool = False,
) -> Iterator[SimulatedDevice]:
    """The waveform is finished however the run ends, since a failure is what it helps with."""
    check_size(geometry)
    vcd = recording.vcd
    waveform = None
    try:
        with working(lambda: f"Building the {geometry.name} device"):
            device = SimulatedDevice(
                geometry,
                timing,
                chip_player=chip_player,
                backend=backend,
                use=use,
                seed=seed,
                debug=debug,
            )
            if recording.view and not vcd:
                vcd = Path(tempfile.mkdtemp(prefix="tribit-")) / "game.vcd"
            if vcd:
                waveform = Waveform(
                    device,
                    vcd,
                    signals=words(recording.signals),
                    clock=recording.clock,
                    wires_only=recording.wires,
                )
            device.simulation.tick(0)  # compiles
        if timing == "board" and backend == "amaranth":
            notice(
                "Amaranth's simulator needs minutes at board timing; --timing lab takes seconds."
            )
        elif timing == "board" and recording.clock:
            notice("At board timing the clock takes 300 MB a simulated second; try --timing lab.")
        yield device
    except AssertionFailed as error:
        raise DeviceError(str(error)) from error
    finally:
        if waveform:
            with working(lambda: "Finishing the waveform"):
                waveform.close()
            _hand_over(waveform, recording.view)


def _hand_over(waveform: Waveform, view: bool) -> None:
    if is_stream(waveform.file):
        return
    written = f"Waveform: {waveform.file} ({waveform.file.stat().st_size / 1000:,.0f} kB)."
    if view and (viewer := open_viewer(waveform.file, waveform.save_file)):
        notice(f"{written} Opening it in {viewer}.")
    elif view:
        notice(f"{written} To view it, install GTKWave or Surfer: neither is on the PATH.")
    elif save_file := waveform.save_file:
        notice(f"{written} View it with: {command_line('gtkwave', save_file)}")
    else:
        notice(written)
