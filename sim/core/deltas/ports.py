"""The quick way from a testbench to a compiled design's signals."""

from array import array


class Ports:
    """Empty until the design is compiled. Testbenches keep these very objects, so none is replaced.

    Amaranth's signals cannot be keys of a dictionary, so they go by their ``id``. Only those that
    fit in one word are here.
    """

    def __init__(self) -> None:
        self.values = array("Q")
        self.next_values = array("Q")
        self.readable: dict[int, tuple[int, int]] = {}
        """Each signal's word and sign bit."""
        self.writable: dict[int, tuple[int, int]] = {}
        """The word and mask of each signal that no combinational logic drives."""
        self.poked: set[int] = set()
        """The words that Python has given next values, which the kernel is yet to hear of."""

    def close(self) -> None:
        self.readable.clear()
        self.writable.clear()
        self.poked.clear()
