"""Sets up the simulated device and its waveform from the command line's options."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ....engine import DeviceError, Geometry, InputError
from ....hdl.limits import check_size
from ....sim import SimulatedDevice, Waveform
from ....sim.core.reference import AssertionFailed
from ....sim.core.viewer import open_viewer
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

    def __post_init__(self) -> None:
        if (self.clock or self.signals or self.wires) and not (self.vcd or self.view):
            raise InputError("--clock, --signals and --wires shape a waveform: add --vcd FILE")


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
    written = f"Waveform: {waveform.file} ({waveform.file.stat().st_size / 1000:,.0f} kB)."
    if view and (viewer := open_viewer(waveform.file, waveform.save_file)):
        notice(f"{written} Opening it in {viewer}.")
    elif view:
        notice(f"{written} To view it, install GTKWave or Surfer: neither is on the PATH.")
    elif save_file := waveform.save_file:
        name = f'"{save_file}"' if " " in str(save_file) else save_file
        notice(f"{written} View it with: gtkwave {name}")
    else:
        notice(written)
