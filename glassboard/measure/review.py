"""Game review: Stockfish's verdict on every move, each side's accuracy, and an annotated PGN."""

import os
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal

import chess

from glassboard.engine.opinion import opinion
from glassboard.engine.search import Line, search
from glassboard.errors import InputError
from glassboard.game import export, scale
from glassboard.game.notation import move_number, san
from glassboard.game.record import Game
from glassboard.game.scale import Label
from glassboard.measure.accuracy import move_accuracy, side_accuracy, weights

_NODES = 120_000
_SURPRISE = 0.10
_WORKERS = min(4, os.cpu_count() or 1)
_UPDATE_SECONDS = 0.25
_HISTORY_PLIES = 100
_BETTER_LINE_PLIES = 8


@dataclass(frozen=True)
class ReviewedMove:
    move: str
    san: str
    number: str
    """`12.` for White and `12...` for Black."""
    side: Literal["white", "black"]
    loss: float
    label: Label | None
    accuracy: float
    win_chance: float
    """The mover's, after the move."""
    white_win_chance: float
    played: Line
    best: Line
    best_san: str


@dataclass(frozen=True)
class Accuracy:
    """From 0 to 100. `None` while the review runs, and for a side that made no move."""

    white: float | None = None
    black: float | None = None


@dataclass(frozen=True)
class Review:
    fen: str
    total: int
    """The plies in the game. `moves` holds as many as have been reviewed."""
    moves: list[ReviewedMove]
    white_win_chance: float
    """Before the first move."""
    accuracy: Accuracy = Accuracy()
    pgn: str = ""
    notes: list[str] = field(default_factory=list)
    done: bool = False


def reviewing(game: Game, *, notes: Sequence[str] = ()) -> Generator[Review, None, None]:
    """The review as it grows, a few times a second. Closing the generator stops the work.

    The last one may correct earlier moves. The same game always gets the same review.
    """
    if not game.moves:
        raise InputError("There are no moves to review. Give a game, not a position.")
    positions = list(_positions(game))
    moves: list[ReviewedMove] = []
    due = 0.0

    def so_far() -> Review:
        start = _for_white(moves[0].side, moves[0].best.win_chance)
        return Review(game.fen, len(game.moves), list(moves), start, notes=list(notes))

    workers = ThreadPoolExecutor(_WORKERS)
    try:
        for move in workers.map(_review_move, positions, game.moves):
            moves.append(move)
            if time.monotonic() > due and len(moves) < len(game.moves):
                due = time.monotonic() + _UPDATE_SECONDS
                yield so_far()
    finally:
        workers.shutdown(wait=False, cancel_futures=True)
    for ply in reversed(range(len(moves) - 1)):
        moves[ply] = _with_hindsight(positions[ply], moves[ply], moves[ply + 1].best)
    whole = so_far()
    yield replace(whole, accuracy=_accuracy(whole), pgn=_annotated(game, moves), done=True)


def _positions(game: Game) -> Iterator[Game]:
    """The position before each move, with only the history in which it could have occurred before.

    Sending the whole game with every search would make a review quadratic in its length.
    """
    board = chess.Board(game.fen)
    fens = []
    for ply, move in enumerate(game.moves):
        fens.append(board.fen())
        start = max(0, ply - min(board.halfmove_clock, _HISTORY_PLIES))
        yield Game(fens[start], game.moves[start:ply])
        board.push_uci(move)


def _review_move(position: Game, move: str) -> ReviewedMove:
    judged = opinion(position, [move], nodes=_NODES)
    return _reviewed(position.board(), judged.verdicts[move].line, judged.best)


def _with_hindsight(position: Game, move: ReviewedMove, reply: Line) -> ReviewedMove:
    """`move` scored again where the next position's search saw something that its own missed."""
    if abs(1 - reply.win_chance - move.win_chance) < _SURPRISE:
        return move
    played = Line(
        move=move.move,
        moves=[move.move, *reply.moves],
        win_chance=1 - reply.win_chance,
        centipawns=reply.centipawns and -reply.centipawns,
        mate=reply.mate and -reply.mate + (reply.mate < 0),
        depth=reply.depth + 1,
    )
    board = position.board()
    others = [other.uci() for other in board.legal_moves if other.uci() != move.move]
    rivals = [move.best] if move.best.move != move.move else []
    if others and played.win_chance < move.win_chance:
        # The other moves may have the same flaw, so they get a deeper look before this is blamed.
        rivals = search(board, nodes=3 * _NODES, among=others)
    return _reviewed(board, played, max([played, *rivals], key=lambda line: line.score))


def _reviewed(board: chess.Board, played: Line, best: Line) -> ReviewedMove:
    loss = scale.loss(best.score, played.score)
    side: Literal["white", "black"] = "white" if board.turn else "black"
    return ReviewedMove(
        move=played.move,
        san=san(board, played.move),
        number=move_number(board),
        side=side,
        loss=loss,
        label=scale.label(best.score, played.score),
        accuracy=move_accuracy(loss),
        win_chance=played.win_chance,
        white_win_chance=_for_white(side, played.win_chance),
        played=played,
        best=best,
        best_san=san(board, best.move),
    )


def _for_white(side: str, win_chance: float) -> float:
    return win_chance if side == "white" else 1 - win_chance


def _accuracy(whole: Review) -> Accuracy:
    weighed = weights([whole.white_win_chance, *(move.white_win_chance for move in whole.moves)])
    by_side = {
        whole.moves[first].side: side_accuracy(
            [move.accuracy for move in whole.moves[first::2]], weighed[first::2]
        )
        for first in range(min(2, whole.total))
    }
    return Accuracy(by_side.get("white"), by_side.get("black"))


def _annotated(game: Game, moves: list[ReviewedMove]) -> str:
    annotations = {}
    for ply, move in enumerate(moves):
        annotations[ply] = export.Annotation(_evaluation(move))
        if move.label:
            comment = f"{_evaluation(move)} {move.label.capitalize()}. {move.best_san} was best."
            better = move.best.moves[:_BETTER_LINE_PLIES]
            annotations[ply] = export.Annotation(comment.strip(), export.NAGS[move.label], [better])
    signed = replace(game, headers={**game.headers, "Annotator": "Glassboard with Stockfish"})
    return export.pgn(signed, annotations)


def _evaluation(move: ReviewedMove) -> str:
    """PGN's `%eval`: the position after the move, from White's side. A mated one has none."""
    sign = 1 if move.side == "white" else -1
    if (mate := move.played.mate) is None:
        return f"[%eval {sign * (move.played.centipawns or 0) / 100:.2f}]"
    left = mate - 1 if mate > 0 else mate
    return f"[%eval #{sign * left}]" if left else ""
