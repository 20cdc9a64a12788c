"""The errors that reach a user as one line, with no traceback."""


class DesignError(ValueError):
    """A design that is wrong in itself, or a path that names none of its wires."""


class UnsupportedError(DesignError):
    """A sound design that uses something this tool does not do. The message names it."""


class MissingToolError(Exception):
    """A program or an extra that is not installed. The message says how to get it."""
