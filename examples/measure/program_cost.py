"""What an agent program adds to a move, with sixteen pieces and three steps of mail, and how much of it is Marchant's.

    python examples/measure/program_cost.py BINARY
"""

import csv
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# Each piece writes to the next in a ring, so that every one has a turn in each step. The program reports its own
# processor time as each move ends, and the rest is Marchant's and the pipes'.
PROGRAM = f"""
import sys, time
sys.path.insert(0, {str(Path(__file__).resolve().parent.parent / "agents")!r})
from marchant import Piece, run

class Neighbour(Piece):
    def turn(self):
        friends = sorted([self.name, *(piece for piece in self.sees.values() if piece.startswith(self.game.color))])
        if self.step <= 3:
            self.send(friends[friends.index(self.name) - 1], "inform", {{"step": self.step}})

    def outcome(self, outcome):
        if self.role == "king":
            print("cpu", time.process_time())

run(Neighbour, name="ring", base="march")
"""


def main(marchant: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ring.py").write_text(PROGRAM)
        words = ["compare", "agents:./ring.py", "march", "--nodes=1", "--pairs=40", "--jobs=1", "--out=run"]
        told = subprocess.run([marchant, *words], cwd=folder, check=True, capture_output=True, text=True).stderr
        with Path(folder, "run", "moves.csv").open() as file:
            moves = list(csv.DictReader(file))
    clock = [1000 * float(line.split()[-1]) for line in told.splitlines() if ": cpu " in line]
    ring = [move for move in moves if move["player"] == "ring"]
    # Early in a game nearly all sixteen are on the board.
    early = [n for n, move in enumerate(ring) if n > 0 and 10 < int(move["ply"]) <= 20]
    of_base = [move for move in moves if move["player"] == "march" and int(move["ply"]) <= 20]
    base = statistics.median(float(move["time_ms"]) for move in of_base)
    more = statistics.median(float(ring[n]["time_ms"]) - base for n in early)
    ours = statistics.median(float(ring[n]["time_ms"]) - base - (clock[n] - clock[n - 1]) for n in early)
    print(f"Medians of {len(early)} moves: {more:.2f} ms over the base's {base:.2f}, of which {ours:.2f} is ours.")


main(str(Path(sys.argv[1]).resolve()))
