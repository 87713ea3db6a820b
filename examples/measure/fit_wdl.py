"""Fits the two constants of `UCI_ShowWDL` to the scores and results in a match's games: python fit_wdl.py GAMES.pgn"""

import math
import re
import sys
from collections import Counter
from itertools import product
from pathlib import Path

# `compare` numbers every move: with one dot for White, and three for Black.
SCORED_MOVE = re.compile(r"\d(\.+)\s+\S+\s+\{([+-]?\d+\.\d+)/")
WHITE_RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}


def scored_moves(path: str) -> Counter[tuple[int, int]]:
    """How often each score, to ten centipawns, went with each result for the side that gave it."""
    counts: Counter[tuple[int, int]] = Counter()
    for game in Path(path).read_text(encoding="utf-8").split("[Event ")[1:]:
        result = next(value for tag, value in WHITE_RESULTS.items() if f'[Result "{tag}"]' in game)
        for dots, pawns in SCORED_MOVE.findall(game):
            if abs(float(pawns)) < 10:
                counts[10 * round(10 * float(pawns)), result if dots == "." else -result] += 1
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
