"""Times the page's request for marks on loopback: idle, and then while two searches run.

Usage: marks_latency.py MARCHANT
"""

import json
import statistics
import subprocess
import sys
import threading
import time
import urllib.request

MOVES = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4 c3d4 c5b4 b1c3 f6e4 e1g1 b4c3 d4d5 c3f6 f1e1 c6e7".split()
PLAYER = {"name": "default"}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(url: str, question: dict[str, object]) -> float:
    """The milliseconds that the answer took."""
    request = urllib.request.Request(url, json.dumps(question).encode(), {"Content-Type": "application/json"})
    started = time.perf_counter()
    DIRECT.open(request).read()
    return 1000 * (time.perf_counter() - started)


def time_marks(address: str) -> str:
    games = [{"moves": MOVES[: index % len(MOVES)]} for index in range(200)]
    times = [ask(address + "api/marks", {"player": PLAYER, "game": game}) for game in games]
    return f"median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms"


def main() -> None:
    server = subprocess.Popen([sys.argv[1], "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        print("idle:", time_marks(address))
        question = {"player": PLAYER, "game": {"moves": MOVES}, "movetime": 10_000}
        searches = [threading.Thread(target=ask, args=(address + "api/search", question)) for _ in range(2)]
        for search in searches:
            search.start()
        time.sleep(0.5)
        print("searching:", time_marks(address))
        assert all(search.is_alive() for search in searches), "the searches ended before the timing did"
        for search in searches:
            search.join()
    finally:
        server.terminate()


main()
