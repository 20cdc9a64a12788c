"""The text of a value change dump, which is words with any white space between them."""

from collections.abc import Iterator
from pathlib import Path

from .common import CaptureError, lines_of, quoted

MAX_WORDS_KEPT = 1000
"""Of one section, so that a comment without an end cannot fill the memory."""


class Words:
    """A file's words, each given once, and the place that they have reached."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._line_number = 0
        self._line = ""
        self._words = self._read()

    def __iter__(self) -> Iterator[str]:
        return self._words

    def _read(self) -> Iterator[str]:
        for line in lines_of(self.file):
            self._line_number += 1
            self._line = line
            yield from line.split()

    @property
    def place(self) -> str:
        return f"{self.file}:{self._line_number}"

    @property
    def line_has_end(self) -> bool:
        """Only a file's last line can lack one."""
        return self._line.endswith("\n")

    def section(self, keyword: str) -> list[str]:
        """The words from here to ``$end``."""
        holds_names = keyword in ("$var", "$scope")
        words: list[str] = []
        for word in self._words:
            if word == "$end":
                return words
            if word.endswith("$end") and not holds_names:  # as in `$timescale 1ns$end`
                return [*words, word.removesuffix("$end")]
            if len(words) < MAX_WORDS_KEPT:
                words.append(word)
        raise self.error(f"{quoted(keyword)} has no $end: the file is truncated, or not a VCD")

    def error(self, cause: str) -> CaptureError:
        return CaptureError(f"{self.place}: {cause}")
