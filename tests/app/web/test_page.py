"""The bench in Chromium."""

from contextlib import contextmanager

import pytest

from support.answers import right
from support.commands import emulator, tribit
from support.web import browser, server

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(tool, module):
    tool("chromium")
    module("playwright.sync_api").expect.set_options(timeout=30_000)
    with browser() as chromium:

        @contextmanager
        def open_page(*options):
            problems = []
            with server(*options) as (address, process):
                page = chromium.new_context(viewport={"width": 1366, "height": 768}).new_page()
                page.on("pageerror", problems.append)
                page.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
                page.goto(address)
                page.wait_for_selector("#field button")
                page.process = process
                yield page
            assert problems == []

        yield open_page


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def field_is(page, cells):
    expect(page.locator("#field button")).to_have_text([mark.strip(".") for mark in cells])


def press(page, keys):
    for key in keys:
        lines = page.locator("#lines li").count()
        page.keyboard.press(key)
        expect(page.locator("#lines li")).to_have_count(lines + 1)


def go_inside(page, path):
    for name in path.split("."):
        page.select_option("#children", name)
        expect(page.locator("#path button").last).to_have_text(name)


def test_a_whole_game_against_the_heuristic(visit, tmp_path):
    with visit() as page:
        for made in range(1, 6):
            if "move" not in page.inner_text("#status"):
                break
            free = int(page.locator("#field button.empty").first.get_attribute("data-cell"))
            page.get_by_label(f"Console X, key {free}").click()
            expect(page.locator("#field button.O")).to_have_count(made)
        expect(page.locator("#status")).to_have_text("O wins")
        field_is(page, "XXOXO.O..")
        expect(page.locator("#field polyline")).to_have_attribute(
            "points", "2.5,0.5 1.5,1.5 0.5,2.5"
        )
        page.reload()
        field_is(page, "XXOXO.O..")
        with page.expect_download() as download:
            page.click("#download")
        download.value.save_as(file := tmp_path / "game.vcd")
        assert "O5" in "".join(c for c in tribit("wave", file, "-s", "host_rx").out if c.isalnum())

        second = page.context.new_page()
        second.goto(page.url)
        field_is(second, "." * 9)


def test_stepping_back_and_changing_the_past(visit):
    with visit("--o", "human") as page:
        press(page, "519")
        go_inside(page, "controller.active_row_1.tri_bi_trigger.bi_trigger_1")
        page.click("text=Truth table")
        page.get_by_label("Back a move").click()
        field_is(page, "O...X....")
        page.keyboard.press("m")
        page.keyboard.press(",")
        field_is(page, "....X....")
        expect(page.locator("#clock")).to_contain_text("Δ 1 cycles")
        expect(page.locator("tr[aria-current] td")).to_have_text(["", *"0100001"])
        page.click("text=Schematic")
        assert page.locator(".wire.high").count() > 0
        page.click("#traces", position={"x": 1, "y": 40})
        field_is(page, "." * 9)
        page.keyboard.press("]")
        field_is(page, "....X....")
        page.keyboard.press("2")
        page.click("#run")
        field_is(page, ".O..X....")


def test_a_stuck_wire(visit):
    with visit("--o", "human") as page:
        go_inside(page, "controller.decoder_x_2")
        page.locator('.reach[data-path$="f2"]').first.dispatch_event("click")
        expect(page.locator("#names")).to_contain_text("decoder_x_2.f2")
        page.click("text=Faults")
        page.click("text=Hold at 0")
        expect(page.locator(".wire.held")).not_to_have_count(0)
        press(page, "5")
        field_is(page, "." * 9)
        page.click("text=Release")
        expect(page.locator(".wire.held")).to_have_count(0)
        press(page, "5")
        field_is(page, "....X....")


def test_typed_text_stays_text(visit):
    with visit("--o", "human") as page:
        for line in "<img src=x onerror=alert(1)>", "x3":
            page.fill("#typed", line)
            page.keyboard.press("Enter")
            expect(page.locator("#lines .host_rx").last).to_contain_text(line)
        field_is(page, "..X......")
        assert page.locator("#lines img").count() == 0


def test_a_lost_connection(visit):
    with visit("--o", "human") as page:
        press(page, "5")
        page.process.kill()
        expect(page.locator("#connection")).to_contain_text("connection is lost")
        with server(port=page.url.rpartition(":")[2].strip("/")):
            expect(page.locator("#notice")).to_contain_text("played in again")
            expect(page.locator("#connection")).to_be_hidden()
            field_is(page, "....X....")


def test_other_games_by_keyboard(visit):
    with visit("--game", "infinite") as page:
        page.focus('#field [tabindex="0"]')
        for key in ["ArrowRight"] * 12 + ["Enter"]:
            page.keyboard.press(key)
        expect(page.locator("#field button.X")).to_have_attribute("title", "32768:32780")
        expect(page.locator("#field button.O")).to_have_count(1)
        expect(page.locator("#inside")).to_be_hidden()
        page.select_option("#seat-O", "human")
        page.select_option("#game", "ultimate")
        page.get_by_label("Cell 4: empty").click()
        expect(page.locator("#field button.empty")).to_have_count(9)


def test_a_students_block(visit, tmp_path):
    (file := tmp_path / "win_logic.v").write_text(right("win_logic.v").replace("&c[2:0] | ", ""))
    with visit("--o", "human", "--use", f"win_logic={file}") as page:
        press(page, "14253")
        expect(page.locator("#status")).to_have_text("O to move")
        go_inside(page, "controller.win_logic")
        expect(page.locator("#source")).to_contain_text("function wins")


def test_a_board(visit):
    with emulator("--listen", 0, "--timing", "lab") as (port, _), visit("--port", port) as page:
        page.get_by_label("Cell 1: empty").click()
        field_is(page, "X...O....")
        expect(page.locator("#lines")).to_contain_text("H+ X...O.... x")
