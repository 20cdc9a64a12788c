import pytest
from amaranth import Module, Signal
from amaranth.hdl import Elaboratable
from amaranth.lib.wiring import Component, Out

from tribit.hdl import Tribit
from tribit.netlist import design as form
from tribit.netlist.flatten import flatten
from tribit.netlist.from_amaranth import read


@pytest.fixture(scope="module")
def device():
    return read(Tribit("3x3", "lab"))


def block_at(design, path):
    return next(block for block in design.top.walk() if ".".join(block.path) == path)


def test_every_instance_keeps_its_class_docstring_and_declared_ports(device):
    triggers = [block for block in device.top.walk() if block.cls.__name__ == "RSTrigger"]
    assert len(triggers) == 18
    assert all(block.ports == {"s": "in", "r": "in", "q": "out"} for block in triggers)
    assert "Reset wins" in triggers[0].doc


def test_if_and_switch_and_state_names_are_kept(device):
    console = block_at(device, "console_x")
    (fsm,) = console.statements[device.the_domain()]
    assert isinstance(fsm, form.Switch)
    assert fsm.test.states == {0: "READY", 1: "HELD"}
    _, first_state = fsm.cases[0]
    (ready,) = first_state
    assert isinstance(ready, form.If)
    assert [condition.operator for condition, _ in ready.branches] == ["!=", "r|"]


def test_a_structured_wire_knows_its_fields(device):
    fields = device.top.paths()["host_link.command_payload"].fields
    assert [(name, f.offset, f.width) for name, f in fields.items()] == [
        ("action", 0, 4),
        ("cell", 4, 4),
    ]
    assert fields["action"].states[3] == "NEW_GAME"


def test_flattening_keeps_joined_wires_distinct(device):
    netlist = flatten(device.top, device.the_domain())
    paths = device.top.paths()
    outer = netlist.wires[paths["keys_x"]]
    inner = netlist.wires[paths["console_x.keys"]]
    assert inner is not outer
    assert inner.args == (outer,)


def test_wires_of_a_plain_elaboratable_are_found_under_it():
    class Inverter(Elaboratable):
        def __init__(self):
            self.a = Signal(name="a")
            self.y = Signal(name="y")

        def elaborate(self, platform):
            m = Module()
            m.d.comb += self.y.eq(~self.a)
            return m

    m = Module()
    first = Inverter()
    second = Inverter()
    m.submodules.first = first
    m.submodules += second
    m.d.comb += second.a.eq(first.y)
    for _ in range(2):
        m.d.comb += Signal(name="twin").eq(second.y)
    paths = {"twin", "twin_2", "first.a", "first.y", "unnamed_1.a", "unnamed_1.y"}
    assert set(read(m).top.paths()) == paths


def test_a_decoder_that_raises_and_a_stale_signature_do_not_stop_the_reader():
    class Odd(Component):
        gone: Out(1)

        def elaborate(self, platform):
            del self.gone
            m = Module()
            lamp_state = Signal(2, decoder=lambda value: str(2 // (2 - value)))
            m.d.sync += lamp_state.eq(lamp_state ^ 1)
            return m

    assert read(Odd()).top.wires["lamp_state"].states == {0: "1", 1: "2"}
