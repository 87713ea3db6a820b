"""Fits the two constants of `UCI_ShowWDL` to the scores and results in a match's games: python fit_wdl.py GAMES.pgn"""

import math
import re
import sys
from collections import Counter
from itertools import product

import chess.pgn

SCORE = re.compile(r"([+-]?\d+\.\d+)/\d+")
WHITE_RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}


def scored_moves(path: str) -> Counter[tuple[int, int]]:
    """How often each score, to ten centipawns, went with each result for the side that gave it."""
    counts: Counter[tuple[int, int]] = Counter()
    with open(path, encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            for node in game.mainline():
                if (score := SCORE.match(node.comment)) and abs(float(score[1])) < 10:
                    mover = -1 if node.turn() == chess.WHITE else 1
                    counts[10 * round(10 * float(score[1])), mover * WHITE_RESULTS[game.headers["Result"]]] += 1
    return counts


def log_likelihood(counts: Counter[tuple[int, int]], even_odds: int, spread: int) -> float:
    total = 0.0
    for (score, result), count in counts.items():
        win, loss = (1 / (1 + math.exp((even_odds - lead) / spread)) for lead in (score, -score))
        total += count * math.log(max({1: win, 0: 1 - win - loss, -1: loss}[result], 1e-12))
    return total


def main(path: str) -> None:
    counts = scored_moves(path)
    even_odds, spread = max(product(range(5, 400, 5), repeat=2), key=lambda pair: log_likelihood(counts, *pair))
    print(f"{counts.total()} moves: even odds at {even_odds}, spread {spread}")


if __name__ == "__main__":
    main(sys.argv[1])
