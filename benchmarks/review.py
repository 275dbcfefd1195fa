"""Times game review by length, or holds its labels against a much deeper search.

python -m benchmarks.review GAMES.pgn [--plies 40 80 160] [--games 2]
python -m benchmarks.review GAMES.pgn --plies 60 --deep 400000
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
from chess.engine import Score

from glassboard import api
from glassboard.engine.search import search
from glassboard.game.scale import Label, label

GRADES: list[Label | None] = [None, "inaccuracy", "mistake", "blunder"]


def timed(game: api.Game) -> float:
    started = time.perf_counter()
    api.review(game)
    return time.perf_counter() - started


def deep_scores(board: chess.Board, moves: list[str], nodes: int) -> tuple[Score, dict[str, Score]]:
    """The best score and those of `moves`, from searches that no busy machine cuts short."""
    lines = search(board, nodes=nodes, seconds=3600)
    if others := [move for move in moves if move != lines[0].move]:
        lines += search(board, nodes=nodes, seconds=3600, lines=len(others), among=others)
    return max(line.score for line in lines), {line.move: line.score for line in lines}


def grades(game: api.Game, nodes: int) -> Iterator[tuple[int, int]]:
    """For each move, the review's grade and a deep search's, from 0 (no label) to 3 (blunder)."""
    for ply, move in enumerate(api.review(game).moves):
        best, played = deep_scores(game.until(ply).board(), [move.move], nodes)
        yield GRADES.index(move.label), GRADES.index(label(best, played[move.move]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--plies", type=int, nargs="+", default=[40, 80, 160])
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--deep", type=int, help="nodes of the search to compare with")
    options = parser.parse_args()
    unused = iter(api.read(options.pgn.read_bytes()).games)  # A repeated game would be cached.
    for plies in options.plies:
        long_enough = (game.until(plies) for game in unused if len(game.moves) >= plies)
        games = list(islice(long_enough, options.games))
        if not options.deep:
            print(f"{plies} plies: {', '.join(f'{timed(game):.1f} s' for game in games)}")
            continue
        pairs = Counter(pair for game in games for pair in grades(game, options.deep))
        for apart in range(len(GRADES)):
            count = sum(n for (ours, deep), n in pairs.items() if abs(ours - deep) == apart)
            print(f"{apart} grades apart: {count} of {pairs.total()} moves")
        print(f"Labelled by either: {pairs.total() - pairs[0, 0]}")


if __name__ == "__main__":
    main()
