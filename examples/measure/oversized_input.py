"""Gives Marchant input past each stated limit, under a 1 GB memory cap, and times the refusal.

Usage: oversized_input.py MARCHANT
"""

import gzip
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GIGABYTE = 1 << 30
FILES = {
    "line.epd": b"x" * (64 << 20),
    "bomb.epd.gz": gzip.compress(b"x" * (64 << 20)) * 64,
    "plies.pgn": b"Nf3 Nf6 Ng1 Ng8\n" * 1_000_000,
    "tags.pgn": b"".join(b'[Tag%d "x"]\n' % number for number in range(1_000_000)),
    "variations.pgn": b"1. e4 " + b"(1. d4\n" * 1_000_000,
    "large.toml": b"# x\n" * (16 << 20),
    "large.json": b" \n" * (32 << 20),
    **{f"chain{number}.toml": b'extends = "chain%d.toml"\n' % (number + 1) for number in range(40)},
    "chain40.toml": b"",
}
CASES = {
    "a line": "suite line.epd",
    "a line of 4 GB, packed": "suite bomb.epd.gz",
    "plies": "suite plies.pgn",
    "tags": "suite tags.pgn",
    "variations": "suite variations.pgn",
    "a player file": "explain --player large.toml",
    "a chain of extends": "explain --player chain0.toml",
    "a weights file": "explain --player default,marks.weights=large.json",
    "hash": "analyse --player default,search.hash=65537",
    "hash past the cap": "analyse --player default,search.hash=2000",
    "threads": "analyse --player default,search.threads=257",
    "players": "compare " + " ".join(f"default,name=p{number}" for number in range(65)),
    "pairs": "compare default march --pairs 1000001",
    "jobs": "compare default march --jobs 1025",
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTE, GIGABYTE))


def main() -> None:
    marchant = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        for name, content in FILES.items():
            Path(folder, name).write_bytes(content)
        for case, words in CASES.items():
            started = time.monotonic()
            done = subprocess.run([marchant, *words.split()], cwd=folder, capture_output=True, text=True, preexec_fn=cap_memory)
            cause = done.stderr.partition("\n")[0][:110]
            print(f"{case:24} {1000 * (time.monotonic() - started):4.0f} ms  exit {done.returncode}  {cause}")


main()
