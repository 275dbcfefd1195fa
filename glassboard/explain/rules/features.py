"""What a side has going for it in a quiet position: material, king, pawns and pieces."""

from collections.abc import Iterator

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import words
from glassboard.game.rules import PIECE_VALUES

_ENDGAME_PAWNS = 13
"""With no more than this much in pieces, a side cannot expect to attack the king."""


def assets(board: chess.Board, color: chess.Color) -> list[str]:
    """The advantages of `color`, weightiest first, each to follow "with" or "has"."""
    return [text for _, text in sorted(_assets(board, color), reverse=True)]


def _assets(board: chess.Board, color: chess.Color) -> Iterator[tuple[float, str]]:
    lead = geo.lead(board, color)
    if extra := words.extra_material(board, color):
        yield lead, extra
    if not is_endgame(board):
        danger = king_danger(board, not color)
        if danger >= 3 and danger - king_danger(board, color) >= 2:
            yield 0.3 * danger, "the safer king"
    elif (walked := centrality(board, color) - centrality(board, not color)) >= 2:
        yield 0.25 * walked, "the more central king"
    if runners := [pawn for pawn in board.pieces(chess.PAWN, color) if is_passed(board, pawn)]:
        first = max(runners, key=lambda pawn: rank(pawn, color))
        is_the_lead = lead == len(board.pieces(chess.PAWN, color))
        if not is_the_lead and (rank(first, color) >= 4 or is_endgame(board)):
            yield 0.15 * rank(first, color), f"a passed pawn on {chess.square_name(first)}"
    if has_bishop_pair(board, color) and not has_bishop_pair(board, not color):
        yield 0.45, "the bishop pair"
    behind = len(undeveloped(board, not color)) - len(undeveloped(board, color))
    freer = _activity(board, color) - _activity(board, not color)
    if behind >= 2 and board.fullmove_number <= 20 and not is_endgame(board):
        yield 0.3 * behind, "a lead in development"
    elif freer >= 8 and abs(lead) < 3:
        yield 0.05 * freer, "the more active pieces"
    if (sounder := _weak_pawns(board, not color) - _weak_pawns(board, color)) >= 2:
        yield 0.15 * sounder, "the better pawn structure"
    if not is_endgame(board) and _space(board, color) - _space(board, not color) >= 3:
        yield 0.3, "more space in the centre"


def rank(square: chess.Square, color: chess.Color) -> int:
    """The rank as `color` counts it, from 1 to 8."""
    return chess.square_rank(square if color == chess.WHITE else chess.square_mirror(square)) + 1


def is_endgame(board: chess.Board) -> bool:
    kinds = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
    return all(
        sum(PIECE_VALUES[kind] * len(board.pieces(kind, color)) for kind in kinds) <= _ENDGAME_PAWNS
        for color in chess.COLORS
    )


def pawns_ahead(
    board: chess.Board, square: chess.Square, color: chess.Color, owner: chess.Color
) -> list[chess.Square]:
    """`owner`'s pawns on the three files round `square` that lie ahead of it, as `color` looks."""
    return [
        pawn
        for pawn in board.pieces(chess.PAWN, owner)
        if abs(chess.square_file(pawn) - chess.square_file(square)) <= 1
        and rank(pawn, color) > rank(square, color)
    ]


def is_passed(board: chess.Board, pawn: chess.Square) -> bool:
    color = geo.owner(board, pawn)
    if board.has_legal_en_passant() and board.turn != color:
        return False
    return not pawns_ahead(board, pawn, color, not color)


def has_bishop_pair(board: chess.Board, color: chess.Color) -> bool:
    bishops = board.pieces(chess.BISHOP, color)
    return bool(bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES)


def undeveloped(board: chess.Board, color: chess.Color) -> list[chess.Square]:
    """The knights and bishops that stand on their starting squares."""
    start = chess.BaseBoard()
    minors = chess.SquareSet((board.knights | board.bishops) & board.occupied_co[color])
    return [square for square in minors if start.piece_at(square) == board.piece_at(square)]


def reach(board: chess.Board, square: chess.Square) -> int:
    """How many squares a piece bears on that are not its own side's."""
    return len(board.attacks(square) & ~board.occupied_co[geo.owner(board, square)])


def centrality(board: chess.Board, color: chess.Color) -> int:
    """How near the king is to the centre: 0 on the edge, 3 on one of the four middle squares."""
    king = board.king(color) or 0
    return min(min(line, 7 - line) for line in (chess.square_file(king), chess.square_rank(king)))


def shelter(board: chess.Board, color: chess.Color) -> list[chess.Square]:
    """The pawns that stand close in front of the king."""
    king = board.king(color) or 0
    ahead = pawns_ahead(board, king, color, color)
    return [pawn for pawn in ahead if rank(pawn, color) - rank(king, color) <= 2]


def king_danger(board: chess.Board, color: chess.Color) -> int:
    """Missing shelter plus the enemy pieces that bear on the squares round the king."""
    if not board.pieces(chess.QUEEN, not color):
        return 0
    zone = board.attacks(board.king(color) or 0)
    attackers = sum(bool(board.attacks(piece) & zone) for piece in _pieces(board, not color))
    bare = 0 if board.has_castling_rights(color) else max(0, 3 - len(shelter(board, color)))
    return attackers + bare


def doubled_files(board: chess.Board, color: chess.Color) -> set[str]:
    pawns = board.pieces(chess.PAWN, color)
    files = zip(chess.FILE_NAMES, chess.BB_FILES, strict=True)
    return {name for name, mask in files if len(pawns & mask) > 1}


def _pieces(board: chess.Board, color: chess.Color) -> chess.SquareSet:
    return chess.SquareSet(board.occupied_co[color] & ~board.pawns & ~board.kings)


def _activity(board: chess.Board, color: chess.Color) -> int:
    return sum(reach(board, piece) for piece in _pieces(board, color))


def _weak_pawns(board: chess.Board, color: chess.Color) -> int:
    files = [chess.square_file(pawn) for pawn in board.pieces(chess.PAWN, color)]
    isolated = sum(file - 1 not in files and file + 1 not in files for file in files)
    return isolated + len(doubled_files(board, color))


def _space(board: chess.Board, color: chess.Color) -> int:
    middle = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
    return sum(max(0, rank(pawn, color) - 3) for pawn in board.pieces(chess.PAWN, color) & middle)
