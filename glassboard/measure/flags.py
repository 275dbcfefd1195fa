"""The plain faults in a move: a mate in one missed or allowed, a free piece missed or hung.

Mates are facts of the rules. A piece is flagged only where the exchange on its square, Stockfish's
score and the material along Stockfish's line all agree, so a sacrifice or a trap is never one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import chess

from glassboard.engine.opinion import Verdict
from glassboard.engine.search import Line
from glassboard.game import exchange, rules
from glassboard.game.notation import sans

_PIECE = 3
_LEAST_CENTIPAWNS = 150
_MATE_CENTIPAWNS = 100_000
_HORIZON = 8
"""Plies of Stockfish's line over which the material must stay won or lost."""


@dataclass(frozen=True)
class Flag:
    kind: Literal["missed_mate", "allowed_mate", "missed_piece", "hung_piece"]
    text: str
    move: str
    """The mate or the capture."""
    line: list[str]
    """From the position up to and including `move`."""


def flags(board: chess.Board, move: str, verdicts: Mapping[str, Verdict]) -> list[Flag]:
    """What is plainly wrong with `move`. `verdicts` are Stockfish's, best first."""
    if mates := list(_mate_flags(board, chess.Move.from_uci(move))):
        return mates
    if move not in verdicts or (verdicts[move].line.mate or 0) > 0:
        return []
    played = verdicts[move].line
    best = next(iter(verdicts.values())).line
    found = [_hung_piece(board, played, best), _missed_piece(board, played, verdicts)]
    return [flag for flag in found if flag]


def _mate_flags(board: chess.Board, move: chess.Move) -> Iterator[Flag]:
    if board.gives_checkmate(move):
        return
    if mate := _mate_in_one(board):
        yield Flag(
            "missed_mate", f"Missed mate in one: {board.san(mate)}.", mate.uci(), [mate.uci()]
        )
    reply = _mate_after(board, move)
    if reply and not all(_mate_after(board, other) for other in list(board.legal_moves)):
        line = [move.uci(), reply.uci()]
        yield Flag("allowed_mate", f"Allowed mate in one: {sans(board, line)[1]}.", line[1], line)


def _mate_in_one(board: chess.Board) -> chess.Move | None:
    return next((move for move in list(board.legal_moves) if board.gives_checkmate(move)), None)


def _mate_after(board: chess.Board, move: chess.Move) -> chess.Move | None:
    board.push(move)
    try:
        mate = _mate_in_one(board)
        return None if mate and rules.outcome(board) else mate
    finally:
        board.pop()


def _hung_piece(board: chess.Board, played: Line, best: Line) -> Flag | None:
    if len(played.moves) < 2 or not _clearly_better(best, played):
        return None
    after = board.copy(stack=False)
    after.push_uci(played.move)
    reply = chess.Move.from_uci(played.moves[1])
    taken = _material(after, board.turn) - _material(board, board.turn)
    won = exchange.gain(after, reply)
    if _victim_value(after, reply) < _PIECE or won < _PIECE or won - taken < _PIECE - 1:
        return None
    if max(_gains(board, played)) > 1 - _PIECE:
        return None
    text = f"Hung the {_piece_on(after, reply.to_square)}: {after.san(reply)} takes it."
    return Flag("hung_piece", text, reply.uci(), played.moves[:2])


def _missed_piece(board: chess.Board, played: Line, verdicts: Mapping[str, Verdict]) -> Flag | None:
    move = chess.Move.from_uci(played.move)
    if _victim_value(board, move) >= _PIECE or max(_gains(board, played)) >= _PIECE - 1:
        return None  # It takes a piece too, now or a little later.
    for verdict in verdicts.values():
        capture = chess.Move.from_uci(verdict.line.move)
        value = _victim_value(board, capture)
        free = value >= _PIECE and exchange.gain(board, capture) >= value
        sound = verdict.label is None and _clearly_better(verdict.line, played)
        if free and sound and min(_gains(board, verdict.line)) >= _PIECE - 1:
            text = f"Missed the free {_piece_on(board, capture.to_square)}: {board.san(capture)}."
            return Flag("missed_piece", text, capture.uci(), [capture.uci()])
    return None


def _clearly_better(line: Line, other: Line) -> bool:
    """In centipawns, since win chances hardly move once a game is decided."""
    if line.mate is not None and line.mate < 0:
        return False
    high, low = (one.score.score(mate_score=_MATE_CENTIPAWNS) for one in (line, other))
    return high - low >= _LEAST_CENTIPAWNS


def _gains(board: chess.Board, line: Line) -> list[int]:
    """The material that the mover is up along `line`, wherever no recapture is pending."""
    mover, start = board.turn, _material(board, board.turn)
    board = board.copy(stack=False)
    gains = []
    moves = [chess.Move.from_uci(move) for move in line.moves[:_HORIZON]]
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        board.push(move)
        if following is None:
            pending = exchange.winnable(board, move.to_square)
            gains.append(_material(board, mover) + (pending if board.turn == mover else -pending))
        elif not board.is_capture(following) and not board.is_check():
            gains.append(_material(board, mover))
    return [gain - start for gain in gains]


def _material(board: chess.Board, color: chess.Color) -> int:
    return sum(
        value * (len(board.pieces(kind, color)) - len(board.pieces(kind, not color)))
        for kind, value in rules.PIECE_VALUES.items()
    )


def _victim_value(board: chess.Board, move: chess.Move) -> int:
    victim = exchange.captured(board, move)
    return rules.PIECE_VALUES[victim] if victim else 0


def _piece_on(board: chess.Board, square: chess.Square) -> str:
    name = chess.piece_name(board.piece_type_at(square) or chess.PAWN)
    return f"{name} on {chess.square_name(square)}"
