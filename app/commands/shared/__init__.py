"""What several commands have in common: options, and the things that options describe."""
