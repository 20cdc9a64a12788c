"""Running any Amaranth design. Nothing here knows the device, its keys or tic-tac-toe."""
