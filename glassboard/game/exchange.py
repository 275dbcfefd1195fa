"""What captures on one square win, in pawns, when only legal moves are played.

A pinned piece therefore neither attacks nor defends off its line. Nothing here looks at other
squares: a capture that wins a knight may still allow mate.
"""

import chess

from glassboard.game.rules import PIECE_VALUES


def captured(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    """The kind of piece that a legal move takes, en passant included."""
    return chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)


def gain(board: chess.Board, move: chess.Move) -> int:
    """What a legal move nets after the recaptures on its square; negative if it loses material."""
    victim = captured(board, move)
    won = PIECE_VALUES[victim] if victim else 0
    if move.promotion:
        won += PIECE_VALUES[move.promotion] - PIECE_VALUES[chess.PAWN]
    board.push(move)
    try:
        return won - winnable(board, move.to_square)
    finally:
        board.pop()


def winnable(board: chess.Board, square: chess.Square) -> int:
    """What the side to move nets by taking on `square`, cheapest piece first; 0 if it declines."""
    takers = list(board.generate_legal_moves(to_mask=chess.BB_SQUARES[square] & board.occupied))
    if not takers:
        return 0
    cheapest = min(takers, key=lambda m: (board.piece_type_at(m.from_square), -(m.promotion or 0)))
    return max(0, gain(board, cheapest))
