"""Plays 10,000 fast games in one process, watches its memory and threads, and replays every move with python-chess.

Usage: long_run.py MARCHANT
"""

import collections
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn

WORDS = "compare default,search.hash=1 mab-cmgs,search.hash=1 --nodes 100 --pairs 5000 --no-adjudication -q --out run"


def usage(pid: int) -> tuple[float, int]:
    """Resident megabytes, and threads."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status.get("VmRSS", "0").split()[0]) / 1024, int(status["Threads"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen([Path(sys.argv[1]).resolve(), *WORDS.split()], cwd=folder, stdout=subprocess.DEVNULL)
        samples = []
        while process.poll() is None:
            samples.append(usage(process.pid))
            time.sleep(1)
        print(f"exit {process.returncode} after {len(samples)} s")
        for tenth in range(10):
            megabytes, threads = zip(*samples[tenth * len(samples) // 10 : (tenth + 1) * len(samples) // 10])
            print(f"tenth {tenth + 1}: at most {max(megabytes):.1f} MB and {max(threads)} threads")
        endings: collections.Counter[str] = collections.Counter()
        with Path(folder, "run", "games.pgn").open() as games:
            while game := chess.pgn.read_game(games):
                endings["illegal" if game.errors else game.headers["Termination"]] += 1
        print(dict(endings))


main()
