"""Small value change dumps, written by tests."""


def dump(folder, variables, body, timescale="$timescale 1 ns $end"):
    """``variables`` are the insides of ``$var`` lines, with commas between them."""
    header = "".join(f"$var {variable} $end\n" for variable in variables.split(","))
    file = folder / "a.vcd"
    scope = f"$scope module top $end\n{header}$upscope $end"
    file.write_text(f"{timescale}\n{scope}\n$enddefinitions $end\n{body}\n", encoding="utf-8")
    return file
