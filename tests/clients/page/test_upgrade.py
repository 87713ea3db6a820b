"""Games and addresses in the first format. `first-format.json` is that page's store, with most marks left out."""

import json
from pathlib import Path

import pytest

STORE = json.loads(Path(__file__).with_name("first-format.json").read_text())
FILL = """(store) => new Promise((resolve) => {
    indexedDB.open("marchant").onsuccess = ({ target }) => {
        const transaction = target.result.transaction(Object.keys(store), "readwrite");
        for (const [name, rows] of Object.entries(store)) rows.forEach((row) => transaction.objectStore(name).put(row));
        transaction.oncomplete = resolve;
    };
})"""


def reopens(visit, players):
    person = visit("mode=replay&replay-player=march")
    assert person.lists_games() == []
    person.evaluate(FILL, {"games": STORE["games"], "titles": STORE["titles"]})
    before = person.lists_games()
    person.click("#open-library")
    person.locator("#stored .entry", has_text=players).click()
    person.sees("#near").to_contain_text(players.split(" – ")[0])
    assert person.lists_games() == before
    return person


def test_a_stored_game_of_play_has_its_players_result_marks_and_search(visit):
    person = reopens(visit, "You – mab-cmgs")
    assert person.downloads_tags("White", "Black", "Result") == ["You", "mab-cmgs", "0-1"]
    person.sees("#summary").to_contain_text("mab-cmgs plays")
    person.click("#back")
    person.sees("#summary").to_contain_text(f"mab-cmgs plays {STORE['answer']}")


def test_a_stored_file_has_its_own_scores_and_ours(visit):
    person = reopens(visit, "Müller – Øst")
    person.sees("#scored-by").to_contain_text("by plain")
    first, second = (" ".join(node.comments) for node in person.downloads_game().mainline())
    assert first.startswith("[%eval 7.77,30] Best by test. [%score ")
    assert second.startswith("[%eval #-9] [%score ")


@pytest.mark.parametrize("mode", ["play", "replay"])
def test_a_shared_address_has_its_players_and_result(visit, mode):
    person = visit(f"mode={mode}&opponent=march&side=black&game=1kz9&moves=e2e4,e7e5,g1f3&ply=2&resigned=1-0")
    assert person.downloads_tags("White", "Black", "Result") == ["march", "You", "1-0"]
    person.sees('#history [aria-current="true"]').to_have_text("e5")
    person.sees("#near").to_have_class("seat black")
