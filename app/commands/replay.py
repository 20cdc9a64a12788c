"""``tribit replay``"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ..terminal.progress import notice, working
from .shared import options as opt


def replay(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A sigrok .sr, VCD or CSV capture.")],
    channel: Annotated[
        str | None, Option(metavar="NAME", help="Needed if the file has several.")
    ] = None,
    baud: Annotated[int, Option(metavar="N", help="The line's speed.")] = opt.USUAL_BAUD,
    samplerate: Annotated[
        str | None, Option(metavar="HZ", help="For a CSV file that does not say, as in 2MHz.")
    ] = None,
    use: opt.Use = None,
    vcd: Annotated[
        Path | None, Option(metavar="FILE", help="Write the receiver's waveform.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Play a logic analyser's capture into the HDL receiver, and print what it receives."""
    from ...engine import InputError
    from ...engine.outputs import check_output
    from ...sim.captures import read_levels
    from ...sim.captures.common import hertz
    from ...sim.device.replay import Replay
    from .shared.inputs import inputs_of

    if samplerate is not None and not hertz(samplerate):
        raise InputError(f"cannot read the sample rate {samplerate!r}: write it as in 2MHz")
    if vcd:
        check_output(vcd, inputs_of(file, uses=opt.uses(use)))
    notices: list[str] = []
    source = context.get_parameter_source("baud")
    if source and source.name == "DEFAULT":
        notices.append(f"The line is guessed to run at {baud} baud: --baud sets its speed.")
    levels = read_levels(file, channel, hertz(samplerate or ""), notices.append)
    bench = Replay(baud, opt.uses(use))
    with working(lambda: f"Replaying: {len(bench.received.data):,} bytes so far"):
        received = bench.run(levels, vcd)

    if received.began_low:
        notices.append(
            "The line begins low, as in mid-frame: the first bytes may be lost or wrong."
        )
    for sentence in notices:
        notice(sentence)
    data = received.data
    errors = received.framing_errors
    if as_json:
        print(json.dumps({"bytes": data.hex(), "framing_errors": errors}))
    else:
        for start in range(0, len(data), 16):
            row = data[start : start + 16]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            print(f"{start:06x}  {row.hex(' '):<47}  {text}")
        print(f"Bytes: {len(data):,}. Framing errors: {errors:,}.")
    if errors > len(data) / 10 or not data:
        notice("Check --baud and --channel. The receiver takes 8N1 on a line that idles high.")
