"""The Replay, Runs and Compare tabs."""

import re

import chess.engine
from driver import WAC_1, marchant
from playwright.sync_api import expect

ANNOTATED = """[Event "Club night"]
[Date "1999.12.31"]
[White "Müller"]
[Black "Øst"]
[Result "0-1"]
[Annotator "A model"]

{A short one.} 1. f3?! {Weakening.} (1. e4 e5 (1... c5) 2. Nf3) 1... e5 2. g4 $4 Qh4# 0-1
"""


def score(person):
    person.click("#score-all")
    person.sees("#history small").to_have_count(3)
    person.sees("#score-all").to_have_text("Score the game")


def test_a_scored_download_has_all_that_the_file_had(visit):
    person = visit("mode=replay")
    person.pastes(ANNOTATED)
    person.sees("#history").to_contain_text("Weakening.")
    score(person)
    game = person.downloads_game()
    assert [game.headers[tag] for tag in ["Date", "White", "Annotator"]] == ["1999.12.31", "Müller", "A model"]
    assert game.comments == ["A short one."]
    first, _, blunder, mate = game.mainline()
    assert (first.comments[0][:10], first.nags, blunder.nags) == ("Weakening.", {6}, {4})
    assert [node.san() for node in game.variations[1].variations] == ["e5", "c5"]
    assert (blunder.eval().white(), mate.eval()) == (chess.engine.Mate(-1), None)


def test_scores_are_kept_beside_their_moves_and_redone_for_a_new_player(visit):
    person = visit("mode=replay")
    person.pastes(f"{ANNOTATED}\n1. d4 *")
    person.sees_plies(4)
    person.select_option("#replay-player", "plain")
    score(person)
    person.click("#next-game")
    person.sees_plies(1)
    person.click("#previous-game")
    person.sees("#history li:nth-last-child(2) button").to_have_text("g4??−M1")
    person.sees("#graph p").to_contain_text("by plain")
    person.select_option("#replay-player", "conventional")
    person.sees("#graph p").to_contain_text("by conventional")


def test_a_player_that_does_not_search_scores_nothing(visit):
    person = visit("mode=replay&replay-player=march&moves=e2e4,e7e5")
    person.click("#score-all")
    person.sees("#alert").to_contain_text("march does not search")
    person.sees("#history small").to_have_count(0)


def test_a_logs_marks_outlast_a_reload_back_and_a_search(visit, tmp_path):
    marchant("selfplay", "--white", "mab-cmgs", "--black", "march", "--depth", "1", "--log", tmp_path / "game.jsonl")
    person = visit("mode=replay")
    person.set_input_files("#file", tmp_path / "game.jsonl")
    person.sees("#summary").to_contain_text("mab-cmgs plays")
    recorded = person.locator("#god").text_content()
    person.reload()
    person.sees("#god").to_have_text(recorded)
    person.pastes(WAC_1)
    person.sees_plies(0)
    person.go_back()
    person.sees("#god").to_have_text(recorded)
    person.click("#search")
    person.sees("#summary").to_contain_text("default plays")
    person.get_by_text("Show what was recorded").click()
    person.sees("#god").to_have_text(recorded)


def test_every_good_game_of_a_long_file_is_reached_and_the_rest_is_said(visit, tmp_path):
    games = [f'[White "Player {number}"]\n\n1. e4 e5 *\n\n' for number in range(1, 251)]
    games[3] = '[White "Cheat"]\n\n1. e4 e4 *\n\n'
    games[5] = '[White "Passer"]\n\n1. e4 -- 2. d4 *\n\n'
    (tmp_path / "many.pgn").write_text("".join(games))
    person = visit("mode=replay")
    person.set_input_files("#file", tmp_path / "many.pgn")
    person.sees("#game-total").to_have_text("of 249 in many.pgn")
    person.sees("#remarks").to_contain_text("e4")
    person.sees("#remarks").to_contain_text("null move")
    person.reload()
    person.fill("#game-number", "249")
    person.keyboard.press("Enter")
    person.sees("#near").to_contain_text("Player 250")


