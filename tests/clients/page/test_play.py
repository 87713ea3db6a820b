"""The Play and Watch tabs: a game is never lost, altered or put under the wrong name."""

import re

import pytest
from driver import QUICK_GAME


def test_a_person_resigns_and_the_result_is_in_words(visit):
    person = visit(QUICK_GAME)
    person.plays("e4")
    person.resigns()
    person.sees("#status").to_have_text("Black wins by resignation (0-1)")
    person.reload()
    person.sees("#status").to_have_text("Black wins by resignation (0-1)")
    assert person.downloads_game().headers["Result"] == "0-1"


def test_a_download_names_those_who_played_whatever_the_menu_shows(visit):
    person = visit(QUICK_GAME)
    person.plays("e4")
    person.resigns()
    person.select_option("#opponent", "level-9")
    headers = person.downloads_game().headers
    assert (headers["White"], headers["Black"]) == ("You", "mab-cmgs")


def test_an_opponent_who_takes_over_is_named_after_the_first(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.select_option("#opponent", "march")
    person.plays("h3")
    assert person.downloads_game().headers["Black"] == "mab-cmgs, then march"


def test_any_move_has_its_reason_even_after_a_reload_and_the_game_goes_on(visit):
    person = visit(QUICK_GAME)
    person.plays("a3", "h3")
    first, second = (person.locator("#history button span").nth(ply).inner_text() for ply in (1, 3))
    person.reload()
    person.click("#why")
    person.sees("#reason").to_contain_text(f"marked {second} at")
    person.click("#why")
    person.sees("#reason").to_contain_text(f"marked {first} at")
    person.click("#present")
    person.sees("#past").to_be_hidden()
    person.plays("Ra2")
    person.sees_plies(6)


def test_a_score_stays_with_the_move_that_was_searched(visit):
    person = visit(QUICK_GAME)
    person.click("#search")
    person.sees("#summary").to_contain_text("mab-cmgs plays")
    person.plays("f3")
    own, answer = person.downloads_game().mainline()
    assert own.eval() is None
    assert answer.eval() is not None


def test_a_move_while_the_engine_thinks_is_out_of_turn_and_not_illegal(visit):
    person = visit(QUICK_GAME)
    release = person.holds_back("search")
    person.types("e4")
    person.sees("#status").to_contain_text("is thinking")
    person.types("d4")
    person.sees("#alert span").to_have_text("Not your turn.")
    person.click("#dismiss")
    person.clicks("d2", "d4")
    person.sees("#alert span").to_have_text("Not your turn.")
    release()
    person.sees_plies(2)
    person.sees("#alert").to_be_hidden()


def test_a_game_that_is_taken_up_again_after_undo_is_listed(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.click("#undo")
    person.sees_plies(0)
    person.go_back()
    person.sees_plies(2)
    person.plays("h3")
    person.click("#open-library")
    person.sees("#stored").to_contain_text("Unfinished, 2 moves")


def test_a_shared_address_has_the_players_and_the_result_of_the_game(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.resigns()
    person.select_option("#opponent", "level-9")
    person.select_option("#side", "black")
    headers = visit(person.url.split("#")[1]).downloads_game().headers
    assert [headers[tag] for tag in ["White", "Black", "Result"]] == ["You", "mab-cmgs", "0-1"]


def test_a_game_opens_when_the_server_no_longer_has_its_player(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.resigns()
    person.select_option("#opponent", "march")

    def forget_the_player(request):
        request.continue_(post_data=request.request.post_data.replace("mab-cmgs", "gone"))

    person.route("**/api/marks", forget_the_player)
    person.click("#back")
    person.sees("#summary").to_contain_text("mab-cmgs plays")


def test_a_new_game_keeps_the_old_one_for_back_and_in_the_list(visit):
    person = visit(QUICK_GAME)
    person.plays("a3", "h3")
    person.click("#new-game")
    person.sees_plies(0)
    person.go_back()
    person.sees_plies(4)
    person.go_forward()
    person.sees_plies(0)
    person.click("#open-library")
    person.sees("#stored li").to_have_count(1)
    person.click("#stored .entry")
    person.sees_plies(4)
    person.plays("Ra2")


def test_other_tabs_leave_a_game_as_it_was(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    before = person.downloads("#download")
    for tab in ["compare", "tune", "replay", "runs", "watch", "play"]:
        person.opens_tab(tab)
    assert person.downloads("#download") == before
    person.opens_tab("watch")
    person.click("#step")
    person.sees_plies(3)
    person.click("#parent")
    person.sees_plies(2)
    assert person.downloads("#download") == before


def test_two_windows_on_one_game_each_keep_their_own(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    twin = person.opens_window(person.url)
    twin.sees_plies(2)
    twin.plays("Ra2")
    person.plays("h3")
    for window, move in [(twin, "Ra2"), (person, "h3")]:
        window.reload()
        window.sees("#history li:nth-child(3) button span").to_have_text(move)


@pytest.mark.parametrize("route", ["search", "marks"])
def test_a_failed_request_is_said_and_can_be_tried_again(visit, route):
    person = visit(QUICK_GAME)
    person.route(f"**/api/{route}", lambda request: request.abort(), times=1)
    person.clicks("e2", "e4")
    person.sees("#alert").to_contain_text("The server does not answer")
    person.click("#retry")
    person.sees_plies(2)


def test_the_menus_survive_a_reload_from_another_tab(visit):
    person = visit("mode=play")
    person.select_option("#play-time", "3000")
    person.opens_tab("watch")
    person.select_option("#watch-time", "1000")
    person.reload()
    person.sees("#watch-time").to_have_value("1000")
    person.sees("#play-time").to_have_value("3000")


def test_a_check_is_a_call_for_help_and_no_huge_number(visit):
    person = visit("mode=tune&moves=e2e4,f7f6,d1h5")
    person.sees("#legend-call").to_be_visible()
    person.sees("#picture").to_contain_text("help!")
    person.sees("#picture").not_to_contain_text(re.compile(r"\d{3}"))


def test_three_quick_steps_are_three_moves(visit):
    person = visit("mode=watch&watch-time=100")
    person.locator("#step").click(click_count=3)
    person.sees_plies(3)
    person.wait_for_timeout(1000)
    person.sees_plies(3)


def test_a_pause_plays_the_move_that_was_announced(visit):
    person = visit("mode=watch&watch-white=random")
    person.clock.install()
    person.clock.pause_at(person.evaluate("Date.now() / 1000 + 60"))
    person.click("#run")
    announced = person.locator("#summary strong").inner_text()
    person.click("#run")
    person.sees("#history button").to_have_text([announced])


def test_a_watched_player_that_does_not_search_has_no_score(visit):
    person = visit("mode=watch&watch-white=march&watch-black=default&watch-time=20")
    person.locator("#step").click(click_count=2)
    person.sees_plies(2)
    assert [node.eval() is not None for node in person.downloads_game().mainline()] == [False, True]
    person.click("#first")
    person.sees("#summary").to_have_text(re.compile(r"^march plays \w+, with no search\. $"))


def test_resigning_asks_first(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.once("dialog", lambda question: question.dismiss())
    person.click("#resign")
    person.plays("h3")


def test_a_game_opened_as_black_says_so_and_is_seen_from_that_side(visit):
    person = visit(f"{QUICK_GAME}&side=black")
    person.sees_plies(1)
    person.plays("a6")
    person.select_option("#side", "white")
    person.click("#new-game")
    person.sees("#near").to_have_class("seat white")
    person.click("#open-library")
    person.click("#stored .entry")
    person.sees("#side").to_have_value("black")
    person.sees("#side-label").to_have_text("You have")
    person.sees("#near").to_have_class("seat black")


@pytest.mark.parametrize("moves", [[], ["a3"]])
def test_a_flip_outlasts_a_reload(visit, moves):
    person = visit(QUICK_GAME)
    person.plays(*moves)
    person.click("#flip")
    person.reload()
    person.sees("#near").to_have_class("seat black")


def test_the_colour_for_the_next_game_outlasts_a_reload(visit):
    person = visit(QUICK_GAME)
    person.plays("a3")
    person.select_option("#side", "black")
    person.reload()
    person.sees("#side-label").to_have_text("Next game")
    person.click("#new-game")
    person.sees_plies(1)


def test_the_same_move_from_an_earlier_position_gets_its_answer(visit):
    person = visit(QUICK_GAME)
    person.plays("a3", "h3")
    person.click("#first")
    person.sees("#past").to_be_visible()
    person.types("a3")
    person.sees("#history li:nth-child(2) button").to_have_attribute("aria-current", "true")
