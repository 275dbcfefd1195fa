"""The openings of a match. Each is played twice, with colours swapped, and never again.

Most models always answer a position with the same move, so a repeated opening would be the same
game counted twice, and the interval would claim more than is known.
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from glassboard.engine.search import search
from glassboard.errors import InputError
from glassboard.game import rules
from glassboard.game.read import continued, read
from glassboard.game.record import Game
from glassboard.paths import ASSETS

MOST_PLIES = 16

_BRANCH_NODES = 10_000
_BRANCH_LINES = 4
_SOUND = 0.05
"""The most win chance that a move which leaves the book may give up."""


def openings(count: int, source: str | bytes | None = None) -> tuple[list[Game], list[str]]:
    """`count` different openings, and notes on reading them. More never changes the first ones.

    They come from the games or positions in `source`, or else from the built-in book.
    """
    reading = None if source is None else read(source)
    games = (game.until(MOST_PLIES) for game in reading.games) if reading else _built_in()
    found = list(islice(_distinct(games), count))
    if len(found) < count:
        raise InputError(
            f"That needs {count:,} different openings, and there are {len(found):,}. "
            f"Play at most {2 * len(found):,} games, or give a file with more openings."
        )
    return found, reading.notes if reading else []


def _distinct(games: Iterator[Game]) -> Iterator[Game]:
    seen = set()
    for game in games:
        board = game.board()
        if board.epd() not in seen and not rules.outcome(board):
            seen.add(board.epd())
            yield replace(game, headers={k: v for k, v in game.headers.items() if k == "Opening"})


def _built_in() -> Iterator[Game]:
    """The book's lines, then sound ways of leaving them, the latest first."""
    book = tomllib.loads((ASSETS / "openings.toml").read_text(encoding="utf-8"))
    lines = [
        continued(Game(headers={"Opening": name}), line.replace("*", "").split())
        for name, line in book.items()
    ]
    random.Random(0).shuffle(lines)  # The book goes by family, and a short match needs a mixture.
    yield from lines
    known = {line.until(ply).board().epd() for line in lines for ply in range(MOST_PLIES + 1)}
    searched = set()
    for back in range(1, MOST_PLIES):
        for line in lines:
            stem = Game(moves=line.moves[:-back])
            if (board := stem.board()).epd() not in searched:
                searched.add(board.epd())
                best = search(board, nodes=_BRANCH_NODES, lines=_BRANCH_LINES)
                sound = (one for one in best if best[0].win_chance - one.win_chance < _SOUND)
                branches = (stem.after(one.move) for one in sound)
                yield from (game for game in branches if game.board().epd() not in known)
