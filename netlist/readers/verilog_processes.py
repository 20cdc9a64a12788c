"""Faults in ``always`` blocks that synthesis overlooks, and that a simulator does not.

Each check looks only at what an output depends on, so a loop's variable troubles none of them.
"""

from random import Random

from .gate_list import operands_of
from .verilog_blocks import Block
from .verilog_circuit import Circuit, Unknown
from .verilog_lanes import ALL, LANES, Level, Levels, Run, known, stimuli

CLOCKED_CYCLES = 300
"""How long a short list is given to show: over two of the slowest serial bits."""
UNCLOCKED_CYCLES = 20


def forget_stale_values(circuit: Circuit) -> None:
    """Where a block with no clock reads its own variable before it assigns it, the value is x.

    A simulator gives what an earlier run of the block left there, and does not run it again.
    """
    for block in circuit.blocks:
        if block.is_clocked or not block.blocking:
            continue
        assigned = circuit.assigned_by(block)
        own = assigned - circuit.nets_of(block.written - block.blocking)
        inside = circuit.inner_cone(_operands(circuit, assigned)) - circuit.names.keys()
        for net in sorted(assigned | inside):
            for position, operand in enumerate(circuit.operands(net), 1):
                if operand in own:
                    cause = "latch" if circuit.is_latch(operand) else "stale"
                    old_value = circuit.unknown(Unknown(cause, block.place, operand))
                    circuit.drivers[net][position] = old_value


def forget_sleeping_blocks(circuit: Circuit) -> None:
    """An ``always @*`` that reads no signal never runs, so what it assigns is x."""
    for block in circuit.blocks:
        if block.is_implicit and not block.is_continuous and block.listed == []:
            for net in circuit.assigned_by(block):
                circuit.drivers[net] = ["buf", circuit.unknown(Unknown("asleep", block.place, net))]


def _operands(circuit: Circuit, nets: set[int]) -> list[int]:
    return [operand for net in nets for operand in circuit.operands(net)]


def _listed_nets(circuit: Circuit, block: Block) -> set[int]:
    selections = block.listed or []
    return {net for signal, bits in selections for net in circuit.wires.get(signal, [])[bits]}


def _named_reads(circuit: Circuit, roots: list[int]) -> set[int]:
    return circuit.inner_cone(roots) & circuit.names.keys()


def _signal_names(circuit: Circuit, nets: set[int]) -> str:
    """The signals as their own module knows them. One that is only partly there goes by its bits."""
    names = []
    for net in sorted(nets):
        signal = circuit.signals[net]
        name = signal if nets.issuperset(circuit.wires[signal]) else circuit.names[net]
        names.append(name.rpartition(".")[2])
    return ", ".join(list(dict.fromkeys(names))[:6])


def check_clock_in_lists(circuit: Circuit) -> None:
    """Refuses ``always @(clk)``, unless the block goes on to test the clock."""
    live = circuit.live()
    for block in circuit.blocks:
        if block.is_implicit or not block.listed:
            continue
        listed = {circuit.source(net) for net in _listed_nets(circuit, block)}
        assigned = circuit.assigned_by(block) & live
        if not assigned or circuit.clock not in listed or circuit.clock in circuit.cone(assigned):
            continue
        if _named_reads(circuit, _operands(circuit, assigned)) - _listed_nets(circuit, block):
            raise circuit.sources.error(
                f"{block.place}: always @(clk) runs at both edges of the clock, so "
                f"{_signal_names(circuit, assigned)} is no flip-flop: write always @(posedge clk)"
            )


def check_sensitivity(circuit: Circuit) -> None:
    """Refuses a block that sleeps through a change that matters."""
    live = circuit.live()
    for block in circuit.blocks:
        if block.listed is None:
            continue
        if assigned := circuit.assigned_by(block) & live:
            _check_list(circuit, block, assigned)


def _check_list(circuit: Circuit, block: Block, assigned: set[int]) -> None:
    place = block.place or circuit.place(min(assigned))
    targets = _signal_names(circuit, assigned)
    if block.operator:
        raise circuit.sources.error(
            f"{place}: the sensitivity list holds an expression, so {targets} changes only when "
            "its result does: part the signals with the word or, or write always @*"
        )
    listed = _listed_nets(circuit, block)
    missing = _named_reads(circuit, _operands(circuit, assigned)) - listed
    missing = {net for net in missing if net in circuit.drivers}
    if not missing or _cannot_matter(circuit, listed, missing):
        return

    names = _signal_names(circuit, missing)
    if block.is_implicit:
        fault = f"{place}: a function reads {names}, which is not among its arguments"
        cure = "pass it as an argument"
    else:
        fault = f"{place}: the sensitivity list lacks {names}"
        cure = "write always @*"
    if _goes_stale(circuit, listed, assigned):
        raise circuit.sources.error(
            f"{fault}, so in a simulator {targets} keeps an old value: {cure}"
        )
    raise circuit.sources.unsupported(
        f"{fault}, and Tribit cannot tell if {targets} keeps an old value in a simulator: {cure}"
    )


