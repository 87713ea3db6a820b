"""Each score and each move belongs to whoever gave it, and nothing that was opened is lost."""

import re

import pytest
from driver import QUICK_GAME

LICHESS = "1. e4 { [%eval 7.77] [%clk 0:03:00] } e5 { [%eval -6.66,30] } 2. Nf3 Nc6 { [%eval #-9] } *"


def opened(visit, pgn, plies):
    person = visit("mode=replay&replay-player=plain")
    person.pastes(pgn)
    person.sees_plies(plies)
    return person


def comments(person):
    return [" ".join(node.comments) for node in person.downloads_game().mainline()]


def test_a_files_scores_are_kept_beside_ours_and_both_can_be_opened_again(visit):
    person = opened(visit, LICHESS, 4)
    before = comments(person)
    person.scores()
    for old, new in zip(before, comments(person), strict=True):
        assert re.fullmatch(re.escape(old) + r" ?\[%score -?\d\.\d\d,\d+,plain\]", new)
    later = opened(visit, person.downloads("#download"), 4)
    later.sees("#history small").to_have_text(["+7.77", "−6.66", "−M9"])
    later.select_option("#series", label="Scores by plain, from the file")
    later.sees("#history small").to_have_text(person.locator("#history small").all_text_contents())


def test_scoring_that_is_stopped_mixes_nothing(visit):
    person = opened(visit, LICHESS, 4)
    searches = []
    person.route("**/api/search", lambda route: searches.append(route) or len(searches) > 2 or route.continue_())
    person.click("#score-all")
    person.sees("#score-all").to_have_text("Stop (2 of 4)")
    person.click("#score-all")
    person.sees("#scored-by").to_contain_text("by plain")
    person.sees("#history").not_to_contain_text(re.compile("7.77|6.66|M9"))
    evals = [re.findall(r"%eval (\S+)]", comment) for comment in comments(person)]
    assert evals == [["7.77"], ["-6.66,30"], [], ["#-9"]]


def test_the_graph_names_the_source_of_its_scores_whoever_is_in_the_menu(visit):
    person = opened(visit, LICHESS, 4)
    person.sees("#scored-by").to_contain_text("The score, from the file.")
    person.scores()
    person.select_option("#replay-player", "march")
    person.sees("#alert").to_contain_text("march does not search")
    person.sees("#scored-by").to_contain_text("The score, by plain.")
    person.select_option("#series", label="Scores from the file")
    person.sees("#history small").to_have_text(["+7.77", "−6.66", "−M9"])
    person.reload()
    person.sees("#scored-by").to_contain_text("The score, from the file.")


