"""How soon the web bench shows a press, and what it costs while idle. Needs Chromium."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

import psutil
from playwright.sync_api import Page, sync_playwright

PRESS = """async (cell) => {
  const lamp = document.querySelector(`[data-cell="${cell}"]`), start = performance.now();
  lamp.click();
  while (!lamp.textContent) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);  // it has been painted
  return performance.now() - start;
}"""
GAMES = {
    "3x3": [1, 2, 3, 5, 4, 6, 8, 7],
    "ultimate": [1, 2, 4, 3, 7, 10, 28, 11],
    "gomoku": range(100, 108),
}
"""The cells that are pressed in each game."""
IDLE_SECONDS = 10
WEB = [sys.executable, "-m", "tribit.app", "web", "--no-open", "--listen", "0", "--o", "human"]


def cpu_seconds(processes: list[psutil.Process]) -> float:
    """How much processor time they have used so far, together."""
    times = [process.cpu_times() for process in processes]
    return sum(each.user + each.system for each in times)


def time_presses(page: Page, cells: Sequence[int]) -> list[float]:
    """How many milliseconds each press takes to show, over four games."""
    times = []
    for _ in range(4):
        for cell in cells:
            times.append(page.evaluate(PRESS, cell))
            time.sleep(0.2)
        page.click("#new")
        time.sleep(0.5)
    return times


def idle_shares(*groups: list[psutil.Process]) -> list[float]:
    """The share of one core that each group of processes takes, while nothing is pressed."""
    before = [cpu_seconds(group) for group in groups]
    time.sleep(IDLE_SECONDS)
    after = [cpu_seconds(group) for group in groups]
    return [(end - start) / IDLE_SECONDS for start, end in zip(before, after, strict=True)]


def measure(game: str, server: psutil.Popen) -> None:
    """Open the page at the address that the server prints, and print the figures for a game."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.stdout.readline())
        page.wait_for_selector("#field button")
        times = time_presses(page, GAMES[game])
        children = psutil.Process().children(recursive=True)
        browser = [each for each in children if "chrom" in each.name()]
        server_share, browser_share = idle_shares([server], browser)
    print(
        f"{game}: a press shows in {statistics.median(times):.0f} ms, and at worst "
        f"{max(times):.0f}; idle, the server takes {server_share:.1%} of a core and the "
        f"browser {browser_share:.1%}"
    )


def main() -> None:
    for game in GAMES:
        command = [*WEB, "--game", game]
        with psutil.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                measure(game, server)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
