"""The lab course: sheets, starters, checks and the grader."""

__all__: list[str] = []
