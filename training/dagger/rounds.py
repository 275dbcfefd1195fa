"""One round of DAgger's data: play, then relabel the errors and the positions they lead to."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import chess
from chess.engine import Cp

from glassboard.game import scale
from glassboard.players.dagger import trace
from training.dagger import traces
from training.dagger.student import Student
from training.dagger.traces import Example
from training.exam import Problem
from training.labels import Position
from training.moves import NUMBERS
from training.teacher import teacher


def corrections(student: Student, roots: Sequence[Position]) -> Iterator[Example]:
    """Stockfish's trace, twice, for each root where the model commits another move, and once for
    the position that the model's move reaches."""
    with teacher() as stockfish:
        for root, text in student.write(roots).items():
            board = chess.Board(root.fen)
            right = traces.relabel(stockfish, board)
            move = _committed(board, text)
            if move and move.uci() == right.best_move:
                continue
            yield from (right, right)
            if move:
                board.push(move)
                if any(board.legal_moves):
                    yield traces.relabel(stockfish, board)


def report(student: Student, exam: Sequence[Problem]) -> str:
    """How the model does with no help from the player. An illegal move agrees with nothing."""
    written = student.write([problem.position for problem in exam])
    formed, agrees, losses = 0, 0, []
    for problem in exam:
        position = problem.position
        formed += traces.is_well_formed(written[position])
        if move := _committed(chess.Board(position.fen), written[position]):
            agrees += move.uci() == problem.best
            scores = dict(zip(position.moves.tolist(), position.scores.tolist(), strict=True))
            losses.append(scale.loss(Cp(max(scores.values())), Cp(scores[NUMBERS[move.uci()]])))
    lost = f", win chance lost by a legal move {100 * fmean(losses):.1f} points" if losses else ""
    return (
        f"well formed {formed / len(exam):.1%}, legal {len(losses) / len(exam):.1%}, "
        f"Stockfish's move {agrees / len(exam):.1%}{lost}"
    )


def _committed(board: chess.Board, text: str) -> chess.Move | None:
    return trace.legal_move(board, trace.parse(text).move or "")
