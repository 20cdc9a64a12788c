"""A running `tribit web`, and a browser on it."""

import shutil
from contextlib import contextmanager

from support.commands import start


@contextmanager
def server(*options, port=0):
    with start("web", "--no-open", "--listen", port, *options) as process:
        try:
            yield process.stdout.readline().decode().strip(), process
        finally:
            process.kill()


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