def test_a_players_own_score_outlasts_anothers_scoring(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    own = person.locator("#history small").inner_text().replace("−", "-").lstrip("+")
    person.opens_tab("replay")
    person.select_option("#replay-player", "plain")
    person.scores()
    assert re.fullmatch(rf"\[%score {own},\d+,mab-cmgs\] \[%eval \S+\]", comments(person)[1])
    assert person.downloads_tags("Evaluator") == ["plain"]


def test_the_moves_after_a_null_move_and_the_result_are_shown_and_downloaded(visit):
    person = opened(visit, "1. e4 e5 2. -- Nc6 {Free.} 3. d4 0-1", 2)
    person.sees("#history").to_contain_text("2. -- Nc6 {Free.} 3. d4")
    game = person.downloads_game()
    assert [move.uci() for move in game.mainline_moves()] == ["e2e4", "e7e5", "0000", "b8c6", "d2d4"]
    assert game.headers["Result"] == "0-1"
    person.types("d4")
    person.sees_plies(1)
    assert person.downloads_game().variations[1].end().ply() == 5


def test_a_forfeit_is_shown_and_downloaded(visit):
    person = opened(visit, '[Result "+/-"]\n\n1. e4 +/-', 1)
    person.click("#last")
    person.sees("#status").to_have_text("White wins by forfeit (+/-)")
    assert person.downloads_tags("Result") == ["+/-"]


def test_an_old_game_goes_on_against_its_own_opponent(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.select_option("#opponent", "march")
    person.click("#new-game")
    person.sees("#far").to_have_text("march")
    person.go_back()
    person.sees("#opponent").to_have_value("mab-cmgs")
    person.plays("h3")
    assert person.downloads_tags("Black") == ["mab-cmgs"]


def test_a_game_that_back_returned_to_after_undo_is_kept_by_a_new_game(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.click("#undo")
    person.sees_plies(0)
    assert person.lists_games() == []
    person.go_back()
    person.sees_plies(2)
    person.click("#new-game")
    person.sees("#alert").to_contain_text("The unfinished game is kept")
    person.clock.set_fixed_time(person.evaluate("Date.now() / 1000 + 40 * 86400"))
    person.reload()
    person.sees("#status").not_to_be_empty()
    assert len(person.lists_games()) == 1


@pytest.mark.parametrize("tab", ["watch", "play", "replay"])
def test_a_watched_game_is_shared_with_its_players_from_any_tab(visit, tab):
    person = visit("mode=watch&watch-white=march&watch-black=random&watch-time=20")
    person.locator("#step").click(click_count=2)
    person.sees_plies(2)
    person.select_option("#watch-white", "level-1")
    person.click("#step")
    person.sees_plies(3)
    person.opens_tab(tab)
    friend = visit(person.url.split("#")[1])
    assert friend.downloads_tags("White", "Black") == ["march, then level-1", "random"]
    friend.sees_plies(3)


def test_an_opened_game_is_shared_with_its_players_and_result_and_no_date(visit):
    person = opened(visit, '[White "Müller & <b>Co</b>"]\n[Black "Øst"]\n\n1. e4 e5 1-0', 2)
    person.opens_tab("play")
    tags = visit(person.url.split("#")[1]).downloads_tags("White", "Black", "Result", "Date")
    assert tags == ["Müller & <b>Co</b>", "Øst", "1-0", "????.??.??"]


def test_a_game_keeps_its_date_until_it_goes_on(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.click("#new-game")
    before = person.lists_games()
    person.clock.set_fixed_time("2040-06-15")
    person.click("#open-library")
    person.click("#stored .entry")
    person.sees_plies(2)
    assert person.lists_games() == before
    person.plays("h3")
    assert "2040" in person.lists_games()[0]


def test_a_visit_with_black_chosen_adds_no_game(visit, address):
    person = visit(QUICK_GAME)
    person.select_option("#side", "black")
    person.sees_plies(1)
    later = person.opens_window(address)
    later.sees_plies(1)
    assert later.lists_games() == []
    later.plays("a6")
    assert len(later.lists_games()) == 1


def test_two_windows_make_two_games_only_when_their_moves_differ(visit):
    person = visit("mode=play&opponent=march&play-time=20")
    person.plays("a3")
    twin = person.opens_window(person.url)
    for window in [twin, person]:
        window.click("#search")
        window.sees("#summary").to_contain_text("march plays")
    twin.plays("h3")
    person.plays("h3")
    assert len(person.lists_games()) == 1
    twin.plays("Ra2")
    person.plays("Rh2")
    assert len(set(person.lists_games())) == 2


def test_a_deleted_game_stays_deleted_through_back_and_another_window(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    twin = person.opens_window(person.url)
    person.click("#new-game")
    person.click("#open-library")
    person.confirms("#stored .quiet")
    person.sees("#stored .entry").to_have_count(0)
    person.keyboard.press("Escape")
    person.go_back()
    person.sees("#alert span").to_have_text("That game has been deleted.")
    person.sees_plies(0)
    twin.click("#search")
    twin.sees("#summary").to_contain_text("mab-cmgs plays")
    assert twin.lists_games() == []
