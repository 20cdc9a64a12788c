"""The compiled back end.

``counters`` finds the registers that can be stepped many cycles at once, ``partition`` cuts the
logic into pieces that run only when their inputs change, and ``codegen`` writes those pieces as
LLVM IR for the fixed loop in ``pieces.ll`` to call. For a busy design, ``flat`` writes all the
logic as one, with ``branches``, for ``flat.ll``. A ``race`` keeps a run on the faster loop.

``compiler`` makes machine code of a ``program``, or finds it in the ``code_cache``. A ``build``
holds a design's programs, and a ``machine`` drives one: for a ``Simulation``, or for a testbench's
long wait. ``probe`` reads the wires that the running program does not store.

``lanes`` and ``lane_codegen`` stand apart: they run many copies of a design's gates at once.
"""
