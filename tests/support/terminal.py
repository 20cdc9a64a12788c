"""The device as a person at a serial terminal sees it, and a model of what it should say."""

import re
from functools import reduce
from operator import xor

from tribit.engine import IllegalMoveError, Position


def signed(text):
    return f"{text}*{reduce(xor, text.encode('latin-1'), 0):02X}"


def listen(device):
    """Every line until the device falls quiet, with its checksum checked and taken off."""
    data = b""
    while more := device.line.read(40 / device.timing.baud):
        data += more
    *lines, rest = data.decode("ascii").split("\r\n")
    assert rest == ""
    assert lines == [signed(line[:-3]) for line in lines]
    return [line[:-3] for line in lines]


def type_in(device, text):
    device.line.write(text.encode("latin-1"))
    return listen(device)


class Model:
    """The protocol, written from its description with the engine's rules."""

    def __init__(self, game):
        self.position = Position.start(game)

    def answer(self, line):
        if not line.strip(" "):
            return None
        body, star, digits = line.partition("*")
        command = body.replace(" ", "").upper()
        if signed(body)[-2:] != digits.replace(" ", "").upper() and (star or command[:1] == "$"):
            return self.report("H", "!")
        command = command.removeprefix("$")
        if command == "I":
            return f"tribit 1 {self.position.geometry.name}"
        if command == "N":
            self.position = Position.start(self.position.geometry)
        if move := re.fullmatch(r"([XO])([0-9]{1,3})", command):
            return self.report("H", self.move(move[1], int(move[2])))
        return self.report("H", {"N": "+", "?": "="}.get(command, "!"))

    def move(self, seat, cell):
        try:
            after = self.position.play(cell)
        except IllegalMoveError as error:
            verdict = {"range": "R", "over": "E", "occupied": "B"}[error.reason]
            return "T" if verdict == "B" and seat != self.position.to_move else verdict
        if seat != self.position.to_move:
            return "T"
        self.position = after
        return "+"

    def report(self, source, verdict):
        now = self.position
        state = {"unfinished": now.to_move.lower(), "draw": "D"}.get(now.result, now.result)
        return f"{source}{verdict} {now.cells} {state}"
