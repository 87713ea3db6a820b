"""Write Marchant's pieces in Python. Copy this file beside your program; docs/agents.md is the manual.

    from marchant import Piece, run

    class Scout(Piece):
        def turn(self) -> None:
            for move in self.moves:
                self.mark(move, move.mark + move.facts["to.rank"])

    run(Scout, base="march", who=["knight"])
"""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Option:
    """A parameter that studies can vary, and with a `step` tuners can tune. It is whole if all its figures are."""

    default: float
    min: float | None = None
    max: float | None = None
    step: float | None = None


@dataclass(frozen=True)
class Move:
    uci: str
    san: str
    to: str
    """The square on which the piece lands."""
    mark: float
    """What the base would say."""
    facts: Mapping[str, float]
    """All that `marchant config facts` lists."""


@dataclass(frozen=True)
class Letter:
    id: int
    sender: str
    performative: str
    content: Any
    reply_to: int | None


@dataclass(frozen=True)
class Outcome:
    """What God made of the proposals. `marks` and `verdicts` are by move, for all the side's pieces."""

    ply: int
    played: str
    piece: str
    score: Mapping[str, int]
    marks: Mapping[str, float]
    verdicts: Mapping[str, str]


@dataclass(frozen=True)
class Game:
    color: str
    options: Mapping[str, Any]
    random: random.Random
    """Seeded by Marchant, so that a match can be repeated."""


class Piece:
    """One piece, from its first turn to the end of a game. Before each turn it is told all of the following."""

    ply: int
    step: int
    budget: int
    """How many more messages it may send in this move."""
    role: str
    square: str
    sees: Mapping[str, str]
    """The pieces in sight, by square."""
    threatened_by: Sequence[str]
    protected_by: Sequence[str]
    moves: Sequence[Move]
    inbox: Sequence[Letter]

    def __init__(self, name: str, game: Game) -> None:
        self.name = name
        self.game = game
        self._answer: Json = {}

    def turn(self) -> None:
        """Its chance to act: in step 1 of each move, and in each later step in which it has mail."""

    def outcome(self, outcome: Outcome) -> None:
        """Its side has moved. A piece that has been captured hears no more."""

    def result(self, result: str, termination: str) -> None:
        """The game has ended in `1-0`, `0-1` or `1/2-1/2`."""

    def letters(self, performative: str) -> list[Letter]:
        return [letter for letter in self.inbox if letter.performative == performative]

    def send(self, to: str, performative: str, content: Any = None, reply_to: int | None = None) -> None:
        """Writes to a piece, a role or `friends`. The letter arrives in the next step."""
        letter = {"to": to, "performative": performative, "content": content, "reply_to": reply_to}
        self._answer.setdefault("send", []).append(letter)

    def reply(self, letter: Letter, performative: str, content: Any = None) -> None:
        self.send(letter.sender, performative, content, letter.id)

    def mark(self, move: Move | str, value: float) -> None:
        """Replaces the mark of one of its own moves."""
        self._answer.setdefault("marks", {})[move if isinstance(move, str) else move.uci] = value

    def aim(self, goals: Mapping[str, float]) -> None:
        """Until it aims again, its moves to these squares gain so much, at every node of the search."""
        self._answer["goals"] = dict(goals)

    def _take_turn(self, said: Json) -> Json:
        self.ply, self.step, self.budget = said["ply"], said["step"], said["budget"]
        self.role, self.square, self.sees = said["role"], said["square"], said["sees"]
        self.threatened_by, self.protected_by = said["threatened_by"], said["protected_by"]
        self.moves = [Move(own["uci"], own["san"], own["to"], own["mark"], own["facts"]) for own in said["moves"]]
        self.inbox = [
            Letter(own["id"], own["from"], own["performative"], own["content"], own["reply_to"])
            for own in said["inbox"]
        ]
        self.turn()
        answer, self._answer = self._answer, {}
        return answer


def run(
    make: Callable[[str, Game], Piece],
    *,
    name: str | None = None,
    base: str | None = None,
    who: Sequence[str] | None = None,
    options: Mapping[str, Option] | None = None,
) -> None:
    """Serves one colony until Marchant closes the pipe. `make` is a subclass of `Piece`, or gives one."""
    # `print` would otherwise be taken for an answer.
    pipe, sys.stdout = sys.stdout, sys.stderr
    pieces: dict[str, Piece] = {}
    for line in sys.stdin:
        said = json.loads(line)
        answer: Json = {}
        if said["type"] == "hello":
            declared = {key: vars(option) for key, option in (options or {}).items()}
            answer = {"name": name, "base": base, "who": who, "options": declared}
        elif said["type"] == "game":
            game = Game(said["color"], said["options"], random.Random(said["seed"]))
            pieces = {}
        elif said["type"] == "turn":
            if said["piece"] not in pieces:
                pieces[said["piece"]] = make(said["piece"], game)
            answer = pieces[said["piece"]]._take_turn(said)
        elif said["type"] == "outcome":
            marks, verdicts = ({own["uci"]: own[key] for own in said["moves"]} for key in ("mark", "verdict"))
            outcome = Outcome(said["ply"], said["played"], said["piece"], said["score"], marks, verdicts)
            for piece in pieces.values():
                if piece.ply == outcome.ply:
                    piece.outcome(outcome)
        elif said["type"] == "result":
            for piece in pieces.values():
                piece.result(said["result"], said["termination"])
        pipe.write(json.dumps(answer, allow_nan=False) + "\n")
        pipe.flush()
