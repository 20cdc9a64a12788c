from tribit.sim import SimulatedDevice, Waveform, play_game

device = SimulatedDevice("3x3", "board")
with Waveform(device, "game.vcd"):
    game = play_game(device, x="human", o="human", moves=[1, 4, 2, 5, 3])
assert game.position.result == "X"
assert device.simulation.get("cells_x") == 0b000_000_111
