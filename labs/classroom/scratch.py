"""The temporary folder that a class's submissions are copied to."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

REMOVERS = 16
"""Some disks make each removal wait for milliseconds, which would be most of a regrade's time."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder whose subfolders are removed side by side."""
    with TemporaryDirectory(prefix="tribit-", ignore_cleanup_errors=True) as name:
        yield Path(name)
        with ThreadPoolExecutor(REMOVERS) as pool:
            for folder in list(Path(name).iterdir()):
                pool.submit(shutil.rmtree, folder, ignore_errors=True)
