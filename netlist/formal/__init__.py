"""A design as one-bit gates, and proofs about them with a SAT solver."""
