"""Stockfish's best lines in a position."""

from collections.abc import Iterable
from dataclasses import dataclass

import chess
from chess.engine import INFO_PV, INFO_SCORE, Cp, Limit, Mate, Score, SimpleEngine

from glassboard.engine import pool
from glassboard.game import scale


@dataclass(frozen=True)
class Line:
    """A move and the play that follows it, scored for the side that makes the move."""

    move: str
    moves: list[str]
    win_chance: float
    centipawns: int | None
    mate: int | None
    """Moves to mate: positive when the mover gives it."""
    depth: int

    @property
    def score(self) -> Score:
        return Cp(self.centipawns or 0) if self.mate is None else Mate(self.mate)


def search(
    board: chess.Board,
    *,
    nodes: int | None = None,
    depth: int | None = None,
    seconds: float = 5.0,
    lines: int = 1,
    among: Iterable[str] | None = None,
    session: object = None,
) -> list[Line]:
    """The best `lines` moves, best first; none in mate or stalemate. `among` limits the choice.

    The first limit reached ends the search. One ended by `nodes` or `depth` gives the same result
    every time, unless it shares a `session`: those keep the hash table of the previous search.
    """
    if not any(board.legal_moves):
        return []
    limit = Limit(nodes=nodes, depth=depth, time=seconds)
    root_moves = None if among is None else [chess.Move.from_uci(move) for move in among]

    def analyse(engine: SimpleEngine) -> list[Line]:
        found: dict[str, Line] = {}
        for info in engine.analyse(
            board,
            limit,
            multipv=lines,
            root_moves=root_moves,
            game=object() if session is None else session,
            info=INFO_SCORE | INFO_PV,
        ):
            if moves := [move.uci() for move in info.get("pv", [])]:
                score = info["score"].relative
                chance = scale.win_chance(score)
                line = Line(moves[0], moves, chance, score.score(), score.mate(), info["depth"])
                found.setdefault(line.move, line)
        return sorted(found.values(), key=lambda line: line.score, reverse=True)

    return pool.run(analyse)
