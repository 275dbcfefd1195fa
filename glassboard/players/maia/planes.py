"""lc0's view of a game: its input planes, and where each move's logit is. Black sees it flipped."""

import chess
import numpy as np

from glassboard.players.maia.network import Array

_HISTORY = 8
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
_STEPS = [(file * far, rank * far) for file, rank in _DIRECTIONS for far in range(1, 8)]
_STEP_PLANES = {step: plane for plane, step in enumerate([*_STEPS, *_KNIGHT_STEPS])}
_PROMOTIONS = (chess.ROOK, chess.BISHOP, chess.QUEEN)


def encode(board: chess.Board) -> Array:
    """(64 squares, 112 planes) for the side to move, from the history on the move stack."""
    side = board.turn
    masks: list[int] = []
    past = board.copy()
    for age in range(_HISTORY):
        masks += _position(past, side)
        if not past.move_stack:
            masks += _filler(past, side) * (_HISTORY - 1 - age)
            break
        past.pop()
    flags = [
        board.has_queenside_castling_rights(side),
        board.has_kingside_castling_rights(side),
        board.has_queenside_castling_rights(not side),
        board.has_kingside_castling_rights(not side),
        side == chess.BLACK,
        board.halfmove_clock,
        0,
        1,
    ]
    ranks = np.array(masks, "<u8" if side else ">u8").view(np.uint8)
    squares = np.unpackbits(ranks, bitorder="little").reshape(-1, 64).T
    return np.concatenate([squares, np.tile(flags, (64, 1))], axis=1, dtype=np.float32)


def logit_place(board: chess.Board, move: chess.Move) -> tuple[int, int]:
    """A legal move's from-square and plane in the policy output."""
    origin, target = (s if board.turn else s ^ 56 for s in (move.from_square, move.to_square))
    if board.is_castling(move):
        target = chess.H1 if board.is_kingside_castling(move) else chess.A1
    across = chess.square_file(target) - chess.square_file(origin)
    if move.promotion in _PROMOTIONS:
        return origin, 64 + 3 * (across + 1) + _PROMOTIONS.index(move.promotion)
    return origin, _STEP_PLANES[across, chess.square_rank(target) - chess.square_rank(origin)]


def _position(board: chess.Board, side: chess.Color) -> list[int]:
    pieces = [board.pieces_mask(kind, c) for c in (side, not side) for kind in chess.PIECE_TYPES]
    return [*pieces, chess.BB_ALL if board.is_repetition(2) else 0]


def _filler(oldest: chess.Board, side: chess.Color) -> list[int]:
    """What stands for the unknown positions before `oldest`, as lc0 fills them by default."""
    if oldest.epd() == chess.Board().epd():
        return [0] * 13
    if oldest.ep_square is not None:
        forward = -8 if oldest.turn else 8
        pawn = oldest.remove_piece_at(oldest.ep_square + forward)
        oldest.set_piece_at(oldest.ep_square - forward, pawn)
    return _position(oldest, side)
