"""Every tab, on small screens and in both themes. Set `SCREENSHOTS` to a folder to keep a picture of each."""

import os

import pytest
from driver import QUICK_GAME, ROOT, WAC_1

PHONE = {"has_touch": True, "is_mobile": True}
DEVICES = {
    "upright": {"viewport": {"width": 360, "height": 740}, **PHONE},
    "sideways": {"viewport": {"width": 740, "height": 360}, **PHONE},
    "laptop": {"viewport": {"width": 1280, "height": 720}},
}
TABS = ["play", "watch", "compare", "tune", "replay", "runs"]
LAST_DRAWN = {"compare": "#duel .card >> nth=1", "runs": "#run-list li >> nth=1"}
CUT_OFF = """(width) => [...document.querySelectorAll("button, select, input, textarea, .button, #board")]
    .filter((own) => own.checkVisibility() && !own.closest(".scroll, .unseen"))
    .filter((own) => own.getBoundingClientRect().left < 0 || own.getBoundingClientRect().right > width)
    .map((own) => own.id || own.textContent)"""
OUT_OF_VIEW = """(selectors) => selectors.filter((selector) => {
    const own = document.querySelector(selector);
    const { left, width, top, bottom } = own.getBoundingClientRect();
    return [top + 2, bottom - 2].some((y) => !own.contains(document.elementFromPoint(left + width / 2, y)));
})"""
FAINT = """async () => (await axe.run({ runOnly: ["color-contrast"] })).violations
    .flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => html + failureSummary))"""


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("device", DEVICES)
def test_everything_is_within_reach_and_legible(visit, device, theme):
    screen = DEVICES[device]["viewport"]
    person = visit(f"{QUICK_GAME}&fen={WAC_1}", color_scheme=theme, reduced_motion="reduce", **DEVICES[device])
    person.evaluate((ROOT / ".ci/node_modules/axe-core/axe.min.js").read_text())
    person.plays("Qf4")
    for tab in TABS:
        person.opens_tab(tab)
        person.sees(LAST_DRAWN.get(tab, "#list")).to_be_visible()
        if tab in ["tune", "replay"]:
            person.clicks("e5")
            person.set_checked("#talk", tab == "replay")
            person.sees("#round").to_be_visible(visible=tab == "replay")
        person.evaluate("scrollTo(0, 0)")
        if folder := os.environ.get("SCREENSHOTS"):
            person.screenshot(path=f"{folder}/{device}-{theme}-{tab}.png", full_page=device != "laptop")
        assert person.evaluate("document.documentElement.scrollWidth") <= screen["width"], tab
        assert person.evaluate(CUT_OFF, screen["width"]) == [], tab
        if board := person.locator("#board").bounding_box():
            assert board["width"] >= 0.6 * min(screen.values()), tab
            assert board["y"] + board["height"] <= screen["height"], tab
        if device == "laptop":
            assert person.evaluate(FAINT) == [], tab


@pytest.mark.parametrize("device", ["upright", "sideways"])
def test_moves_are_made_by_taps_and_by_a_finger_that_drags(visit, device):
    person = visit(QUICK_GAME, **DEVICES[device])
    for square in ["a2", "a3"]:
        person.touchscreen.tap(*person.centre(square))
    person.sees_plies(2)
    touch = person.context.new_cdp_session(person.page)
    for kind, squares in [("touchStart", ["g1"]), ("touchMove", ["g2"]), ("touchMove", ["f3"]), ("touchEnd", [])]:
        points = [dict(zip("xy", person.centre(square), strict=True)) for square in squares]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    person.sees("#history li:nth-child(3) button span").to_have_text("Nf3")
    person.once("dialog", lambda question: question.accept())
    person.tap("#resign")
    person.sees("#status").to_contain_text("resignation")


@pytest.mark.parametrize("device", DEVICES)
def test_the_board_the_step_buttons_and_what_they_change_are_in_view_together(visit, device):
    person = visit(f"mode=replay&replay-player=mab-cmgs&fen={WAC_1}", **DEVICES[device])
    person.evaluate("scrollTo(0, 0)")
    assert person.evaluate(OUT_OF_VIEW, ["#board", "#forward", "#list tbody tr"]) == []
    person.check("#talk")
    person.sees("#round").to_be_visible()
    person.clicks("f6")
    for step in ["Strengths", "Threats", "Marks"]:
        person.get_by_role("button", name=step).click()
        person.evaluate("scrollTo(0, 0)")
        assert person.evaluate(OUT_OF_VIEW, ["#board", "#forward", "#round", "#mail .now"]) == [], step
    if device != "laptop":
        person.evaluate("document.querySelector('#list tbody tr').scrollIntoView({ block: 'nearest' })")
    assert person.evaluate(OUT_OF_VIEW, ["#board", "#round-steps", "#list tbody tr"]) == []
    person.locator("#download").focus()
    assert person.evaluate(OUT_OF_VIEW, ["#board", "#forward", "#download"]) == []
