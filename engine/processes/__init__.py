"""Other processes, which can neither keep this one waiting nor outlive it."""
