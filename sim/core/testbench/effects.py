"""A design's ``Print``, ``Assert``, ``Assume`` and ``Cover``, in Amaranth's own words."""

from array import array
from typing import Any

from ....netlist import design as form
from ....netlist.from_amaranth.simulator import raise_at, value_to_string
from ....netlist.process import Firing
from ..backend import sign_bit
from ..deltas.program import Program
from ..deltas.records import ANY_LEVEL, EFFECTS_WORD, Watch
from ..jit.layout import read_value


class Effects:
    """Carries out the effects whose conditions held in the last delta cycle."""

    def __init__(self, program: Program, words: "array[int]", active_triggers: set[Any]) -> None:
        self._offsets = program.layout.offsets
        self._words = words
        self._active_triggers = active_triggers
        self._effects = [
            (self._offsets[firing, 0], effect, firing) for effect, firing in program.effects.items()
        ]
        self.watch = Watch(word=EFFECTS_WORD, level=ANY_LEVEL, is_urgent=1, countdown=1)

    def on_fired(self) -> None:
        """They run with the triggers, so that an assertion's error loses no other watch's news."""
        self.watch.countdown = 1
        self._active_triggers.add(self)

    def run(self) -> None:
        words = self._words
        due = [entry for entry in self._effects if words[entry[0]]]
        for condition_word, _, _ in due:
            words[condition_word] = 0
        for _, effect, firing in due:
            self._fire(effect, self._message(effect, firing))

    def _fire(self, effect: form.Effect, text: str) -> None:
        if effect.kind == "Print":
            print(text, end="")
        elif effect.kind == "Cover":
            file, line = effect.place
            print(f"Coverage hit at {file}:{line}:", text)
        else:
            what = "Assertion" if effect.kind == "Assert" else "Assumption"
            detail = "" if effect.message is None else f": {text}"
            raise_at(effect.place, AssertionError(f"{what} violated{detail}"))

    def _message(self, effect: form.Effect, firing: Firing) -> str:
        text = ""
        place = 0
        for chunk in effect.message or ():
            if isinstance(chunk, str):
                text += chunk
            else:
                expression, specification = chunk
                place += 1
                bits = read_value(self._words, self._offsets[firing, place], expression.width)
                text += _format(expression, specification, bits)
        return text


def _format(expression: form.Expr, specification: str, bits: int) -> str:
    if specification.endswith("s"):
        return format(value_to_string(bits), specification.removesuffix("s"))
    sign = sign_bit(expression.width, expression.signed)
    return format((bits ^ sign) - sign, specification)
