"""Ranks legal moves by rules of thumb alone: no engine, no network."""

import chess

from glassboard.game.exchange import gain
from glassboard.game.rules import PIECE_VALUES

_CENTRE_WEIGHTS = {chess.PAWN: 0.12, chess.KNIGHT: 0.15, chess.BISHOP: 0.1, chess.QUEEN: 0.03}


def likeliest_first(board: chess.Board) -> list[chess.Move]:
    """Mates, then moves that win or save material, then checks and development."""
    in_danger = {
        square: _danger(board, square) for square in chess.SquareSet(board.occupied_co[board.turn])
    }

    def promise(move: chess.Move) -> float:
        check = board.gives_check(move)
        if check and board.gives_checkmate(move):
            return 100.0
        kind = board.piece_type_at(move.from_square) or chess.PAWN
        inwards = _from_centre(move.from_square) - _from_centre(move.to_square)
        return (
            gain(board, move)
            + 0.7 * in_danger[move.from_square]
            + 0.6 * board.is_capture(move)
            + 0.5 * check
            + 0.6 * board.is_castling(move)
            - 0.2 * (kind == chess.KING)
            + _CENTRE_WEIGHTS.get(kind, 0.02) * inwards
        )

    return sorted(board.legal_moves, key=promise, reverse=True)


def _danger(board: chess.Board, square: chess.Square) -> int:
    """Roughly what the mover loses by leaving this piece where it is."""
    worth = _worth(board, square)
    attackers = board.attackers(not board.turn, square)
    if not attackers or square == board.king(board.turn):
        return 0
    if not board.is_attacked_by(board.turn, square):
        return worth
    return max(0, worth - min(_worth(board, attacker) for attacker in attackers))


def _worth(board: chess.Board, square: chess.Square) -> int:
    return PIECE_VALUES[board.piece_type_at(square) or chess.PAWN]


def _from_centre(square: chess.Square) -> float:
    return abs(chess.square_file(square) - 3.5) + abs(chess.square_rank(square) - 3.5)
