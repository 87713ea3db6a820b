"""Smith's contract net: a piece in danger calls for bids, and awards the task of saving it.

    marchant compare agents:examples/agents/contract_net.py march --nodes 1
"""

from __future__ import annotations

from collections.abc import Collection

from marchant import Letter, Move, Option, Piece, run


def offset(one: str, other: str) -> tuple[int, int]:
    return ord(other[0]) - ord(one[0]), ord(other[1]) - ord(one[1])


def between(one: str, other: str) -> list[str]:
    """The squares on the line from one to the other, if there is such a line."""
    files, ranks = offset(one, other)
    length = max(abs(files), abs(ranks))
    if files and ranks and abs(files) != abs(ranks):
        return []
    return [chr(ord(one[0]) + n * files // length) + chr(ord(one[1]) + n * ranks // length) for n in range(1, length)]


def reaches(role: str, forward: int, origin: str, target: str, occupied: Collection[str]) -> bool:
    files, ranks = offset(origin, target)
    straight, diagonal = not (files and ranks), abs(files) == abs(ranks)
    shapes = {
        "pawn": abs(files) == 1 and ranks == forward,
        "knight": abs(files * ranks) == 2,
        "bishop": diagonal,
        "rook": straight,
        "queen": straight or diagonal,
        "king": max(abs(files), abs(ranks)) == 1,
    }
    return shapes[role] and not any(square in occupied for square in between(origin, target))


class Contractor(Piece):
    """Every piece is a manager when it is in danger, and a bidder when a friend is."""

    stake = 0.0

    def turn(self) -> None:
        if self.step == 1:
            self.announce()
        for call in self.letters("cfp"):
            self.bid(call)
        if bids := self.letters("propose"):
            self.award(bids)
        for award in self.letters("accept-proposal"):
            move = next(move for move in self.moves if move.uci == award.content["move"])
            self.mark(move, move.mark + self.game.options["urgency"] * award.content["stake"])

    def announce(self) -> None:
        # A piece with no move has no facts, and a king in check needs no bargain.
        if not self.threatened_by or not self.moves or self.role == "king":
            return
        value, cheapest = self.moves[0].facts["me.value"], self.moves[0].facts["me.cheapest_threat"]
        self.stake = value - cheapest if self.protected_by else value
        if self.stake > 0:
            attackers = [square for square, piece in self.sees.items() if piece in self.threatened_by]
            task = {"square": self.square, "attackers": attackers, "guard_will_do": cheapest >= value}
            # It hears its own call, and bids to flee.
            self.send(self.name, "cfp", task)
            self.send("friends", "cfp", task)

    def bid(self, call: Letter) -> None:
        task, forward = call.content, 1 if self.game.color == "white" else -1
        attacker = task["attackers"][0] if len(task["attackers"]) == 1 else None

        def helps(move: Move) -> bool:
            removes = attacker is not None and (move.to == attacker or move.to in between(attacker, task["square"]))
            guards = task["guard_will_do"] and reaches(self.role, forward, move.to, task["square"], self.sees)
            return move.facts["move.exchange"] >= 0 and (call.sender == self.name or removes or guards)

        if best := max(filter(helps, self.moves), key=lambda move: move.mark, default=None):
            self.reply(call, "propose", {"move": best.uci, "worth": best.mark})

    def award(self, bids: list[Letter]) -> None:
        winner = max(bids, key=lambda bid: bid.content["worth"])
        self.reply(winner, "accept-proposal", {"move": winner.content["move"], "stake": self.stake})
        for bid in bids:
            if bid is not winner:
                self.reply(bid, "reject-proposal")


run(Contractor, name="contract-net", base="march", options={"urgency": Option(10.0, 0, 100, 4)})
