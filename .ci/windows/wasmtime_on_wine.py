"""Has Wasmtime read its compiled modules, where it would map them into memory.

Wine 10 cannot make that kind of mapping, so YoWASP would compile Yosys anew for every run.
"""

from pathlib import Path

from wasmtime import Engine, Module


def _read(engine: Engine, path: str) -> Module:
    return Module.deserialize(engine, Path(path).read_bytes())


Module.deserialize_file = staticmethod(_read)
