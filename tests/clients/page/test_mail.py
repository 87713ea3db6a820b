"""An agent program's mail on the page."""

import subprocess
from pathlib import Path

import pytest
from driver import MARCHANT

PROGRAM = Path(__file__).resolve().parents[3] / "examples" / "agents" / "contract_net.py"


@pytest.fixture
def address():
    command = [MARCHANT, "serve", "--port", "0", "--player", f"agents:{PROGRAM}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as own:
        yield next(word for word in own.stdout.readline().split() if word.startswith("http"))
        own.kill()


def test_mail_is_stepped_through_with_its_performative_and_content(visit):
    person = visit("mode=replay&replay-player=contract-net&moves=e2e4,e7e5,g1f3,b8c6,f1b5,a7a6")
    person.check("#talk")
    steps = ["Strengths", "Threats", "Marks", "Mail 1", "Mail 2", "Mail 3", "Decided", "Order"]
    person.sees("#round-steps button").to_contain_text(steps)
    person.get_by_role("button", name="Mail 1").click()
    person.sees("#talking .mail").to_have_count(16)
    person.clicks("b5")
    person.sees("#mail .now >> nth=0").to_contain_text('cfp {"square":"b5","attackers":["a6"]')
    person.click("#round-next")
    person.sees("#round-caption").to_contain_text("propose")
    person.get_by_role("button", name="Decided").click()
    person.sees("#mail .now").to_contain_text("To God: b5")
