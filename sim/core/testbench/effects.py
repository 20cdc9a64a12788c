"""A design's ``Print``, ``Assert``, ``Assume`` and ``Cover``, in Amaranth's own words."""

from ....netlist import design as form
from ....netlist.flatten import Firing, Netlist
from ....netlist.from_amaranth import simulator_internals
from ..backend import sign_bit
from ..jit.machine import Machine

pysim = simulator_internals()


class Effects:
    """Carries out the effects whose conditions hold in a machine's present state."""

    def __init__(
        self, netlist: Netlist, machine: Machine, domain_bits: dict[form.Domain, int]
    ) -> None:
        self._machine = machine
        self.conditions = [firing.when for firing in netlist.effects.values()]
        """For each effect, the node that is 1 when it is to happen."""
        self._clocked: list[tuple[form.Effect, Firing, int]] = []  # each with its domain's bit
        self._combinational: list[tuple[form.Effect, Firing]] = []
        for effect, firing in netlist.effects.items():
            if firing.domain is None:
                self._combinational.append((effect, firing))
            else:
                self._clocked.append((effect, firing, domain_bits[firing.domain]))
        self.any_combinational = bool(self._combinational)

    def fire_clocked(self, domains: int) -> None:
        """Call this just before an edge. ``domains`` has a bit for each domain that takes it."""
        for effect, firing, domain in self._clocked:
            if domain & domains and self._machine.get(firing.when):
                self._fire(effect, firing)

    def fire_combinational(self) -> None:
        """Call this after any change of the state."""
        for effect, firing in self._combinational:
            if self._machine.get(firing.when):
                self._fire(effect, firing)

    def _fire(self, effect: form.Effect, firing: Firing) -> None:
        text = self._message(effect, firing)
        if effect.kind == "Print":
            print(text, end="")
        elif effect.kind == "Cover":
            if effect.message is not None:
                file, line = effect.place
                print(f"Coverage hit at {file}:{line}:", text)
        else:
            what = "Assertion" if effect.kind == "Assert" else "Assumption"
            detail = "" if effect.message is None else f": {text}"
            pysim.pin_blame(effect.place, AssertionError(f"{what} violated{detail}"))

    def _message(self, effect: form.Effect, firing: Firing) -> str:
        nodes = iter(firing.values)
        text = ""
        for chunk in effect.message or ():
            if isinstance(chunk, str):
                text += chunk
            else:
                expression, specification = chunk
                text += _format(expression, specification, self._machine.get(next(nodes)))
        return text


def _format(expression: form.Expr, specification: str, bits: int) -> str:
    if specification.endswith("s"):
        return format(pysim.value_to_string(bits), specification.removesuffix("s"))
    sign = sign_bit(expression.width, expression.signed)
    return format((bits ^ sign) - sign, specification)
