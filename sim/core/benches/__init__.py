"""What an exported bench does, and what a simulator says should come of it.

``at_random`` and ``replay`` drive a user's design, through ``recorder``, on the ``model`` that
Amaranth's simulator runs. ``of_blocks`` drives a block of one clock on our own simulator, which can
jump over the millions of idle cycles in a game.
"""
