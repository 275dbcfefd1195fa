"""Puts one server under load on loopback, through the same requests that the page sends.

    python -m benchmarks.load GAMES.pgn [--visitors 20] [--seconds 300]

The visitors play the light models with hints on, pausing as people do. Beside them one plays
real-size Laya, and one reviews a long game again and again.
"""

import argparse
import random
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from benchmarks import real_size
from benchmarks.browser import Server
from benchmarks.client import Page
from glassboard.game import export
from glassboard.game.read import read
from glassboard.game.record import Game
from glassboard.game.rules import outcome

LIGHT: list[dict[str, Any]] = [
    {"opponent": "maia-1500"},
    {"opponent": "lcm-mini"},
    {"opponent": "dagger-mini"},
    {"opponent": "stockfish"},
    {"opponent": "laya-mini", "seconds": 0},
]
PAUSE_SECONDS = (3.0, 9.0)


class Run:
    def __init__(self, url: str, seconds: float) -> None:
        self.url, self.end = url, time.monotonic() + seconds
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.faults: Counter[str] = Counter()

    def play(self, seed: int, choices: dict[str, Any]) -> None:
        """Random legal moves. Each reply must extend exactly the game that this visitor has."""
        rng, page, game = random.Random(seed), Page(self.url), Game()
        page.settle("set", **choices)
        while time.monotonic() < self.end:
            time.sleep(rng.uniform(*PAUSE_SECONDS))
            if outcome(game.board()):
                page.settle("new", color=True)
                game = Game()
            game = game.after(rng.choice(list(game.board().legal_moves)).uci())
            started, replied = time.perf_counter(), None
            for _ in page.act("move", text=game.moves[-1]):
                if replied is None and len(page.moves) > len(game.moves):
                    replied = time.perf_counter() - started
            if replied:
                self.times[choices["opponent"]].append(replied)
                game = game.after(page.moves[-1])
            if page.moves != game.moves or not game.board().is_valid():
                self.faults["games crossed or lost"] += 1
                return
            if not replied and not outcome(game.board()):
                self.faults["told that the server is busy"] += 1
                page.settle("undo")
                game = game.until(-1)

    def review(self, game: Game) -> None:
        page = Page(self.url)
        page.settle("show", tab="analyse")
        while time.monotonic() < self.end:
            game, started = game.until(-1), time.perf_counter()  # A new game, so none is cached.
            page.settle("load", text=export.pgn(game))
            if not page.settle("send", tab="analyse", review=True)["replies"][0]["ok"]:
                self.faults["reviews refused"] += 1
                return
            self.times["review"].append(time.perf_counter() - started)


def gigabytes(pid: int) -> float:
    server = psutil.Process(pid)
    return float(sum(p.memory_info().rss for p in [server, *server.children()]) / 1e9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    arguments = parser.parse_args()
    long_game = next(g for g in read(arguments.games.read_bytes()).games if len(g.moves) >= 160)
    with Server({"GLASSBOARD_WEIGHTS": str(real_size.prepare(arguments.games))}) as server:
        real_size.wait_until_loaded(server.process.pid)
        run, memory = Run(server.url, arguments.seconds), []
        with ThreadPoolExecutor(arguments.visitors + 2) as pool:
            tasks = [
                *(
                    pool.submit(run.play, n, LIGHT[n % len(LIGHT)])
                    for n in range(arguments.visitors)
                ),
                pool.submit(run.play, -1, {"opponent": "laya"}),
                pool.submit(run.review, long_game.until(161)),
            ]
            for _ in range(5):
                time.sleep(arguments.seconds / 5)
                memory.append(f"{gigabytes(server.process.pid):.2f}")
            for task in tasks:
                task.result()
        children = psutil.Process(server.process.pid).children()
    left = [p for p in psutil.wait_procs(children, 3)[1] if p.status() != psutil.STATUS_ZOMBIE]

    run.times["all light"] = [t for choices in LIGHT for t in run.times[choices["opponent"]]]
    print(f"{'seconds':14}{'count':>7}{'median':>8}{'95th':>8}{'slowest':>9}")
    for name, times in sorted(run.times.items()):
        late = sorted(times)[int(0.95 * len(times))]
        print(f"{name:14}{len(times):7}{statistics.median(times):8.2f}{late:8.2f}{max(times):9.2f}")
    print("Faults:", dict(run.faults) or "none")
    print("GB in use at each fifth of the run:", *memory)
    print("Processes left behind:", len(left))


if __name__ == "__main__":
    main()
