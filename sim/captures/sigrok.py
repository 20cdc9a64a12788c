"""sigrok's session files: a zip of INI metadata and raw samples."""

import configparser
import re
import zipfile
import zlib
from pathlib import Path

import numpy as np

from .common import MAX_BYTES, MAX_LINE, CaptureError, Levels, hertz, pick

SAMPLES_AT_ONCE = 1 << 18


def levels(file: Path, channel: str | None) -> Levels:
    try:
        with zipfile.ZipFile(file) as archive:
            yield from _levels(file, archive, channel)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise CaptureError(f"{file} is truncated, damaged or not sigrok's: {error}") from error


def _levels(file: Path, archive: zipfile.ZipFile, channel: str | None) -> Levels:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise CaptureError(f"{file} unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
    try:
        with archive.open("metadata") as stream:
            text = stream.read(MAX_LINE).decode("utf-8", "replace")
        metadata = configparser.ConfigParser(interpolation=None, strict=False)
        metadata.read_string("\n".join(line.strip() for line in text.splitlines()))
        device = metadata["device 1"]
        stem, size, rate = (
            device["capturefile"],
            int(device["unitsize"]),
            hertz(device["samplerate"]),
        )
    except (KeyError, ValueError, configparser.Error) as error:
        raise CaptureError(f"{file} has no usable logic metadata: {error}") from error
    if not rate or not 1 <= size <= 64:
        raise CaptureError(f"{file} has an impossible samplerate or unitsize")
    probes = {
        int(key[5:]) - 1: name for key, name in device.items() if re.fullmatch(r"probe\d+", key)
    }
    probes = {bit: name for bit, name in probes.items() if 0 <= bit < 8 * size}
    octet, bit = divmod(list(probes)[pick(file, list(probes.values()), channel)], 8)

    numbered = (re.fullmatch(re.escape(stem) + r"(?:-(\d+))?", name) for name in archive.namelist())
    parts = {int(match[1] or 1): match[0] for match in numbered if match}
    if not parts or max(parts) != len(parts):
        raise CaptureError(f"{file} is truncated: some of its samples are missing")
    count, level = 0, -1
    for _, name in sorted(parts.items()):
        with archive.open(name) as stream:
            while data := stream.read(size * SAMPLES_AT_ONCE):
                if len(data) % size:
                    raise CaptureError(f"{file} is truncated: {name} ends in mid-sample")
                samples = (np.frombuffer(data, np.uint8)[octet::size] >> bit & 1).astype(np.int8)
                for at in np.flatnonzero(np.diff(samples, prepend=level)).tolist():
                    yield (count + at) / rate, int(samples[at])
                count, level = count + len(samples), int(samples[-1])
    if count:
        yield count / rate, level
