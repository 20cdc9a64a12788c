"""Our own circuit on a simulated bench, with any blocks of a user's in it."""
