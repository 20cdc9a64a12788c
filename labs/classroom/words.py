"""Names and headings as they are compared: without case, accents, punctuation or leading zeros."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]


@lru_cache(maxsize=50_000)  # a regrade meets each student in several tables
def words_of(text: str) -> Words:
    """The words of a text: "Éva_007" gives eva and 7."""
    plain = unicodedata.normalize("NFKD", text)
    if not plain.isascii():
        plain = "".join(character for character in plain if not unicodedata.combining(character))
    return tuple(word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", plain.casefold()))


def key_of(text: str) -> str:
    """The words run together, so that "Student ID" and "student_id" are the same."""
    return "".join(words_of(text))


def stretches(words: Words) -> dict[range, Words]:
    """Every unbroken stretch of the words, by the places that it covers."""
    return {
        range(start, stop): words[start:stop]
        for start in range(len(words))
        for stop in range(start + 1, len(words) + 1)
    }
