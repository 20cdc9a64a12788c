"""FPGA boards. The circuit in ``hdl`` knows none of them."""

__all__: list[str] = []
