"""What is attached to a design's pins, timed in nanoseconds: keys and serial lines."""
