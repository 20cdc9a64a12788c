"""A busy design: four small processors, each running a program of its own for ever.

A processor has eight 16-bit registers and 256 words of data memory, and carries out one instruction
on every clock, so its decoder, register file and ALU never rest. By convention ``r0`` stays 0.

==============================  ===========================================================
``add sub and xor  d a b``      ``d = a + b``, and so on
``addi d a N``, ``xori d a N``  the same with a number
``shr d a``                     ``d = a >> 1``
``load d a N``                  ``d = memory[a + N]``
``store b a N``                 ``memory[a + N] = b``
``beq bne blt  a b LABEL``      jump if ``a == b``, ``a != b``, or ``a < b`` without sign
``out a``                       put ``a`` on the port ``result``
==============================  ===========================================================
"""

from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import data, enum, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out

WORD = 16
REGISTERS = 8
DATA_WORDS = 256
PROGRAM_WORDS = 32

PRIMES = """
# Sieves the numbers below 256, and puts out each prime.
        addi r7 r0 256
start:  addi r1 r0 2
clear:  store r0 r1 0
        addi r1 r1 1
        blt r1 r7 clear
        addi r1 r0 2
test:   load r2 r1 0
        bne r2 r0 next
        out r1
        add r3 r1 r0
strike: store r1 r3 0
        add r3 r3 r1
        blt r3 r7 strike
next:   addi r1 r1 1
        blt r1 r7 test
        beq r0 r0 start
"""

SORT = """
# Draws 16 numbers from x = 5x + 13849, sorts them by insertion, and puts them out in order.
        addi r7 r0 16
start:  addi r1 r0 0
draw:   add r2 r6 r6
        add r2 r2 r2
        add r6 r6 r2
        addi r6 r6 13849
        add r3 r1 r0
shift:  beq r3 r0 insert
        load r4 r3 -1
        blt r4 r6 insert
        store r4 r3 0
        addi r3 r3 -1
        beq r0 r0 shift
insert: store r6 r3 0
        addi r1 r1 1
        blt r1 r7 draw
        addi r1 r0 0
show:   load r2 r1 0
        out r2
        addi r1 r1 1
        blt r1 r7 show
        beq r0 r0 start
"""

COLLATZ = """
# For each number from 2 to 255, puts out how many steps of n / 2 or 3n + 1 take it to 1.
        addi r7 r0 256
        addi r6 r0 1
start:  addi r1 r0 2
number: add r2 r1 r0
        addi r3 r0 0
step:   addi r3 r3 1
        and r4 r2 r6
        beq r4 r0 even
        add r4 r2 r2
        add r2 r2 r4
        addi r2 r2 1
        beq r0 r0 step
even:   shr r2 r2
        bne r2 r6 step
        out r3
        addi r1 r1 1
        blt r1 r7 number
        beq r0 r0 start
"""

CRC = """
# Puts out the CRC-16/ARC of the bytes 1, 2, 3 and so on, after each byte.
        addi r7 r0 255
        addi r6 r0 1
byte:   addi r1 r1 1
        and r1 r1 r7
        xor r2 r2 r1
        addi r3 r0 8
bit:    and r4 r2 r6
        shr r2 r2
        beq r4 r0 next
        xori r2 r2 0xA001
next:   sub r3 r3 r6
        bne r3 r0 bit
        out r2
        beq r0 r0 byte
"""

PROGRAMS = {"primes": PRIMES, "sort": SORT, "collatz": COLLATZ, "crc": CRC}


class Opcode(enum.Enum, shape=4):
    ADD = 0
    SUB = 1
    AND = 2
    XOR = 3
    ADDI = 4
    XORI = 5
    SHR = 6
    LOAD = 7
    STORE = 8
    BEQ = 9
    BNE = 10
    BLT = 11
    OUT = 12


INSTRUCTION = data.StructLayout(
    {
        "opcode": Opcode,
        "d": range(REGISTERS),
        "a": range(REGISTERS),
        "b": range(REGISTERS),
        "number": WORD,
    }
)

OPERANDS = {
    Opcode.ADD: ("d", "a", "b"),
    Opcode.SUB: ("d", "a", "b"),
    Opcode.AND: ("d", "a", "b"),
    Opcode.XOR: ("d", "a", "b"),
    Opcode.ADDI: ("d", "a", "number"),
    Opcode.XORI: ("d", "a", "number"),
    Opcode.SHR: ("d", "a"),
    Opcode.LOAD: ("d", "a", "number"),
    Opcode.STORE: ("b", "a", "number"),
    Opcode.BEQ: ("a", "b", "number"),
    Opcode.BNE: ("a", "b", "number"),
    Opcode.BLT: ("a", "b", "number"),
    Opcode.OUT: ("a",),
}
"""The fields of an instruction that its operands fill, in the order that they are written."""


