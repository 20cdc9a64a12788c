"""Evidence that the circuit is right, which holds users' blocks to the same standard as ours."""
