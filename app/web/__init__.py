"""The bench in a browser. The page draws what it is sent, and knows no rules.

``server`` carries messages. Each ``tab`` obeys its page, and holds a bench: a ``circuit_bench``
around the simulated device, or a ``referee_bench`` around the engine or a real board.
"""
