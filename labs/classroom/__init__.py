"""Marking a whole class: submissions, the roster, near-copies, and Gradescope."""
