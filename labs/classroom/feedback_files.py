"""A folder of feedback for each student, which is drawn again only when its verdict changes."""

import os
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from ..feedback import feedback
from ..verdict import Verdict
from .output import OutputFolder
from .submissions import safe_name
from .verdict_store import digest


class FeedbackFiles:
    """``marker`` is a hash that changes when feedback might be worded or drawn differently."""

    def __init__(self, output: OutputFolder, marker: str) -> None:
        self._output = output
        self._marker = marker
        self._uses = Counter[str]()  # of each name, in lower case as some systems compare them

    def write(self, label: str, heading: str, verdict: Verdict) -> None:
        folder = self._folder_for(label)
        source = digest(self._marker, heading, verdict)
        last_source, *last_files = self._output.record.feedback.get(folder, [""])
        if source == last_source and all((self._output.path / f).exists() for f in last_files):
            self._output.leave(f"{folder}/feedback.txt")
            return

        files = {f"{folder}/{name}": content for name, content in _drawn(heading, verdict).items()}
        for name, content in files.items():
            self._output.put(name, content)
        for name in last_files:
            if name not in files:
                self._output.remove(name)
        self._output.record.feedback[folder] = [source, *files]

    def _folder_for(self, label: str) -> str:
        name = safe_name(label)
        self._uses[name.lower()] += 1
        if self._uses[name.lower()] > 1:
            name += f" ({self._uses[name.lower()]})"
        return f"feedback/{name}"


def _drawn(heading: str, verdict: Verdict) -> dict[str, bytes]:
    """The text and the waveforms, by their files' names."""
    with TemporaryDirectory(prefix="tribit-") as name:
        folder = Path(name)
        text = "\n".join([heading, "", *feedback(verdict, folder), ""])
        # The waveforms lie beside the text, wherever the student gets to keep them.
        text = text.replace(f"{folder}{os.sep}", "")
        (folder / "feedback.txt").write_text(text, "utf-8", "replace")
        return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}
