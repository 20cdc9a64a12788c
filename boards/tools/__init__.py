"""Building a board's bitstream, loading it, and finding the board afterwards."""
