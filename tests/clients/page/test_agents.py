"""Parameters, the editor of behaviours, and the colony talking."""

import json

import pytest
from driver import WAC_1, marchant

import chess

EDGE = '[behaviours.edge]\nwho = ["knight"]\nwhen = "to.file == 1"\nweight = 50\n'
HEARS = '[behaviours.listen]\nwhen = "heard.hello"\n'


def test_a_value_out_of_range_is_an_error_and_nothing_is_saved(visit):
    person = visit("mode=tune")
    person.fill('[id="select.keep"]', "9999")
    person.sees('.control:has([id="select.keep"]) .problem').to_contain_text("It must be a whole number from")
    person.click("#tune-save")
    person.sees("#alert").to_contain_text("Nothing was downloaded, because of select.keep")


def test_another_base_asks_before_edits_are_discarded(visit):
    person = visit("mode=tune")
    person.fill('[id="select.keep"]', "1")
    person.once("dialog", lambda question: question.dismiss())
    person.select_option("#tune-base", "march")
    person.sees("#tune-base").to_have_value("mab-cmgs")
    person.sees("#list tr.pruned").to_have_count(19)
    person.once("dialog", lambda question: question.accept())
    person.select_option("#tune-base", "default")
    person.sees("#summary").to_contain_text("The marks of default,")


def test_a_parameter_is_found_by_its_labels_words(visit):
    person = visit("mode=tune&tune-base=default")
    person.fill("#tune-filter", "message loss")
    person.sees('[id="agents.message_loss"]').to_be_visible()


def test_a_behaviour_acts_as_it_is_typed_and_its_download_marks_the_same(visit, tmp_path):
    person = visit("mode=tune")
    person.click("#editor > summary")
    person.fill("#tables", EDGE)
    person.sees("#list tbody tr:first-child th").to_have_text("Na3")
    person.reload()
    person.sees("#tables").to_have_value(EDGE)
    person.sees("#list tbody tr:first-child th").to_have_text("Na3")
    (tmp_path / "mine.toml").write_text(person.downloads("#tune-save"))
    moves = json.loads(marchant("explain", "--player", tmp_path / "mine.toml", "--json"))["moves"]
    person.sees("#list tbody th").to_have_text([move["san"] for move in moves])
    assert moves[0]["terms"]["edge"] == 50


def test_a_mistake_is_shown_at_its_place_and_stops_a_download(visit):
    person = visit("mode=tune")
    person.click("#editor > summary")
    person.fill("#tables", EDGE.replace("to.file == 1", "1 == to.fiel"))
    person.sees("#tables-status").to_contain_text("Line 3, column 14")
    person.sees("#tables-copy mark").to_have_text("to.fiel")
    person.click("#tune-save")
    person.sees("#alert").to_contain_text("Nothing was downloaded")
    person.reload()
    person.sees("#tables-copy mark").to_have_text("to.fiel")


@pytest.mark.parametrize(
    ("text", "line"),
    [("[behavior.a]\n\nweight = 1", 1), ("[marks.knigt]\nradius = 2", 1), ("[select]\nkep = 2", 2)],
)
def test_a_mistyped_name_is_underlined_on_its_own_line(visit, text, line):
    person = visit("mode=tune")
    person.click("#editor > summary")
    person.fill("#tables", text)
    person.sees("#tables-status").to_contain_text(f"Line {line}:")
    person.sees("#tables-copy mark").to_have_text(text.splitlines()[line - 1])


def test_the_editor_warns_of_an_individual_that_the_game_lacks(visit):
    person = visit("mode=tune")
    person.click("#editor > summary")
    person.fill("#tables", "[marks.pieces.white-knight-c3]\nradius = 2")
    person.sees("#absentees").to_contain_text("This game has no white-knight-c3")
    person.fill("#tables", "[marks.pieces.white-knight-b1]\nradius = 2")
    person.sees("#absentees").to_be_empty()


def test_changes_to_a_player_outlast_the_window_and_a_link_asks_before_it_replaces_them(visit, address):
    person = visit("mode=tune&tune-base=march")
    person.click("#editor > summary")
    person.fill("#tables", EDGE)
    person.sees("#list tbody tr:first-child th").to_have_text("Na3")
    later = type(person)(person.context.new_page())
    later.goto(f"{address}#mode=tune")
    later.sees("#tune-base").to_have_value("march")
    later.sees("#tables").to_have_value(EDGE)
    with later.expect_event("dialog") as question:
        later.once("dialog", lambda own: own.dismiss())
        later.goto(f"{address}#mode=tune&tune-base=mab-cmgs&select.keep=2")
    assert "Discard your changes to march?" in question.value.message
    later.sees("#tables").to_have_value(EDGE)


