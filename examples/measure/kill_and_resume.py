"""Kills a match, a study and each kind of tuning at 20 random moments, and checks that each ends as an unbroken run does.

Usage: kill_and_resume.py MARCHANT
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KILLS = 20
DATA = "[[data]]\nteacher = 'default'\nlimit = 'nodes=500'\npositions = 20000\n"
GAMES = "[games]\nlimit = 'nodes=1000'\npairs = {}\n[check]\npairs = 10\n"
RECIPES = {
    "sweep": "base = 'mab-cmgs'\nparameters = [{ key = 'select.keep', values = [3, 9, 27] }]\n" + GAMES.format(40),
    "spsa": "base = 'default'\nparameters = ['select.probability.*']\n" + GAMES.format(96),
    "fit-marks": "base = 'plain-pruned'\nparameters = ['marks.weights']\n" + DATA + "[fit]\nepochs = 20\n",
    "fit-eval": "base = 'plain'\nparameters = ['eval.weights']\n" + DATA + "[fit]\nepochs = 200\n",
    "train": "base = 'default'\n" + DATA + "[train]\neval.epochs = 40\nmarks.epochs = 20\n[check]\nlimit = 'nodes=1000'\npairs = 10\n",
}
STUDY = "limit = 'nodes=1000'\npairs = 25\n[[questions]]\ntitle = 'Sight'\nbase = 'default'\nvary = { 'marks.*.radius' = [1, 2, 3, 4] }\n"
RESULTS = ["player.toml", "marks.json", "eval.json", "marks.network", "eval.network", "paths.csv", "results.md"]


def outcome(folder: Path) -> object:
    """What a run came to, without its times and paths."""
    if (folder / "pairs.jsonl").exists():
        pairs = [json.loads(line)["pair"] for line in (folder / "pairs.jsonl").read_text().splitlines()]
        return sorted((pair["index"], str(pair["games"])) for pair in pairs), json.loads((folder / "results.json").read_text())["results"]
    return [path.read_bytes() for name in RESULTS if (path := folder / name).exists()]


def drill(marchant: str, words: list[str], chance: random.Random) -> str:
    with tempfile.TemporaryDirectory() as whole, tempfile.TemporaryDirectory() as broken:
        command = [marchant, *words, "-q", "--out", "run"]
        started = time.monotonic()
        subprocess.run(command, cwd=whole, check=True, stdout=subprocess.DEVNULL)
        length, kills = time.monotonic() - started, 0
        while kills < KILLS:
            process = subprocess.Popen(command, cwd=broken, stdout=subprocess.DEVNULL)
            try:
                # A run that gets to its end is killed again as it goes over its finished work.
                assert process.wait(chance.uniform(0, 2.5 * length / KILLS)) == 0
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                kills += 1
        subprocess.run(command, cwd=broken, check=True, stdout=subprocess.DEVNULL)
        return "the same" if outcome(Path(whole, "run")) == outcome(Path(broken, "run")) else "DIFFERENT"


def main() -> None:
    marchant, chance = str(Path(sys.argv[1]).resolve()), random.Random(1)
    print("compare:", drill(marchant, ["compare", "default", "conventional", "--nodes", "1000", "--pairs", "100"], chance))
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(STUDY)
        print("study:", drill(marchant, ["study", str(study)], chance))
        for method, text in RECIPES.items():
            recipe = Path(folder, "recipe.toml")
            recipe.write_text(f"method = '{method}'\n{text}")
            print(f"{method}:", drill(marchant, ["tune", str(recipe)], chance))


main()
