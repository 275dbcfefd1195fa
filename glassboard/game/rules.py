"""When a game is over, and what pieces are worth."""

import chess

from glassboard.errors import InputError

PIECE_VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}

_DRAWS = {
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "insufficient material",
    chess.Termination.FIFTY_MOVES: "the fifty-move rule",
    chess.Termination.SEVENTYFIVE_MOVES: "the fifty-move rule",
    chess.Termination.THREEFOLD_REPETITION: "repetition",
    chess.Termination.FIVEFOLD_REPETITION: "repetition",
}


def outcome(board: chess.Board) -> chess.Outcome | None:
    """How the game has ended, if it has.

    A draw by repetition or fifty moves counts once it is on the board. python-chess's
    `claim_draw=True` would call it a move early, even when that move could be mate.
    """
    if ended := board.outcome():
        return ended
    if board.is_fifty_moves():
        return chess.Outcome(chess.Termination.FIFTY_MOVES, None)
    if board.is_repetition(3):
        return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
    return None


def describe(ended: chess.Outcome) -> str:
    """An outcome in words, such as "White wins by checkmate"."""
    if ended.winner is None:
        return f"Draw by {_DRAWS[ended.termination]}"
    return f"{side_name(ended.winner)} wins by checkmate"


def require_unfinished(board: chess.Board) -> None:
    """Raise `InputError` where there is no move left to choose."""
    if ended := outcome(board):
        raise InputError(f"{describe(ended)}: the game is over. Go back a move to see a choice.")


def side_name(color: chess.Color) -> str:
    return chess.COLOR_NAMES[color].capitalize()
