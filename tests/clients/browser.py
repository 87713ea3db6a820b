"""Drives the page in real Chromium. Usage: browser.py MARCHANT"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

MARCHANT = str(Path(sys.argv[1]).resolve())
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
WAC_1 = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"


def centre(page, square):
    box = page.locator("#board").bounding_box()
    column, row = ord(square[0]) - ord("a"), 8 - int(square[1])
    return box["x"] + (column + 0.5) * box["width"] / 8, box["y"] + (row + 0.5) * box["height"] / 8


def click(page, *squares):
    for square in squares:
        page.mouse.click(*centre(page, square))


def expect_plies(page, count):
    expect(page.locator("#history button")).to_have_count(count)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_text()


def moves_are_made_by_drag_click_keys_and_typing(page, address, folder):
    page.goto(f"{address}#mode=play&opponent=level-1")
    expect(page.locator("#status")).to_have_text("White to move")
    page.mouse.move(*centre(page, "g1"))
    page.mouse.down()
    page.mouse.move(*centre(page, "f3"), steps=4)
    page.mouse.up()
    expect_plies(page, 2)
    click(page, "g2", "g3")
    expect_plies(page, 4)
    page.focus("#board")
    for key in ["ArrowLeft", "Enter", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect_plies(page, 6)
    page.fill("#typed", "ke5")
    page.keyboard.press("Enter")
    expect(page.locator("#alert")).to_contain_text("cannot reach e5")
    page.fill("#typed", "a3")
    page.keyboard.press("Enter")
    expect_plies(page, 8)
    page.click("#undo")
    expect_plies(page, 6)
    pgn = downloaded(page, "#download")
    assert all(part in pgn for part in ["1. Nf3", "2. g3", "3. d3", '[Black "level-1"]']), pgn
    page.reload()
    expect_plies(page, 6)
    page.click("#flip")
    expect(page.locator("#near")).to_contain_text("level-1")


def a_pawn_is_promoted_to_the_piece_chosen(page, address, folder):
    page.goto(f"{address}#mode=play&fen=8/P6k/7p/8/8/8/8/K7 w - - 0 1")
    expect(page.locator("#status")).to_have_text("White to move")
    click(page, "a7", "a8")
    page.get_by_role("button", name="knight").click()
    expect(page.locator("#history button").first).to_contain_text("a8=N")


def a_piece_shows_its_marks_and_a_parameter_changes_them(page, address, folder):
    page.goto(f"{address}#mode=tune")
    expect(page.locator("#list tbody tr").first).to_contain_text("Nc3")
    click(page, "b1")
    expect(page.locator("#agent h2")).to_have_text("White knight on b1")
    expect(page.locator("#agent .total td").first).to_have_text("11")
    expect(page.locator("#overlay b")).to_have_count(2)
    page.fill('[id="select.keep"]', "1")
    expect(page.locator("#list tr.pruned")).to_have_count(19)
    (folder / "mine.toml").write_text(downloaded(page, "#tune-save"))
    assert "\nkeep = 1\n" in subprocess.check_output([MARCHANT, "config", "show", folder / "mine.toml"], text=True)


def two_players_are_watched_a_step_at_a_time(page, address, folder):
    page.goto(f"{address}#mode=watch&watch-white=level-2&watch-black=march")
    page.click("#step")
    expect_plies(page, 1)
    page.click("#run")
    expect(page.locator("#history button").nth(2)).to_be_visible()
    page.click("#run")
    expect(page.locator("#run")).to_have_text("Start")


def a_best_move_lost_to_pruning_is_shown(page, address, folder):
    page.goto(f"{address}#mode=compare&fen={WAC_1}")
    expect(page.locator("#finding")).to_contain_text("mab-cmgs pruned Qg6")
    expect(page.locator("#duel tr.lost")).to_contain_text("Qg6")


def a_log_is_replayed_and_a_pgns_text_stays_text(page, address, folder):
    subprocess.run([MARCHANT, "selfplay", "-q", "--white", "mab-cmgs", "--depth", "2", "--log", folder / "game.jsonl"], check=True, capture_output=True)
    page.goto(f"{address}#mode=replay")
    expect(page.locator("#status")).to_have_text("White to move")
    page.set_input_files("#file", folder / "game.jsonl")
    expect(page.locator("#summary")).to_contain_text("mab-cmgs plays")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#summary")).to_contain_text("default plays")
    expect(page.locator("#graph .curve")).to_have_count(1)
    page.fill("#pasted", '[White "<b id=bold>Bold</b>"]\n\n1. e4 e5 *')
    page.click("#load")
    expect(page.locator("#near")).to_contain_text("<b id=bold>Bold</b>")
    expect(page.locator("#bold")).to_have_count(0)


def nothing_overflows_a_phone(page, address, folder):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{address}#fen={WAC_1}")
    expect(page.locator("#list tbody tr").first).to_be_visible()
    for tab in page.locator("#modes button").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, tab.inner_text()


CHECKS = [
    moves_are_made_by_drag_click_keys_and_typing,
    a_pawn_is_promoted_to_the_piece_chosen,
    a_piece_shows_its_marks_and_a_parameter_changes_them,
    two_players_are_watched_a_step_at_a_time,
    a_best_move_lost_to_pruning_is_shown,
    a_log_is_replayed_and_a_pgns_text_stays_text,
    nothing_overflows_a_phone,
]


def main():
    expect.set_options(timeout=30_000)
    server = subprocess.Popen([MARCHANT, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
            browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=FLAGS)
            for check in CHECKS:
                page, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
                page.on("console", lambda message: message.type == "error" and errors.append(message.text))
                page.on("pageerror", lambda error: errors.append(error))
                check(page, address, Path(folder))
                assert not errors, errors
                page.close()
                print("ok:", check.__name__.replace("_", " "))
    finally:
        server.kill()


main()
