"""Stockfish's verdict on given moves, beside its own choice."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from glassboard.engine.search import Line, search
from glassboard.game import scale
from glassboard.game.record import Game

QUICK_NODES = 120_000
"""About 0.15 s of one core: hints that keep up with play."""


@dataclass(frozen=True)
class Verdict:
    """One move measured against the best."""

    line: Line
    loss: float
    label: scale.Label | None


@dataclass(frozen=True)
class Opinion:
    best: Line
    verdicts: dict[str, Verdict]
    """By move, best first. It holds Stockfish's choice and every move that was asked about."""


def opinion(game: Game, moves: Iterable[str] = (), *, nodes: int = QUICK_NODES) -> Opinion:
    """Judge legal `moves` at the end of `game`, which must not be mate or stalemate.

    All scores come from one search, so they can be compared. The same question always gets the
    same answer, and a repeated one costs nothing.
    """
    return _opinion(game.key, frozenset(moves), nodes)


@lru_cache(maxsize=512)
def _opinion(key: tuple[str, ...], moves: frozenset[str], nodes: int) -> Opinion:
    lines = [_favourite(key, nodes // 2)]
    among = sorted({lines[0].move, *moves})
    if len(among) > 1:
        # A long list would otherwise leave each move too shallow a search.
        budget = max(nodes // 2, len(among) * nodes // 20)
        board = Game(key[0], list(key[1:])).board()
        lines = search(board, nodes=budget, lines=len(among), among=among)
    best = lines[0].score
    return Opinion(
        lines[0],
        {
            line.move: Verdict(line, scale.loss(best, line.score), scale.label(best, line.score))
            for line in lines
        },
    )


@lru_cache(maxsize=512)
def _favourite(key: tuple[str, ...], nodes: int) -> Line:
    return search(Game(key[0], list(key[1:])).board(), nodes=nodes)[0]