def test_a_move_of_ones_own_keeps_the_games_line_as_a_variation(visit):
    person = visit("mode=replay")
    person.pastes("1. e4 e5 2. Nf3 {[%eval 0.25]} *")
    person.sees_plies(3)
    person.types("d4")
    person.sees_plies(1)
    own, original = person.downloads_game().variations
    assert (own.san(), original.end().san()) == ("d4", "Nf3")
    assert original.end().eval().white() == chess.engine.Cp(25)
    person.sees("#near").to_contain_text("You")
    person.click("#parent")
    person.sees_plies(3)


def test_runs_are_listed_with_their_reports_and_games(visit):
    person = visit("mode=runs")
    study = person.locator("#run-list li", has_text="Does <i id=slanted>width</i> matter?")
    expect(study.locator("option")).to_have_count(2)
    with person.expect_popup() as report:
        study.get_by_text("Report").click()
    expect(report.value.locator("body")).to_contain_text("Does <i id=slanted>width</i> matter?")
    person.locator("#run-list li", has_text="duel").get_by_text("Replay games").click()
    person.sees("#game-total").to_have_text("of 4 in duel")
    person.click("#next-game")
    person.sees("#far").to_have_text("mab-cmgs")


def test_a_run_of_los_alamos_chess_offers_no_replay_and_no_menu_offers_maniac(visit):
    person = visit("mode=runs")
    small = person.locator("#run-list li", has_text="small-board")
    expect(small.get_by_text("Report")).to_be_visible()
    expect(small.get_by_text("Replay games")).to_have_count(0)
    person.sees('option[value="maniac"]').to_have_count(0)
    person.sees('#opponent option[value="torres"]').to_have_count(1)


def test_a_log_that_is_cut_short_opens_with_a_remark(visit, tmp_path):
    log = tmp_path / "game.jsonl"
    marchant("selfplay", "--white", "mab-cmgs", "--black", "march", "--depth", "1", "--log", log)
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:5]) + lines[5][:100])
    person = visit("mode=replay")
    person.set_input_files("#file", log)
    person.sees_plies(3)
    person.sees("#remarks").to_have_text("Game 1: the log is cut short before its result")


def test_a_mistake_in_what_was_pasted_is_placed_by_its_line(visit):
    person = visit("mode=replay")
    person.pastes("1. e4 e4")
    person.sees("#alert span").to_have_text(re.compile(r"^Line 1 .*e4 is not legal"))


def test_scoring_goes_on_when_the_server_is_back(visit):
    person = visit("mode=replay&replay-player=plain&moves=e2e4,e7e5,g1f3,b8c6,f1b5,a7a6,b5a4,g8f6")
    searches = []

    def stop_after_three_searches(route):
        searches.extend([route] * route.request.url.endswith("search"))
        route.abort() if len(searches) > 3 else route.continue_()

    person.route("**/api/*", stop_after_three_searches)
    with person.expect_event("requestfailed", lambda request: request.url.endswith("marks") and len(searches) > 3):
        person.click("#score-all")
    person.sees("#score-all").to_have_text("Score the game")
    person.unroute("**/api/*")
    person.click("#retry")
    person.sees("#history small").to_have_count(8)


def test_compare_takes_a_fen_and_shows_the_terms_of_a_pruned_move(visit):
    person = visit("mode=compare")
    person.fill("#compare-fen", WAC_1)
    person.keyboard.press("Enter")
    person.sees("#finding").to_contain_text("mab-cmgs pruned Qg6")
    terms = person.locator("#duel .agent").first
    expect(terms).to_contain_text("Qg6 was pruned")
    expect(terms.locator("tbody tr").nth(1)).to_be_visible()
    last = person.locator("#duel tr.pruned button").last
    last.click()
    expect(terms).to_contain_text(f"{last.inner_text()} was pruned")