def assemble(source: str) -> list[dict[str, Any]]:
    """A program's instructions, each as the values of its fields."""
    labels: dict[str, int] = {}
    statements: list[list[str]] = []
    for line in source.splitlines():
        if not line or line.startswith("#"):
            continue
        label, _, statement = line.rpartition(":")
        if label:
            labels[label] = len(statements)
        statements.append(statement.split())

    instructions = []
    for mnemonic, *operands in statements:
        opcode = Opcode[mnemonic.upper()]
        values = [_operand_value(operand, labels) for operand in operands]
        instructions.append({"opcode": opcode, **dict(zip(OPERANDS[opcode], values, strict=True))})
    return instructions


def _operand_value(operand: str, labels: dict[str, int]) -> int:
    if operand in labels:
        return labels[operand]
    return int(operand.removeprefix("r"), base=0) % (1 << WORD)


class Processor(wiring.Component):
    """Runs one program from power-up.

    ``checksum`` takes in the program counter and the value computed on every clock. It is
    multiplied by an odd number each time, so that one wrong value changes it for good.
    """

    result: Out(WORD)
    checksum: Out(32)

    def __init__(self, source: str) -> None:
        self._program = assemble(source)
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.program = program = Memory(
            shape=INSTRUCTION, depth=PROGRAM_WORDS, init=self._program
        )
        m.submodules.registers = registers = Memory(shape=WORD, depth=REGISTERS, init=[])
        m.submodules.memory = memory = Memory(shape=WORD, depth=DATA_WORDS, init=[])

        pc = Signal(range(PROGRAM_WORDS))
        instruction = Signal(INSTRUCTION)
        a = Signal(WORD)
        b = Signal(WORD)
        address = Signal(range(DATA_WORDS))
        loaded = Signal(WORD)
        m.d.comb += [
            instruction.eq(_read(m, program, pc)),
            a.eq(_read(m, registers, instruction.a)),
            b.eq(_read(m, registers, instruction.b)),
            address.eq(a + instruction.number),
            loaded.eq(_read(m, memory, address)),
        ]

        value, has_value = _compute(m, instruction, a, b, loaded)
        _write(m, registers, instruction.d, value, enable=has_value)
        _write(m, memory, address, b, enable=instruction.opcode == Opcode.STORE)
        with m.If(instruction.opcode == Opcode.OUT):
            m.d.sync += self.result.eq(a)

        with m.If(_is_branch_taken(instruction.opcode, a, b)):
            m.d.sync += pc.eq(instruction.number)
        with m.Else():
            m.d.sync += pc.eq(pc + 1)
        m.d.sync += self.checksum.eq(self.checksum * 33 + value + pc)
        return m


def _read(m: Module, memory: Memory, address: Value) -> Any:
    port = memory.read_port(domain="comb")
    m.d.comb += port.addr.eq(address)
    return port.data


def _write(m: Module, memory: Memory, address: Value, value: Value, enable: Value) -> None:
    port = memory.write_port()
    m.d.comb += [port.addr.eq(address), port.data.eq(value), port.en.eq(enable)]


def _compute(m: Module, instruction: Any, a: Value, b: Value, loaded: Value) -> tuple[Value, Value]:
    """The ALU: the value for the register ``d``, and whether this instruction has one."""
    results = {
        Opcode.ADD: a + b,
        Opcode.SUB: a - b,
        Opcode.AND: a & b,
        Opcode.XOR: a ^ b,
        Opcode.ADDI: a + instruction.number,
        Opcode.XORI: a ^ instruction.number,
        Opcode.SHR: a >> 1,
        Opcode.LOAD: loaded,
    }
    value = Signal(WORD)
    has_value = Signal()
    with m.Switch(instruction.opcode):
        for opcode, result in results.items():
            with m.Case(opcode):
                m.d.comb += [value.eq(result), has_value.eq(1)]
    return value, has_value


def _is_branch_taken(opcode: Any, a: Value, b: Value) -> Value:
    return (
        ((opcode == Opcode.BEQ) & (a == b))
        | ((opcode == Opcode.BNE) & (a != b))
        | ((opcode == Opcode.BLT) & (a < b))
    )


class Processors(wiring.Component):
    """A processor for each program, with its ports under that program's name: ``crc_result``."""

    def __init__(self) -> None:
        ports = {}
        for name in PROGRAMS:
            ports[f"{name}_result"] = Out(WORD)
            ports[f"{name}_checksum"] = Out(32)
        super().__init__(ports)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        for name, source in PROGRAMS.items():
            m.submodules[name] = processor = Processor(source)
            m.d.comb += getattr(self, f"{name}_result").eq(processor.result)
            m.d.comb += getattr(self, f"{name}_checksum").eq(processor.checksum)
        return m
