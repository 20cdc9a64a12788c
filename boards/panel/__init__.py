"""The logic between a board's pins and the device's: scanning, blinking and sharing of keys.

All of it is active high. Polarity and pull resistors are added at the pads.
"""
