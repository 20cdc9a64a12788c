from tribit.hdl import make_block
from tribit.sim import Noise, SerialSender, Simulation, Trace

simulation = Simulation(make_block("serial_rx"), clock_hz=12_000_000)
sender = SerialSender(simulation, "rx", 115_200, Noise(skew=0.02, glitches=0.1))
with Trace(simulation, "receiver.vcd", simulation.paths()):
    sender.send(b"A")
    simulation.run(200_000, until="valid")
assert simulation.get("data") == ord("A")
assert simulation.state("fsm_state") == "IDLE"
