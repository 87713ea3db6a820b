"""The page shows what each message was worth, and what happens without it."""

import re

from driver import QUICK_GAME


def weighs_messages(visit):
    person = visit(QUICK_GAME)
    person.opens_tab("replay")
    person.pastes("6k1/5ppp/8/3n4/4P3/8/5PPP/6K1 w - - 0 1")
    person.check("#talk")
    person.get_by_role("button", name="Worth").click()
    person.sees("#mail li >> nth=0").to_contain_text("The pawn on e4 threatens the knight on d5: +")
    return person


def test_a_click_on_an_arrow_leaves_its_message_out_and_another_puts_it_back(visit):
    person = weighs_messages(visit)
    caption, marks = person.inner_text("#round-caption"), person.inner_text("#list")
    person.click('[data-route="e4d5"] .head')
    person.sees("#worth-e4d5").to_contain_text("left out")
    assert person.inner_text("#round-caption") != caption
    assert person.inner_text("#list") != marks
    person.sees("#overlay .selected").to_have_count(0)
    person.click('[data-route="e4d5"] .head')
    person.sees("#round-caption").to_have_text(caption)
    assert person.inner_text("#list") == marks


def test_a_mark_moves_by_what_its_message_was_worth(visit):
    person = weighs_messages(visit)
    person.select_option("#worth-to", "e4d5")
    person.sees("#round-caption").to_contain_text("The mark of exd5 is ")

    def number(selector):
        return float(re.search(r"(?:is|:) ([+−]?\d+(\.\d+)?)", person.inner_text(selector))[1].replace("−", "-"))

    whole, worth = number("#round-caption"), number("#worth-e4d5")
    person.press("#worth-e4d5", "Enter")
    person.sees("#worth-e4d5").to_contain_text("left out")
    person.sees("#worth-e4d5").to_be_focused()
    assert abs(whole - worth - number("#round-caption")) < 0.02


def test_all_messages_are_back_in_the_next_position(visit):
    person = weighs_messages(visit)
    person.click("#worth-e4d5")
    person.sees("#talking .lost").to_have_count(1)
    person.types("Kf1")
    person.sees("#status").to_contain_text("Black to move")
    person.sees("#talking .lost").to_have_count(0)
