"""sigrok's session files: a zip of INI metadata and raw samples.

The metadata says, for example::

    [device 1]
    capturefile=logic-1
    samplerate=96 kHz
    unitsize=2
    probe10=RX

Each sample is then two bytes, RX is its bit 9, and the samples are in the member ``logic-1``, or in
the chunks ``logic-1-1``, ``logic-1-2`` and so on.
"""

import configparser
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .common import GIGABYTE, MAX_BYTES, MAX_LINE, CaptureError, Levels, hertz, pick_channel

SAMPLES_AT_ONCE = 1 << 18
MAX_SAMPLE_BYTES = 64


@dataclass(frozen=True)
class _Metadata:
    capture_name: str
    sample_bytes: int
    samplerate: float
    channels: dict[int, str]
    """The name of each bit of a sample that has one."""


def levels(file: Path, channel: str | None) -> Levels:
    """The levels of one channel. The samples are unpacked a block at a time."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield from _levels(file, archive, channel)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise CaptureError(f"{file} is truncated, damaged or not sigrok's: {error}") from error


def _levels(file: Path, archive: zipfile.ZipFile, channel: str | None) -> Levels:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise CaptureError(f"{file} unpacks to more than the limit of {MAX_BYTES // GIGABYTE} GB")
    metadata = _read_metadata(file, archive)
    index = pick_channel(file, list(metadata.channels.values()), channel)
    byte, bit = divmod(list(metadata.channels)[index], 8)

    count = 0
    level = -1  # neither 0 nor 1, so that the first sample is a change
    for block in _blocks(file, archive, metadata):
        octets = np.frombuffer(block, np.uint8)[byte :: metadata.sample_bytes]
        samples = ((octets >> bit) & 1).astype(np.int8)
        for edge in np.flatnonzero(np.diff(samples, prepend=level)).tolist():
            yield (count + edge) / metadata.samplerate, int(samples[edge])
        count += len(samples)
        level = int(samples[-1])
    if count:
        yield count / metadata.samplerate, level


def _read_metadata(file: Path, archive: zipfile.ZipFile) -> _Metadata:
    try:
        with archive.open("metadata") as stream:
            text = stream.read(MAX_LINE).decode("utf-8", "replace")
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        # Old files have stray indentation, which INI would take for a continued line.
        parser.read_string("\n".join(line.strip() for line in text.splitlines()))
        device = parser["device 1"]
        capture_name = device["capturefile"]
        sample_bytes = int(device["unitsize"])
        samplerate = hertz(device["samplerate"])
    except (KeyError, ValueError, configparser.Error) as error:
        raise CaptureError(f"{file} has no usable logic metadata: {error}") from error
    if not samplerate or not 1 <= sample_bytes <= MAX_SAMPLE_BYTES:
        raise CaptureError(f"{file} has an impossible samplerate or unitsize")

    channels = {}
    for key, name in device.items():
        if probe := re.fullmatch(r"probe(?P<number>\d+)", key):
            bit = int(probe["number"]) - 1
            if 0 <= bit < 8 * sample_bytes:
                channels[bit] = name
    return _Metadata(capture_name, sample_bytes, samplerate, channels)


def _blocks(file: Path, archive: zipfile.ZipFile, metadata: _Metadata) -> Iterator[bytes]:
    """All the samples in order, a whole number of them at a time."""
    for name in _chunk_names(file, archive, metadata.capture_name):
        with archive.open(name) as stream:
            while block := stream.read(metadata.sample_bytes * SAMPLES_AT_ONCE):
                if len(block) % metadata.sample_bytes:
                    raise CaptureError(f"{file} is truncated: {name} ends in mid-sample")
                yield block


def _chunk_names(file: Path, archive: zipfile.ZipFile, capture_name: str) -> list[str]:
    pattern = re.escape(capture_name) + r"(?:-(?P<number>\d+))?"
    chunks = {}
    for name in archive.namelist():
        if match := re.fullmatch(pattern, name):
            chunks[int(match["number"] or 1)] = name
    if not chunks or max(chunks) != len(chunks):
        raise CaptureError(f"{file} is truncated: some of its samples are missing")
    return [chunks[number] for number in sorted(chunks)]