def _cannot_matter(circuit: Circuit, listed: set[int], missing: set[int]) -> bool:
    """Whether each missing bit is what a listed one is copied from, which so changes after it."""
    copied = circuit.cone(listed, stop=lambda net: circuit.drivers.get(net, ["x"])[0] != "buf")
    return missing <= copied


def _goes_stale(circuit: Circuit, listed: set[int], assigned: set[int]) -> bool:
    """Whether random inputs show an output that differs if the block wakes only for its list."""
    order = circuit.order(listed)
    is_clocked = any(map(circuit.is_flip_flop, order))
    chance = Random(0)
    drawn = {net: known(chance.getrandbits(LANES)) for net in order}
    unknowns = {net: drawn[net] for net in order if circuit.drivers.get(net, ["x"]) == ["x"]}
    run = Run(circuit, order, drawn)
    before: Levels = {}
    for inputs, counts in stimuli(circuit, CLOCKED_CYCLES if is_clocked else UNCLOCKED_CYCLES):
        levels = fresh = run.settle(inputs | unknowns)
        if before:
            asleep = ALL
            for net in listed:
                asleep &= ~(fresh[net].high ^ before[net].high)
            held = {
                net: Level(before[net].high & asleep, before[net].low & asleep) for net in assigned
            }
            levels = run.settle(inputs | unknowns, held)
        if counts and any(levels[net] != fresh[net] for net in circuit.outputs):
            return True
        run.clock(levels)
        before = levels
    return False


def check_races(circuit: Circuit) -> None:
    """Refuses a variable that one clocked block assigns with ``=`` while another reads it."""
    live = circuit.live()
    clocked = [block for block in circuit.blocks if block.is_clocked]
    if not any(block.blocking for block in clocked):
        return
    doubts = []
    reads = [_reads_at_edge(circuit, block, live) for block in clocked]
    for writer in clocked:
        variables = circuit.nets_of(writer.blocking) & circuit.assigned_by(writer)
        for reader, nets in zip(clocked, reads, strict=True):
            if reader is writer:
                doubts += _read_back(circuit, writer, nets)
                continue
            copied = circuit.cone(
                nets, stop=lambda net: circuit.drivers.get(net, ["x"])[0] != "buf"
            )
            if racing := variables & copied:
                raise circuit.sources.error(_race(circuit, writer, reader, racing))
            if racing := variables & circuit.cone(nets):
                doubts.append(_race(circuit, writer, reader, racing))
    if doubts:
        raise circuit.sources.unsupported(doubts[0])


def _reads_at_edge(circuit: Circuit, block: Block, live: set[int]) -> set[int]:
    """The named nets that a clocked block reads, for the flip-flops that matter."""
    assigned = circuit.assigned_by(block)
    stores = [net for net, variable in circuit.stores.items() if variable in assigned]
    data = [each for net in stores if net in live for each in operands_of(circuit.drivers[net])]
    return _named_reads(circuit, data) - assigned


def _read_back(circuit: Circuit, block: Block, reads: set[int]) -> list[str]:
    """A doubt for each wire that a block reads just after changing what the wire is made from."""
    doubts = []
    for variable, signal in sorted(block.read_after):
        behind = circuit.cone(circuit.nets_of([signal]) & reads)
        if behind & circuit.nets_of([variable]):
            doubts.append(
                f"{block.place}: {signal} is read just after {variable}, which it is made from, is "
                "assigned with =, and simulators differ on whether it has changed yet: use <="
            )
    return doubts


def _race(circuit: Circuit, writer: Block, reader: Block, nets: set[int]) -> str:
    other = "another instance" if reader.place == writer.place else f"the block at {reader.place}"
    return (
        f"{writer.place}: {_signal_names(circuit, nets)} is assigned with = at the clock edge at "
        f"which {other} reads it, so the result depends on which runs first: assign it with <="
    )
