"""Times an analysis as a server runs it, or holds the flags against a much deeper search.

python -m benchmarks.analyse GAMES.pgn [--positions 4] [--models laya-mini maia-1500]
python -m benchmarks.analyse GAMES.pgn --positions 12 --flags 2000000
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from benchmarks.review import deep_scores
from glassboard import api
from glassboard.game.notation import numbered
from glassboard.measure.flags import flags

_MATE_CENTIPAWNS = 100_000


def time_analyses(positions: list[api.Game], models: list[str]) -> None:
    api.doctor(models)
    for position in positions:
        started = time.perf_counter()
        times = [time.perf_counter() - started for _ in api.analysing(position, models)]
        print(f"Stockfish's lines after {times[0]:.2f} s, everything after {times[-1]:.2f} s")


def check_flags(positions: list[api.Game], nodes: int) -> None:
    """Flag every legal move. A flag on a piece is doubtful if the move loses under a pawn."""
    raised: Counter[str] = Counter()
    doubtful = 0
    for position in positions:
        board = position.board()
        verdicts = api.analyse(position, ["stockfish"], 0).verdicts
        found = [(move, flag) for move in verdicts for flag in flags(board, move, verdicts)]
        raised.update(flag.kind for _, flag in found)
        pieces = [(move, flag) for move, flag in found if flag.kind.endswith("piece")]
        best, deep = deep_scores(board, sorted({move for move, _ in pieces}), nodes)
        for move, flag in pieces:
            high, low = (score.score(mate_score=_MATE_CENTIPAWNS) for score in (best, deep[move]))
            if high - low < 100:
                doubtful += 1
                print(f"{board.fen()} {numbered(board, [move])}: {flag.text}")
    print(f"{dict(raised)}; doubtful: {doubtful}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--positions", type=int, default=4)
    parser.add_argument("--models", nargs="+", default=["laya-mini", "lcm-mini", "dagger-mini"])
    parser.add_argument("--flags", type=int, help="nodes of the search to compare with")
    options = parser.parse_args()
    games = [game for game in api.read(options.pgn.read_bytes()).games if len(game.moves) > 30]
    positions = [game.until(len(game.moves) // 2) for game in games[: options.positions]]
    if options.flags:
        check_flags(positions, options.flags)
    else:
        time_analyses(positions, options.models)


if __name__ == "__main__":
    main()
