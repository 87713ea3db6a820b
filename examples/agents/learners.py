"""Pieces that learn within a game, from what God made of their proposals.

The piece whose move was played tells its friends what that move was like. Each piece that had marked a move of its own
higher then shifts its weights from that move's facts towards the chosen one's, as a perceptron does.

    marchant compare agents:examples/agents/learners.py mab-cmgs,select.keep=4 --nodes 2000
"""

from __future__ import annotations

from marchant import Game, Move, Option, Outcome, Piece, run

FACTS = ["move.exchange", "move.captures", "move.checks", "to.enemies", "to.friends", "me.threats", "move.repeats"]


def features(move: Move) -> list[float]:
    return [max(-3.0, min(move.facts[name], 3.0)) for name in FACTS]


class Learner(Piece):
    def __init__(self, name: str, game: Game) -> None:
        super().__init__(name, game)
        self.weights = [0.0] * len(FACTS)
        self.chosen: list[float] | None = None
        """Its move that God has just played."""
        self.passed_over: list[float] | None = None
        """Its favourite, if God has just preferred a move with a lower mark."""

    def turn(self) -> None:
        if self.step == 1 and self.chosen:
            self.learn(self.chosen)
            self.send("friends", "inform", self.chosen)
        for lesson in self.letters("inform"):
            self.learn(lesson.content)
        for move in self.moves:
            self.mark(move, move.mark + sum(self.weights[n] * fact for n, fact in enumerate(features(move))))

    def learn(self, chosen: list[float]) -> None:
        for n, own in enumerate(self.passed_over or []):
            self.weights[n] += self.game.options["rate"] * (chosen[n] - own)

    def outcome(self, outcome: Outcome) -> None:
        self.chosen = next((features(move) for move in self.moves if move.uci == outcome.played), None)
        favourite = max(self.moves, key=lambda move: outcome.marks[move.uci], default=None)
        if favourite and outcome.marks[favourite.uci] > outcome.marks[outcome.played]:
            self.passed_over = features(favourite)
        else:
            self.passed_over = None


run(Learner, name="learners", base="mab-cmgs,select.keep=4", options={"rate": Option(0.5, 0, 5, 0.2)})
