"""The ways in: ``commands``, what they draw in the ``terminal``, and the bench on the ``web``."""

__all__: list[str] = []
