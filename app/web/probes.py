"""The messages that need a circuit: those that move in time, show wires and make faults."""

from ...engine import InputError
from .circuit_bench import CircuitBench
from .messages import Message, number_in, text_in


def probe(bench: CircuitBench, message: Message) -> None:
    cursor = bench.cursor
    match message.get("do"):
        case "step":
            unit = bench.timing.divisor if message.get("unit") == "bit" else 1
            cursor.seek(cursor.cycle + unit * number_in(message, "by", -1, 1))
        case "seek":
            cursor.seek(number_in(message, "cycle", -(2**53), 2**53))
        case "run":
            cursor.run(bool(message.get("playing")), number_in(message, "speed", 1e-7, 1))
        case "select":
            bench.select(text_in(message, "path"))
        case "show":
            bench.show(text_in(message, "path"), bool(message.get("on")))
        case "hold":
            level = None
            if message.get("level") is not None:
                level = int(number_in(message, "level", 0, 1))
            bench.hold(text_in(message, "path"), int(number_in(message, "bit", 0, 10_000)), level)
        case "spoil":
            bench.spoil(
                skew=number_in(message, "skew", -0.15, 0.15),
                errors=number_in(message, "errors", 0, 0.2),
                glitches=number_in(message, "glitches", 0, 1),
                bounce=number_in(message, "bounce", 0, 20),
            )
        case _:
            raise InputError("the bench does not know that message")
