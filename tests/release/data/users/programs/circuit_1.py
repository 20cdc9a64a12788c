from tribit.hdl import make_block
from tribit.sim import Simulation

win_logic = Simulation(make_block("win_logic"))
wins = 0
for cells in range(512):
    win_logic.set("cells_x", cells)
    wins += win_logic.get("x_wins")
assert wins == 282