def test_every_example_is_sound_and_a_new_trail_is_drawn(visit):
    person = visit("mode=tune&moves=g1f3,g8f6,b1c3")
    person.click("#editor > summary")
    for example in person.locator("#examples button").all():
        example.click()
    person.sees("#heat").to_have_value("trail:seen")
    person.sees("#tables-status").to_be_empty()
    person.click("#facts-box summary")
    person.locator("#facts button", has_text="to.rank").first.click()
    assert person.input_value("#tables").endswith("to.rank")


def test_a_round_is_stepped_through_from_strengths_to_gods_order(visit):
    person = visit(f"mode=replay&replay-player=full-width&fen={WAC_1}")
    person.check("#talk")
    person.sees("#round-caption").to_contain_text("tells the Board")
    person.click("#round-next")
    person.clicks("f6")
    person.sees("#mail").to_contain_text("From the black pawn on g7: I threaten you")
    person.sees("#mail").to_contain_text("From the white rook on f1: I protect you")
    person.sees("#talking .threatened:not(.faint)").to_have_count(2)
    person.click("#search")
    person.get_by_role("button", name="Order").click()
    person.sees("#round-caption").to_contain_text("orders Qg6")
    person.sees("#talking .move").to_have_count(1)


def test_a_logs_round_is_the_same_with_its_messages_or_without(visit, tmp_path):
    counts = []
    for name, flags, remark in [("all", ["--messages"], "messages in the log"), ("few", [], "marks are the log's")]:
        player = "call-for-help,agents.message_loss=0.3"
        game = ["--white", player, "--fen", WAC_1, "--depth", "1", "--seed", "1"]
        marchant("selfplay", *game, "--log", tmp_path / f"{name}.jsonl", *flags)
        person = visit("mode=replay")
        person.check("#talk")
        person.set_input_files("#file", tmp_path / f"{name}.jsonl")
        person.sees("#round-caption").to_contain_text(remark)
        for step, kinds in [("Threats", [".threatened", ".protected", ".lost"]), ("Signals", [".signal:not(.lost)"])]:
            person.get_by_role("button", name=step).click()
            counts += [person.locator(f"#talking {kind}").count() for kind in kinds]
    assert counts[:4] == counts[4:]
    assert all(counts)


@pytest.mark.parametrize("flags", [[], ["--messages"]])
def test_a_logs_own_threats_and_signals_are_drawn_with_messages_off(visit, tmp_path, flags):
    log, player = tmp_path / "game.jsonl", tmp_path / "deaf.toml"
    player.write_text('extends = "march"\n[agents]\nmessage_loss = 0.5\n[signals.hello]\nwho = ["knight"]\n' + HEARS)
    marchant("selfplay", "--white", player, "--black", "march", "--fen", WAC_1, "--depth", "1", "--log", log, *flags)
    first = next(line for line in map(json.loads, log.read_text().splitlines()) if line["event"] == "move")
    board = chess.Board(WAC_1)
    threats = {
        (chess.square_name(attacker), chess.square_name(square))
        for square, piece in board.piece_map().items()
        for attacker in board.attackers(not piece.color, square)
    }
    arrived = threats - {(lost["from"], lost["to"]) for lost in first["lost"]}
    assert arrived < threats and first["signals"]
    person = visit("mode=replay&replay-player=plain")
    person.set_input_files("#file", log)
    person.sees("#summary").to_contain_text("deaf plays")
    person.sees("#picture .threat").to_have_count(len(arrived))
    person.sees("#picture .signal").to_have_count(len(first["signals"]))


def test_with_messages_on_a_click_opens_an_enemys_inbox_and_a_drag_captures(visit):
    person = visit("mode=replay&replay-player=march&moves=e2e4,d7d5")
    person.check("#talk")
    person.sees("#round").to_be_visible()
    person.clicks("e4", "d5")
    person.sees("#mail").to_contain_text("The inbox of the black pawn on d5")
    person.mouse.move(*person.centre("e4"))
    person.mouse.down()
    person.mouse.move(*person.centre("d5"))
    person.mouse.up()
    person.sees_plies(3)
