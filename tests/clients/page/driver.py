"""What a person does on the page, and the command line beside it."""

import io
import os
import subprocess
from pathlib import Path

import chess.pgn
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[3]
MARCHANT = Path(os.environ.get("MARCHANT", ROOT / "target/debug/marchant")).resolve()
WAC_1 = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"
QUICK_GAME = "mode=play&opponent=mab-cmgs&play-time=20"


def marchant(*arguments):
    return subprocess.run([MARCHANT, *arguments], check=True, capture_output=True, text=True).stdout


class Visitor:
    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def sees(self, selector):
        return expect(self.page.locator(selector))

    def sees_plies(self, count):
        self.sees("#history button").to_have_count(count)

    def centre(self, square):
        self.locator("#board").scroll_into_view_if_needed()
        box = self.locator("#board").bounding_box()
        column, row = ord(square[0]) - ord("a"), 8 - int(square[1])
        return box["x"] + (column + 0.5) * box["width"] / 8, box["y"] + (row + 0.5) * box["height"] / 8

    def clicks(self, *squares):
        for square in squares:
            self.mouse.click(*self.centre(square))

    def types(self, move):
        self.fill("#typed", move)
        self.keyboard.press("Enter")

    def plays(self, *moves):
        """Waits for the answer to each."""
        for move in moves:
            plies = self.locator("#history button").count()
            self.types(move)
            self.sees_plies(plies + 2)

    def confirms(self, selector):
        self.once("dialog", lambda question: question.accept())
        self.click(selector)

    def resigns(self):
        self.confirms("#resign")
        self.sees("#status").to_contain_text("resignation")

    def scores(self):
        self.click("#score-all")
        self.sees("#score-all").to_have_text("Score the game")

    def lists_games(self):
        self.click("#open-library")
        self.sees("#library").to_be_visible()
        lines = self.locator("#stored .entry").all_text_contents()
        self.keyboard.press("Escape")
        return lines

    def opens_window(self, url):
        """Another tab of the same browser."""
        twin = Visitor(self.context.new_page())
        twin.goto(url)
        twin.sees("#status").not_to_be_empty()
        return twin

    def opens_tab(self, name):
        self.click(f'[data-mode="{name}"]')
        self.sees("body").to_have_attribute("data-view", name)

    def pastes(self, text):
        self.fill("#pasted", text)
        self.click("#load")

    def downloads(self, button):
        with self.expect_download() as download:
            self.click(button)
        return Path(download.value.path()).read_text()

    def downloads_game(self):
        game = chess.pgn.read_game(io.StringIO(self.downloads("#download")))
        assert not game.errors
        return game

    def downloads_tags(self, *names):
        headers = self.downloads_game().headers
        return [headers[name] for name in names]

    def holds_back(self, route):
        """Keeps the next request for a route waiting, and gives a function that lets it go."""
        held = []
        self.route(f"**/api/{route}", lambda request: held.append(request), times=1)
        return lambda: held[0].continue_()
