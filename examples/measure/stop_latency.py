"""Prints how long an engine takes from `stop` to `bestmove`: python stop_latency.py ENGINE [THREADS]"""

import random
import statistics
import subprocess
import sys
import time


def main(command: str, threads: str = "1") -> None:
    engine = subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)

    def ask(text: str, answer: str) -> float:
        started = time.perf_counter()
        print(text, file=engine.stdin)
        next(line for line in engine.stdout if line.startswith(answer))
        return 1000 * (time.perf_counter() - started)

    ask(f"setoption name Threads value {threads}\nisready", "readyok")
    delays: list[float] = []
    for _ in range(200):
        ask("go infinite", "info depth")
        time.sleep(random.uniform(0.005, 0.05))
        delays.append(ask("stop", "bestmove"))
    print(f"median {statistics.median(delays):.2f} ms, longest {max(delays):.2f} ms")
    engine.communicate("quit\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
