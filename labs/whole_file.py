"""Writes a file whole or not at all, even on a full disk."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def write_whole(file: Path, write: Callable[[Path], object]) -> None:
    """Has ``write`` fill a hidden draft, which then takes the file's place.

    An OSError names the file, and not the draft.
    """
    draft = file.with_name(f".{file.name}.{os.getpid()}.part")
    try:
        write(draft)
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
