"""How soon the web bench shows a press, and what it costs while idle. Needs Chromium."""

import shutil
import statistics
import subprocess
import sys
import time

import psutil
from playwright.sync_api import sync_playwright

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
IDLE_SECONDS = 10


def busy(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


for game, cells in GAMES.items():
    command = [
        sys.executable,
        "-m",
        "tribit.app",
        "web",
        "--no-open",
        "--listen",
        "0",
        "--o",
        "human",
        "--game",
        game,
    ]
    with (
        psutil.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            page, times = (
                playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
                [],
            )
            page.goto(server.stdout.readline())
            page.wait_for_selector("#field button")
            for _ in range(4):
                for cell in cells:
                    times.append(page.evaluate(PRESS, cell))
                    time.sleep(0.2)
                page.click("#new")
                time.sleep(0.5)
            groups = (
                [server],
                [
                    each
                    for each in psutil.Process().children(recursive=True)
                    if "chrom" in each.name()
                ],
            )
            before = [*map(busy, groups)]
            time.sleep(IDLE_SECONDS)
            idle = [
                (busy(group) - was) / IDLE_SECONDS
                for group, was in zip(groups, before, strict=True)
            ]
            print(
                f"{game}: a press shows in {statistics.median(times):.0f} ms, and at worst "
                f"{max(times):.0f}; idle, the server takes {idle[0]:.1%} of a core and the "
                f"browser {idle[1]:.1%}"
            )
        finally:
            server.kill()
