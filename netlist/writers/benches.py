"""Self-checking test benches, from a record of what the design's pins should do."""

from dataclasses import dataclass

from . import verilog, vhdl
from .layout import columns, comment, finished, indented, listed, paragraphs
from .names import Namespace
from .tree import Module, Net, Term, number
from .vhdl_terms import Terms

Rows = list[tuple[int, list[Term]]]
DOC = """A self-checking bench for {name}. It ends by printing PASS, or at the first FAIL.

Each step gives a number of clock cycles, the inputs to hold for them, and then the outputs to
expect in every one of them. The expected values come from simulating the Amaranth source."""


@dataclass(frozen=True)
class Step:
    cycles: int
    values: dict[str, int]
    """Of every port but the clock, by its name in the source."""


def bench_text(module: Module, clock: str | None, steps: list[Step], language: str) -> str:
    write = _verilog if language == "verilog" else _vhdl
    ports = {key: net for key, net in module.ports.items() if key != clock}
    ports = dict(sorted(ports.items(), key=lambda item: item[1].way != "in"))
    space = Namespace(taken=(net.name.lower() for net in module.ports.values()))
    names = {word: space.claim(word) for word in ("step", "cycles", "cycle", "dut", "image", "n")}
    given = {
        net: space.claim(f"{net.name}_{'next' if net.way == 'in' else 'wanted'}")
        for net in ports.values()
    }
    rows = [
        (step.cycles, [number(step.values[key], net.width) for key, net in ports.items()])
        for step in steps
    ]
    return finished(write(module, module.ports.get(clock or ""), given, rows, names))


def _verilog(
    module: Module, clock: Net | None, given: dict[Net, str], rows: Rows, names: dict[str, str]
) -> list[str]:
    step, cycles, cycle = names["step"], names["cycles"], names["cycle"]
    nets = module.ports.values()
    declared = [
        [
            "reg" if net.way == "in" else "wire",
            verilog.range_of(net.width),
            net.name + " = 0" * (net is clock) + ";",
        ]
        for net in nets
    ]
    checks = [
        line
        for net, wanted in given.items()
        if net.way == "out"
        for line in (
            f"if ({net.name} !== {wanted}) begin",
            (
                f'    $display("FAIL in cycle %0d: {net.name} is %b, not %b", {cycle}, '
                f"{net.name}, {wanted});"
            ),
            "    `ifdef __ICARUS__",
            "    $finish_and_return(1);",
            "    `else",
            "    $stop;",
            "    `endif",
            "end",
        )
    ]
    edge = [f"#1 {clock.name} = 1;", f"#5 {clock.name} = 0;"] if clock else ["#6;"]
    arguments = [f"input {verilog.range_of(net.width, True)} {name}" for net, name in given.items()]
    task = [
        *(f"{net.name} = {name};" for net, name in given.items() if net.way == "in"),
        f"repeat ({cycles}) begin",
        *indented(["#4;", *checks, *edge, f"{cycle} = {cycle} + 1;"]),
        "end",
    ]
    calls = [
        f"{step}({', '.join([str(count), *(verilog.text(v, mask=True) for v in values)])});"
        for count, values in rows
    ]
    body = paragraphs(
        [
            [*columns(declared), f"integer {cycle} = 0;"],
            [
                f"{module.name} {names['dut']} (",
                *indented(listed([f".{n.name}({n.name})" for n in nets], ",")),
                ");",
            ],
            [
                f"task {step}(",
                *indented(listed([f"input integer {cycles}", *arguments], ",")),
                ");",
                *indented(["begin", *indented(task), "end"]),
                "endtask",
            ],
            [
                "initial begin",
                *indented([*calls, f'$display("PASS: %0d cycles", {cycle});', "$finish;"]),
                "end",
            ],
        ]
    )
    return [
        *comment(DOC.format(name=module.name), "//"),
        f"module {module.name}_tb;",
        *indented(body),
        "endmodule",
    ]


def _vhdl(
    module: Module, clock: Net | None, given: dict[Net, str], rows: Rows, names: dict[str, str]
) -> list[str]:
    step, cycles, cycle, image = (names[word] for word in ("step", "cycles", "cycle", "image"))
    nets, terms = module.ports.values(), Terms({})
    signals = [
        [
            "signal",
            net.name,
            ":",
            vhdl.type_of(net)
            + (" := '0'" if net.width == 1 else " := (others => '0')") * (net.way == "in")
            + ";",
        ]
        for net in nets
    ]

    def shown(net: Net, name: str) -> str:
        return (
            f"std_logic'image({name})" if net.width == 1 else f"{image}(std_logic_vector({name}))"
        )

    def plain(net: Net, name: str) -> str:
        return name if net.width == 1 else f"std_logic_vector({name})"

    checks = [
        line
        for net, wanted in given.items()
        if net.way == "out"
        for line in (
            f"assert {plain(net, net.name)} = {plain(net, wanted)}",
            (
                f'    report "FAIL in cycle " & integer\'image({cycle}) & ": {net.name} is " & '
                f'{shown(net, net.name)} & ", not " & {shown(net, wanted)}'
            ),
            "    severity std.standard.failure;",
        )
    ]
    edge = [f"{clock.name} <= '1', '0' after 5 ns;"] if clock else []
    arguments = [
        f"{cycles} : natural",
        *(f"{name} : {vhdl.type_of(net)}" for net, name in given.items()),
    ]
    procedure = [
        *(f"{net.name} <= {name};" for net, name in given.items() if net.way == "in"),
        f"for {names['n']} in 1 to {cycles} loop",
        *indented(["wait for 4 ns;", *checks, *edge, "wait for 6 ns;", f"{cycle} := {cycle} + 1;"]),
        "end loop;",
    ]
    calls = [
        f"{step}({', '.join([str(count), *map(terms.literal, values)])});" for count, values in rows
    ]
    pins = listed([f"{net.name} => {net.name}" for net in nets], ",")
    function = [
        f"function {image}(bits : std_logic_vector) return string is",
        "begin",
        "    if bits'length = 0 then",
        '        return "";',
        "    end if;",
        "    return std_logic'image(bits(bits'high))(2) & "
        + f"{image}(bits(bits'high - 1 downto bits'low));",
        "end function;",
    ]
    process = [
        "process",
        *indented(
            [
                f"variable {cycle} : natural := 0;",
                "",
                f"procedure {step}(",
                *indented(listed(arguments, ";")),
                ") is",
                "begin",
                *indented(procedure),
                "end procedure;",
            ]
        ),
        "begin",
        *indented([*calls, f'report "PASS: " & integer\'image({cycle}) & " cycles";', "wait;"]),
        "end process;",
    ]
    instance = [
        f"{names['dut']} : entity work.{module.name}",
        *indented(["port map (", *indented(pins), ");"]),
    ]
    return paragraphs(
        [
            comment(DOC.format(name=module.name), "--"),
            vhdl.LIBRARIES,
            [f"entity {module.name}_tb is", "end entity;"],
            [
                f"architecture bench of {module.name}_tb is",
                *indented(paragraphs([columns(signals), function])),
                "begin",
                *indented(paragraphs([instance, process])),
                "end architecture;",
            ],
        ]
    )
