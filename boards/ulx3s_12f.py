from amaranth_boards.ulx3s import ULX3S_12F_Platform

from .board import FT231X, Board

# GP and GN 11 to 13 are shared with the ESP32, and 14 to 17 with the ADC.
SPARE = [*range(11), *range(18, 28)]
POSITIVE_PINS = {f"GP{n}": f"gpio_0:{n}+" for n in SPARE}
NEGATIVE_PINS = {f"GN{n}": f"gpio_0:{n}-" for n in SPARE}

BOARD = Board(
    title="Radiona ULX3S, 12F",
    platform=ULX3S_12F_Platform,
    loader="ulx3s",
    usb_id=FT231X,
    leds={f"D{n}": n for n in range(6)},
    buttons={"F1": 0, "F2": 1},
    header=POSITIVE_PINS | NEGATIVE_PINS,
    held_high=["L2"],  # the ESP32's GPIO0: while it is low, the ESP32 may restart the board
    notes=["Use the USB socket US1."],
)
