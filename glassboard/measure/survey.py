"""Stockfish's score for every legal move, with the best few searched as deeply as on their own.

One search of all moves spends most of its nodes on bad ones, and misses combinations.
"""

from dataclasses import replace

import chess

from glassboard.engine.search import Line, search
from glassboard.measure.table import TOP_MOVES


def top_lines(board: chess.Board, nodes: int, seconds: float) -> list[Line]:
    return search(board, nodes=nodes, seconds=seconds, lines=TOP_MOVES)


def all_lines(board: chess.Board, top: list[Line], nodes: int, seconds: float) -> list[Line]:
    """`top` and then every other legal move, best first.

    The deeper search has shown that none of the others beats the last of `top`, so none may.
    """
    known = {line.move for line in top}
    others = [move.uci() for move in board.legal_moves if move.uci() not in known]
    if not others:
        return top
    bound = top[-1]
    rest = search(board, nodes=nodes, seconds=seconds, lines=len(others), among=others)
    return top + [
        replace(bound, move=line.move, moves=line.moves) if line.score > bound.score else line
        for line in rest
    ]
