"""The compiled back end.

``counters`` finds the registers that can be stepped many cycles at once, ``partition`` cuts the
logic into pieces that run only when their inputs change, and ``codegen`` writes those pieces as
LLVM IR for the fixed loop in ``runtime.ll`` to call. ``program`` compiles the result. ``backend``
drives it for a ``Simulation``, and ``machine`` for Amaranth's testbenches.

``lanes`` and ``lane_codegen`` stand apart: they run many copies of a design's gates at once.
"""
