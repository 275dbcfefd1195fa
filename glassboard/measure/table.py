"""The table of moves by model: one row a move, with each model's own number beside Stockfish's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import chess

from glassboard.engine.opinion import Verdict
from glassboard.engine.search import Line
from glassboard.game.notation import san
from glassboard.game.scale import Label
from glassboard.players.thought import Candidate, Thought

TOP_MOVES = 3
"""How many favourites of each model, and of Stockfish, earn a row."""


@dataclass(frozen=True)
class Cell:
    """What one model made of one move."""

    rank: int
    """Its place among the model's candidates, from 1."""
    chosen: bool
    candidate: Candidate


@dataclass(frozen=True)
class Row:
    move: str
    san: str
    line: Line
    loss: float
    label: Label | None
    cells: dict[str, Cell]
    """By model id. A model that did not weigh this move has none."""


def table(
    board: chess.Board, thoughts: Sequence[Thought], verdicts: Mapping[str, Verdict]
) -> list[Row]:
    """The rows in the order of `verdicts`, which is Stockfish's, best first."""
    cells = {thought.model: _cells(thought) for thought in thoughts}
    shown = set(list(verdicts)[:TOP_MOVES])
    for column in cells.values():
        shown |= {move for move, cell in column.items() if cell.chosen or cell.rank <= TOP_MOVES}
    return [
        Row(
            move,
            san(board, move),
            verdict.line,
            verdict.loss,
            verdict.label,
            {model: column[move] for model, column in cells.items() if move in column},
        )
        for move, verdict in verdicts.items()
        if move in shown
    ]


def _cells(thought: Thought) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for candidate in [*thought.candidates, Candidate(thought.move)]:
        cell = Cell(len(cells) + 1, candidate.move == thought.move, candidate)
        cells.setdefault(candidate.move, cell)
    return cells
