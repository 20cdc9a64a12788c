"""Outside tools on the Verilog and VHDL that we write."""

import re
import subprocess

from tribit.netlist import yowasp
from tribit.netlist.export import to_raw
from tribit.netlist.writers import SUFFIXES, files_of, modules_of
from tribit.netlist.writers.benches import bench_text
from tribit.sim.core.benches.of_blocks import block_record

# ABC merges the flip-flops that always agree, and Yosys then proves the rest by induction.
EQUIVALENCE = """
read_{gold} gold; hierarchy -top {top}; proc -norom; flatten; memory; rename {top} gold
design -stash gold
read_verilog {files}; hierarchy -top {top}; proc -norom; flatten; check -assert; memory
rename {top} gate; design -copy-from gold gold
setundef -zero -init -undriven; miter -equiv -flatten gold gate miter; hierarchy -top miter
techmap; opt_expr; dffunmap; setundef -zero -init; zinit -all; opt_clean
abc -dff -script +strash;scorr;dc2;scorr;map
opt_clean; tee -o proof.log sat -tempinduct -maxsteps 8 -prove trigger 0
"""


def write(design, name, language, folder, bench=False):
    modules = modules_of(design, name)
    files = files_of(modules, language)
    if bench:
        record = block_record(design, modules[-1])
        files[f"{name}_tb{SUFFIXES[language]}"] = bench_text(modules[-1], record, language)
    for file, text in files.items():
        (folder / file).write_text(text)
    return list(files)


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def lint(tool, folder, files, top, *allowed):
    flags = [f"-Wno-{name}" for name in ("UNUSEDSIGNAL", *allowed)]
    command = tool("verilator"), "--lint-only", "-Wall", "--default-language", "1364-2005"
    status, said = run(folder, *command, *flags, "--top-module", top, *files)
    assert status == 0, said


def in_icarus(tool, folder, files, top):
    assert run(folder, tool("iverilog"), "-g2005", "-s", f"{top}_tb", *files) == (0, "")
    return run(folder, tool("vvp"), "-n", "a.out")


def in_ghdl(tool, folder, files, top):
    for standard in "93", "08":
        assert run(folder, tool("ghdl"), "-a", f"--std={standard}", *files) == (0, "")
    return run(folder, tool("ghdl"), "-r", "--std=08", f"{top}_tb", "--ieee-asserts=disable")


def is_equivalent(design, folder, files, top, gold="verilog"):
    # Amaranth leaves a read port's first value undefined, and simulates it as 0, as we write it.
    text = re.sub(
        r"(?<=INIT_VALUE )\d+'x+",
        lambda found: found[0].replace("x", "0"),
        to_raw(design, top, gold),
    )
    (folder / "gold").write_text(text)
    (folder / "proof.ys").write_text(EQUIVALENCE.format(top=top, gold=gold, files=" ".join(files)))
    done = yowasp.run("yosys", ["-q", "proof.ys"], folder)
    assert done.returncode == 0, done.stdout
    return "Induction step proven: SUCCESS!" in (folder / "proof.log").read_text("utf-8")
