"""Tables, equations and figures, all worked out from a design's netlist or a waveform."""

__all__: list[str] = []
