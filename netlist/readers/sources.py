"""A user's HDL files, copied to where a tool can read them. They stay bytes throughout."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import DesignError

LANGUAGES = {".v": "verilog", ".sv": "verilog", ".vhd": "vhdl", ".vhdl": "vhdl"}
MAX_BYTES, MAX_FILES = 1_000_000, 50


class Sources:
    """``code`` has each copy's text with its comments and strings blanked out."""

    def __init__(self, files: Sequence[Path], folder: Path, comments: bytes) -> None:
        if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise DesignError(f"a design may have up to {MAX_FILES} files and {MAX_BYTES} bytes")
        self.folder, self.title = folder, ", ".join(map(str, files))
        self._originals = {f"source{n}{file.suffix.lower()}": file for n, file in enumerate(files)}
        self.code: dict[str, bytes] = {}
        for name, file in self._originals.items():
            data = file.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
            if b"\0" in data:
                raise DesignError(f"{file} is not plain text: save it as UTF-8, not UTF-16")
            # GHDL takes no byte from 0x80 to 0x9F, even in a comment.
            data = re.sub(comments, lambda found: re.sub(rb"[^\0-~]", b"?", found[0]), data)
            (folder / name).write_bytes(data + b"\n")
            self.code[name] = re.sub(
                comments, lambda found: re.sub(rb"[^\n]", b" ", found[0]), data
            )

    def refuse(self, pattern: bytes, why: str) -> None:
        for name, code in self.code.items():
            if found := re.search(pattern, code, re.I):
                line = code.count(b"\n", 0, found.start()) + 1
                raise self.error(f"{name}:{line}: {found[0].decode('ascii')} {why}")

    def find(self, pattern: bytes) -> list[str]:
        return [
            each.decode("ascii")
            for code in self.code.values()
            for each in re.findall(pattern, code, re.I)
        ]

    def top(self, defined: list[str], names: Sequence[str], kind: str) -> str:
        spelled = {name.lower(): name for name in defined}
        for name in names:
            if name in spelled:
                return spelled[name]
        raise DesignError(
            f"{self.title} has no {kind} {names[0]}; it has {', '.join(defined) or 'none'}"
        )

    def error(self, message: str) -> DesignError:
        """With the user's names for the files."""
        text = re.sub(r"source\d+\.\w+", lambda f: str(self._originals.get(f[0], f[0])), message)
        return DesignError(text if text != message else f"{self.title}: {text}")
