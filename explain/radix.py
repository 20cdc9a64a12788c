"""A bus's bits as a number, keeping what is known of a value that is partly ``x`` or ``z``.

=============  ============  ============  ===============
Bits           ``bin``       ``hex``       ``dec``
=============  ============  ============  ===============
``10100011``   ``10100011``  ``A3``        ``163``
``1010xxxx``   ``1010xxxx``  ``Ax``        ``'b1010xxxx``
``10x1``       ``10x1``      ``'b10x1``    ``'b10x1``
``zzzz``       ``z``         ``z``         ``z``
=============  ============  ============  ===============
"""

MAX_DECIMAL_BITS = 1000
"""A wider bus is shown in hexadecimal, even if decimal was asked for."""
MAX_BINARY_BITS = 16
"""A wider bus falls back to hexadecimal, with Verilog's ``X`` or ``Z`` for a partly known digit."""


def bus_text(bits: str, radix: str, is_signed: bool = False) -> str:
    """A value that is not in the radix that was asked for says so, as a Verilog literal does."""
    if set(bits) in ({"x"}, {"z"}):
        return bits[0]
    if radix == "bin" or len(bits) <= 1:
        return bits
    if not bits.strip("01"):
        return _number(bits, radix, is_signed)

    digits = "".join(_hex_digit(bits[max(0, end - 4) : end]) for end in _digit_ends(len(bits)))
    if radix == "hex" and "X" not in digits and "Z" not in digits:
        return digits
    if len(bits) <= MAX_BINARY_BITS:
        return f"'b{bits}"
    return digits if radix == "hex" else f"'h{digits}"


def _number(bits: str, radix: str, is_signed: bool) -> str:
    number = int(bits, 2)
    if radix == "hex":
        return f"{number:X}"
    if len(bits) > MAX_DECIMAL_BITS:
        return f"'h{number:X}"
    if is_signed and bits[0] == "1":
        number -= 1 << len(bits)
    return str(number)


def _digit_ends(width: int) -> range:
    """Digits are counted from the right, so the first may have fewer than four bits."""
    return range(width % 4 or 4, width + 1, 4)


def _hex_digit(bits: str) -> str:
    if not bits.strip("01"):
        return f"{int(bits, 2):X}"
    if len(set(bits)) == 1:
        return bits[0]
    return "X" if "x" in bits else "Z"
