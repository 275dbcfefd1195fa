"""The 1,968 moves that UCI can spell in standard chess, their numbers, and mirror images."""

import chess


def _spellings() -> list[str]:
    moves = []
    for start in chess.SQUARES:
        for kind in (chess.QUEEN, chess.KNIGHT):
            board = chess.BaseBoard.empty()
            board.set_piece_at(start, chess.Piece(kind, chess.WHITE))
            moves += [chess.Move(start, end) for end in board.attacks(start)]
    promotions = [
        chess.Move(move.from_square, move.to_square, kind)
        for move in moves
        if (move.from_square // 8, move.to_square // 8) in ((6, 7), (1, 0))
        and chess.square_distance(move.from_square, move.to_square) == 1
        for kind in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
    ]
    return sorted(move.uci() for move in moves + promotions)


MOVES = _spellings()
NUMBERS = {move: number for number, move in enumerate(MOVES)}


def mirrored(move: chess.Move) -> chess.Move:
    """The same move by the other colour."""
    start, end = chess.square_mirror(move.from_square), chess.square_mirror(move.to_square)
    return chess.Move(start, end, move.promotion)
