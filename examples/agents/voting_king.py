"""The king commands, with no God: it hears the pieces' motions, puts the best to a vote, and orders the winner.

The base does not search, so the decision is wholly the pieces'. Each ranks the ballot by its own interest, and the king
adds the rankings by Borda's count.

    marchant compare agents:examples/agents/voting_king.py march --nodes 1
"""

from __future__ import annotations

from collections import Counter

from marchant import Json, Letter, Move, Option, Piece, run

ORDERED = 9999


class Subject(Piece):
    def turn(self) -> None:
        if self.step == 1 and self.moves:
            self.put_forward(max(self.moves, key=lambda move: (self.gain(move), move.mark)))
        for ballot in self.letters("query-ref"):
            motions = sorted(ballot.content, key=self.interest)
            self.reply(ballot, "inform-ref", [motion["move"] for motion in motions])
        for order in self.letters("request"):
            self.mark(order.content, ORDERED)

    def gain(self, move: Move) -> float:
        """The material that a move wins. A repetition gets the colony nowhere."""
        return move.facts["move.exchange"] - move.facts["move.repeats"]

    def put_forward(self, move: Move) -> None:
        motion = {"move": move.uci, "piece": self.name, "to": move.to, "gain": self.gain(move), "mark": move.mark}
        self.send(self.name if self.role == "king" else "king", "propose", motion)

    def interest(self, motion: Json) -> tuple[float, float]:
        """The common gain, and what the motion does for this piece: saves it, or takes away its only guard."""
        saves = motion["piece"] == self.name or self.sees.get(motion["to"]) in self.threatened_by
        abandons = list(self.protected_by) == [motion["piece"]]
        own = (saves - abandons) * self.game.options["selfishness"] if self.threatened_by else 0
        return motion["gain"] + own, motion["mark"]


class King(Subject):
    def turn(self) -> None:
        super().turn()
        if motions := self.letters("propose"):
            self.call_a_vote(motions)
        if votes := self.letters("inform-ref"):
            self.count(votes)

    def call_a_vote(self, motions: list[Letter]) -> None:
        ballot = sorted((motion.content for motion in motions), key=self.interest)[-self.game.options["ballot"] :]
        self.movers = {motion["move"]: motion["piece"] for motion in ballot}
        # Those in danger have most at stake, but the king cannot know who they are. It keeps one message for the order.
        for voter in [motion.sender for motion in motions][: max(self.budget - 1, 0)]:
            self.send(voter, "query-ref", ballot)

    def count(self, votes: list[Letter]) -> None:
        points: Counter[str] = Counter()
        for vote in votes:
            points.update({move: place for place, move in enumerate(vote.content)})
        [(move, _)] = points.most_common(1)
        self.send(self.movers[move], "request", move)


run(
    lambda name, game: (King if "king" in name else Subject)(name, game),
    name="voting-king",
    base="march",
    options={"ballot": Option(4, 1, 16, 1), "selfishness": Option(2.0, 0, 10, 1)},
)
