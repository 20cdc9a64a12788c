"""Finds the files that an answer needs: those it includes or imports, or whose units it uses."""

import os
from collections import defaultdict
from pathlib import PurePosixPath

from ...engine.errors import InputError
from ...netlist.readers.sources import MAX_FILES
from .source import Source, best_named, the_one, unclear


class Needs:
    """Looks among ``sources``. Its methods raise InputError where two different files would do."""

    def __init__(self, sources: list[Source]) -> None:
        self._by_name = defaultdict[str, list[Source]](list)
        self._by_unit = defaultdict[str, list[Source]](list)
        self._by_text = defaultdict[str, list[Source]](list)
        for source in sources:
            self._by_name[source.file.name.lower()].append(source)
            self._by_text[source.text].append(source)
            if source.language != "python":
                for unit in source.outline.units:
                    self._by_unit[unit].append(source)

    def completed(self, mains: list[Source]) -> list[Source]:
        """The main files, and then all that they need. It stops once there are too many."""
        answer = list(mains)
        while len(answer) <= MAX_FILES:
            # A file that is asked for by name settles which file a unit comes from.
            needed = self._next_by_path(answer) or self._next_by_unit(answer)
            if needed is None:
                break
            answer.append(needed)
        for source in answer:
            for unit in sorted(source.outline.uses):
                self._refuse_two_definitions(unit, answer)
        return answer

    def named_in(self, user: Source) -> list[Source]:
        """The files that one includes or imports."""
        found = [self._at(path, user) for path in dict.fromkeys(user.outline.paths)]
        return [source for source in found if source]

    def _next_by_path(self, answer: list[Source]) -> Source | None:
        for user in answer:
            for source in self.named_in(user):
                if source not in answer:
                    return source
        return None

    def _at(self, path: str, user: Source) -> Source | None:
        """The file at that path from the user or a copy of it, or else one of that name."""
        namesakes = self._by_name.get(PurePosixPath(path).name.lower())
        if not namesakes:
            return None
        places = {os.path.normpath(copy.file.parent / path) for copy in self._by_text[user.text]}
        found = [source for source in namesakes if os.path.normpath(source.file) in places]
        if not found and user.language == "python":
            found = [source for source in namesakes if source.file.match(path)]
        elif not found:
            found = namesakes
        return the_one(best_named(found), path) if found else None

    def _next_by_unit(self, answer: list[Source]) -> Source | None:
        for user in answer:
            for unit in sorted(user.outline.uses):
                definers = self._by_unit.get(unit)
                if definers and not any(source in answer for source in definers):
                    return _definer(unit, definers, user)
        return None

    def _refuse_two_definitions(self, unit: str, answer: list[Source]) -> None:
        definers = [source for source in self._by_unit.get(unit, []) if source in answer]
        is_macro = unit.startswith("`")
        if len({source.text for source in definers}) > 1 and not is_macro:
            raise unclear(definers, unit)


def _definer(unit: str, definers: list[Source], user: Source) -> Source:
    readable = [source for source in definers if source.language == user.language]
    if not readable:
        raise InputError(f"{user} uses {unit}, which {definers[0]} has in another language")
    return the_one(best_named(readable, unit=unit), unit)
