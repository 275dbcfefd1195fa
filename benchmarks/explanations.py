"""The rollout and the rule-based writer on puzzles and on positions from real games.

python -m benchmarks.explanations DATA [--puzzles 300] [--per-theme 35] [--games 60] [--repeat 20]

The puzzles come from every second row of `puzzles.csv`; the rules were tuned on the other rows.
"""

import argparse
import csv
import multiprocessing
import random
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import chess

from glassboard.explain.rollout import rollout
from glassboard.explain.rules.writer import write
from glassboard.explain.tree import Rollout
from glassboard.game.read import read
from glassboard.game.record import Game

THEMES = {
    "fork": r"\bfork",
    "pin": r"\bpin(s|ned)?\b",
    "skewer": r"\bskewer",
    "discoveredAttack": r"\bdiscovered|double check",
    "hangingPiece": r"\bhanging",
    "mate": r"\b(check)?mate\b|\bmating",
}
"""What counts as naming each Lichess theme, in an explanation's first paragraph."""

_Puzzle = dict[str, str]


@dataclass(frozen=True)
class Run:
    game: Game
    rollout: Rollout
    text: str
    seconds: float

    @property
    def plies(self) -> int:
        return len(self.rollout.main) + sum(len(side.moves) for side in self.rollout.sides)


def run(game: Game) -> Run:
    started = time.perf_counter()
    tree = rollout(game)
    return Run(game, tree, write(game, tree), time.perf_counter() - started)


def puzzles(data: Path, count: int, per_theme: int, rng: random.Random) -> list[_Puzzle]:
    """`count` puzzles at random, then more of the rarer themes until each has `per_theme`."""
    with (data / "puzzles.csv").open() as file:
        rows = list(csv.DictReader(file))[1::2]
    rng.shuffle(rows)
    chosen = rows[:count]
    for theme in THEMES:
        short = per_theme - sum(_has(row, theme) for row in chosen)
        chosen += [row for row in rows if _has(row, theme) and row not in chosen][: max(0, short)]
    return chosen


def positions(data: Path, count: int, rng: random.Random) -> list[Game]:
    """One position from each of `count` games of all ratings."""
    games = [g for g in read((data / "games" / "all_ratings.pgn").read_bytes()).games if g.moves]
    return [game.until(rng.randrange(len(game.moves))) for game in rng.sample(games, count)]


def _has(row: _Puzzle, theme: str) -> bool:
    return theme in row["Themes"].split()


def _solves(row: _Puzzle, result: Run) -> bool:
    """As on Lichess, any mate in one is right."""
    first = result.rollout.main[0]
    mates = result.game.board().gives_checkmate(chess.Move.from_uci(first))
    return mates or first == row["Moves"].split()[1]


def _summary(name: str, runs: list[Run]) -> None:
    if runs:
        seconds = [result.seconds for result in runs]
        print(
            f"{name}: {len(runs)}, {sum(result.rollout.sharp for result in runs)} sharp, "
            f"{statistics.mean(result.plies for result in runs):.1f} plies in all, "
            f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for name, default in {"puzzles": 300, "per-theme": 35, "games": 60, "repeat": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    if run(Game()).rollout.rating is None:
        parser.error("Maia's weights are needed")

    rows = puzzles(options.data, options.puzzles, options.per_theme, rng)
    runs = [run(Game(row["FEN"], row["Moves"].split()[:1])) for row in rows]
    print(f"right first move: {sum(map(_solves, rows, runs))} of {len(rows)}")
    _summary("puzzles drawn at random", runs[: options.puzzles])
    _summary("all puzzles", runs)
    for theme, pattern in THEMES.items():
        named = [bool(re.search(pattern, result.text.split("\n\n")[0])) for result in runs]
        having = [said for row, said in zip(rows, named, strict=True) if _has(row, theme)]
        print(
            f"{theme}: named in {sum(having)} of {len(having)} with the theme, "
            f"{sum(named) - sum(having)} of {len(rows) - len(having)} without"
        )

    played = [run(game) for game in positions(options.data, options.games, rng)]
    _summary("game positions", played)
    _summary("the quiet ones", [result for result in played if not result.rollout.sharp])

    # A new process has neither the cached searches nor the same Stockfish.
    again = rng.sample(runs + played, options.repeat)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        repeats = zip(again, pool.map(run, [result.game for result in again]), strict=True)
        same = sum((a.rollout, a.text) == (b.rollout, b.text) for a, b in repeats)
    print(f"the same in a new process: {same} of {len(again)}")


if __name__ == "__main__":
    main()
