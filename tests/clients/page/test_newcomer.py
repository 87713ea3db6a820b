"""The page explains its own words, and shows only what has happened."""

import re

import pytest
from driver import QUICK_GAME, WAC_1, marchant


def describes_terms(person, describe):
    """Has the server give `describe(names)` as the descriptions of whatever terms its player has."""

    def answer(route):
        marks = route.fetch().json()
        names = {name for move in marks["explanation"]["moves"] for name in move["terms"]}
        marks["explanation"]["term_descriptions"] = describe(names)
        route.fulfill(json=marks)

    person.route("**/api/marks", answer)


def test_god_the_board_a_mark_and_a_term_are_explained_where_they_appear(visit):
    person = visit(QUICK_GAME)
    for sentence in ["A mark is ", "God is "]:
        person.sees("#god").to_contain_text(sentence)
    person.clicks("g1")
    person.sees("#agent").to_contain_text("A term is ")
    person.check("#talk")
    person.sees("#round-caption").to_contain_text("The Board is ")
    person.opens_tab("compare")
    person.sees('.card[data-panel="compare"]').to_contain_text("God is ")


@pytest.mark.parametrize(
    ("describe", "words"),
    [
        (lambda names: {name: f"Its <i>{name}</i>." for name in names}, r"“\w+” \(its <i>\w+</i>\)"),
        (lambda _: {}, r"“[a-z ]+”(?! \()"),
    ],
)
def test_a_reason_is_in_the_terms_own_words_or_else_their_names(visit, describe, words):
    person = visit(QUICK_GAME)
    describes_terms(person, describe)
    person.plays("a3")
    person.click("#why")
    person.sees("#reason").to_contain_text(re.compile(f"mostly for {words}"))


def test_a_logs_terms_are_not_given_another_players_descriptions(visit, tmp_path):
    marchant("selfplay", "--white", "march", "--black", "march", "--depth", "1", "--log", tmp_path / "game.jsonl")
    person = visit("mode=replay&replay-player=march")
    describes_terms(person, lambda names: dict.fromkeys(names, "described"))
    person.click("#flip")
    person.click("#flip")
    person.clicks("g1")
    person.sees("#agent").to_contain_text("described")
    person.set_input_files("#file", tmp_path / "game.jsonl")
    person.sees("#summary").to_contain_text("march plays")
    person.sees("#agent .total").to_be_visible()
    person.sees("#agent").not_to_contain_text("described")


def test_a_step_with_no_messages_is_left_out(visit):
    person = visit("mode=replay&replay-player=march&moves=e2e4,f7f6,d1h5")
    person.check("#talk")
    person.get_by_role("button", name="Answers").click()
    person.sees("#round-caption").to_contain_text("calls for a friend")
    person.sees("#round-caption").not_to_contain_text("vector")
    person.click("#first")
    person.sees("#round-steps button").to_have_text(["Strengths", "Threats", "Marks", "Order"])


def test_gods_list_says_searched_only_after_a_search(visit):
    person = visit(QUICK_GAME)
    person.sees("#list .verdict >> nth=0").to_have_text("keep")
    person.click("#search")
    person.sees("#list .verdict >> nth=0").to_have_text("searched")
    person.select_option("#opponent", "march")
    person.click("#search")
    person.sees("#summary").to_contain_text("march plays")
    person.sees("#list").not_to_contain_text("searched")


def test_marks_beside_another_engines_search_are_said_to_be_ours_and_unsearched(visit):
    person = visit(QUICK_GAME)
    person.route("**/api/search", lambda route: route.fulfill(json={**route.fetch().json(), "moves": []}))
    person.click("#search")
    person.sees("#summary").to_contain_text("The marks are those of mab-cmgs")
    person.sees("#list").not_to_contain_text("searched")


def test_a_line_ends_in_a_move(visit):
    line = "1... a6 2. Nf3 b6 3. Nc3 c6 4. d4 d6 5. e4 e6"
    person = visit(QUICK_GAME)
    person.route("**/api/search", lambda route: route.fulfill(json={**route.fetch().json(), "pv_san": line}))
    person.plays("a3")
    person.click("#why")
    person.sees("#reason").to_contain_text("expects 1... a6 2. Nf3 b6 3. Nc3, with")
    person.sees("#summary").to_have_text(re.compile(r"3\. Nc3 c6 4\. d4$"))


def test_the_strengths_lie_under_the_pieces(visit):
    person = visit(f"mode=replay&replay-player=march&fen={WAC_1}")
    person.check("#talk")
    person.sees("#round").to_be_visible()
    layers = person.locator("#board :is(.for-white, .for-black, use[data-square])")
    tags = layers.evaluate_all("(all) => all.map(({ tagName }) => tagName)")
    assert tags[0] == "g" and tags == sorted(tags)
    person.uncheck("#talk")
    person.sees("#board .for-white").to_have_count(0)
