"""The text that a Laya chess model reads: a position's state, and one question for each move."""

import json

import chess

from glassboard.game.exchange import captured

STATE_FORMAT = "piece lists v2"

_LIST_ORDER = (chess.KING, chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT, chess.PAWN)


def state(board: chess.Board) -> str:
    """The position as the JSON text of the `piece lists v2` format."""
    target = board.ep_square if board.has_legal_en_passant() else None
    return json.dumps(
        {
            "to_move": chess.COLOR_NAMES[board.turn],
            "white": _piece_list(board, chess.WHITE),
            "black": _piece_list(board, chess.BLACK),
            "castling": board.castling_xfen(),
            "en_passant": "-" if target is None else chess.square_name(target),
        }
    )


def question(board: chess.Board, move: chess.Move, template: str) -> str:
    """A checkpoint's `ins_template` filled in for a legal move."""
    san = board.san(move)
    extra = ""
    if victim := captured(board, move):
        extra += f", takes {chess.piece_name(victim)}"
    if move.promotion:
        extra += f", promotes to {chess.piece_name(move.promotion)}"
    if san.endswith(("+", "#")):
        extra += ", check"
    return template.format(
        side=chess.COLOR_NAMES[board.turn],
        san=san,
        piece=chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN),
        frm=chess.square_name(move.from_square),
        to=chess.square_name(move.to_square),
        extra=extra,
    )


def _piece_list(board: chess.Board, color: chess.Color) -> str:
    return " ".join(
        chess.piece_symbol(kind).upper() + chess.square_name(square)
        for kind in _LIST_ORDER
        for square in board.pieces(kind, color)
    )
