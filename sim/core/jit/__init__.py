"""The compiled back end.

``counters`` finds the registers that can be stepped many cycles at once, ``partition`` cuts the
logic into pieces that run only when their inputs change, ``codegen`` writes those pieces as LLVM
IR for the fixed loop in ``runtime.ll`` to call, and ``backend`` drives the result.
"""
