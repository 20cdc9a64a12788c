from tribit.engine import Client
from tribit.sim import Noise, SimulatedDevice

device = SimulatedDevice(timing="lab", noise=Noise(bit_errors=0.0005))
client = Client(device.line)
client.move(5)
assert client.move(5).reason == "occupied"
assert client.position.cells == "....X...."
