"""The positional point of putting a piece on a square, by the kind of piece."""

from collections.abc import Callable, Iterator

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import features, words
from glassboard.explain.rules.tactics import pins

_Points = Iterator[str]
_WINGS = ["on the queenside"] * 3 + ["in the centre"] * 2 + ["on the kingside"] * 3


def placement(board: chess.Board, move: chess.Move, *, needed: bool) -> list[str]:
    """What `move` gains in position, best first. If a reason is `needed`, a small one will do."""
    later = geo.after(board, move)
    if board.is_castling(move):
        sheltered = len(features.shelter(later, board.turn)) >= 2
        return [
            "tucks the king away behind its pawns" if sheltered else "brings the rook into play"
        ]
    points = list(_BY_KIND[board.piece_type_at(move.from_square)](board, later, move))
    if needed and not points:
        return list(_small_points(board, later, move))[:1]
    return points


def _pawn(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    color, to = board.turn, move.to_square
    if move.promotion:
        yield f"makes a new {chess.piece_name(move.promotion)}"
        return
    if features.is_passed(later, to):
        was = features.is_passed(board, move.from_square)
        yield "pushes the passed pawn" if was else "creates a passed pawn"
    elif board.is_capture(move):
        return
    elif levers := [t for t in geo.targets(later, to) if later.piece_type_at(t) == chess.PAWN]:
        yield f"challenges {words.pieces(later, levers)}"
    elif chess.BB_SQUARES[to] & chess.BB_CENTER and not features.is_endgame(board):
        yield "claims space in the centre"
    for bishop in features.undeveloped(later, color):
        if features.reach(later, bishop) - features.reach(board, bishop) >= 2:
            yield f"opens a line for {words.piece(later, bishop)}"


def _minor(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    color, to = board.turn, move.to_square
    name = words.kind(later, to)
    if move.from_square in features.undeveloped(board, color) and not features.is_endgame(board):
        if features.rank(to, color) > 1:
            yield f"develops {name}"
        if _frees_castling(board, later):
            yield "clears the way for castling"
    elif later.piece_type_at(to) == chess.KNIGHT and _is_outpost(later, to):
        yield f"puts {name} on an outpost that no enemy pawn can attack"
    yield from _blockade(later, to)


def _frees_castling(board: chess.Board, later: chess.Board) -> bool:
    again = geo.on_turn(later, board.turn)
    return any(again.generate_castling_moves()) and not any(board.generate_castling_moves())


def _is_outpost(board: chess.Board, square: chess.Square) -> bool:
    color = geo.owner(board, square)
    ahead = features.pawns_ahead(board, square, color, not color)
    return (
        4 <= features.rank(square, color) <= 6
        and bool(board.attackers(color, square) & board.pawns)
        and len(board.pieces(chess.PAWN, not color)) >= 4
        and all(chess.square_file(pawn) == chess.square_file(square) for pawn in ahead)
    )


def _blockade(board: chess.Board, square: chess.Square) -> _Points:
    color = geo.owner(board, square)
    for pawn in board.pieces(chess.PAWN, not color):
        if pawn - square == (8 if color == chess.WHITE else -8) and features.is_passed(board, pawn):
            yield f"blockades the passed pawn on {chess.square_name(pawn)}"


def _rook(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    color, to = board.turn, move.to_square
    file = chess.square_file(to)
    mask, name = chess.BB_FILES[file], f"{chess.FILE_NAMES[file]}-file"
    if features.rank(to, color) == 7 != features.rank(move.from_square, color) and later.pawns:
        yield f"brings the rook to the {'seventh' if color == chess.WHITE else 'second'} rank"
    if file == chess.square_file(move.from_square):
        return
    for pawn in later.attacks(to) & mask & later.pawns:
        side = geo.owner(later, pawn)
        if features.is_passed(later, pawn) and features.rank(to, side) < features.rank(pawn, side):
            yield f"gets behind the passed pawn on {chess.square_name(pawn)}"
            return
    if later.pieces(chess.PAWN, color) & mask or later.pawns.bit_count() < 6:
        return
    if later.attacks(to) & mask & later.pieces(chess.ROOK, color):
        yield f"doubles rooks on the {name}"
    else:
        yield f"puts the rook on the {'half-open' if later.pawns & mask else 'open'} {name}"


def _queen(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    facing = later.attacks(move.to_square) & later.pieces(chess.QUEEN, later.turn)
    if facing and geo.guards(later, board.turn, move.to_square):
        yield "offers a trade of queens"


def _king(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    if not features.is_endgame(board):
        return
    color, to = board.turn, move.to_square
    only_pawns = later.occupied == later.pawns | later.kings
    if only_pawns and abs(to - (later.king(not color) or 0)) == 16:
        yield "takes the opposition"
    yield from _blockade(later, to)
    for pawn in later.attacks(to) & ~board.attacks(move.from_square) & later.pawns:
        if geo.owner(later, pawn) == color and features.is_passed(later, pawn):
            yield f"supports the passed pawn on {chess.square_name(pawn)}"
            return
    if features.centrality(later, color) > features.centrality(board, color):
        yield "brings the king towards the centre"


def _small_points(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    color, start, to = board.turn, move.from_square, move.to_square
    kind, name = board.piece_type_at(start), words.kind(board, start)
    fresh = later.attacks(to) & ~board.attacks(start)
    middlegame = not features.is_endgame(board)
    if any(
        back == start and geo.value(board, front) > 1 for _, front, back in pins(board)
    ) and not any(back == to for _, _, back in pins(geo.on_turn(later, color))):
        yield "steps out of the pin"
    for square in fresh & later.occupied_co[color] & ~later.kings:
        if geo.guards(later, not color, square) and to in geo.guards(later, color, square):
            yield f"supports {words.piece(later, square)}"
    if kind == chess.PAWN:
        yield from _small_pawn_points(board, later, move)
        return
    enemy_king = later.king(not color) or 0
    zone = later.attacks(enemy_king)
    if middlegame and len(later.attacks(to) & zone) >= max(2, len(board.attacks(start) & zone) + 1):
        yield f"turns {name} towards the enemy king"
    for square in fresh & later.occupied_co[not color] & ~later.kings:
        if to in geo.guards(later, color, square) and not geo.prize(later, to):
            yield f"puts pressure on {words.piece(later, square)}"
    if kind == chess.KING:
        if not middlegame and chess.square_distance(to, enemy_king) < chess.square_distance(
            start, enemy_king
        ):
            yield "brings the king closer"
    elif features.reach(later, to) - features.reach(board, start) >= 2:
        yield f"gives {name} more scope"
    elif (
        kind == chess.ROOK
        and chess.square_file(to) in (3, 4)
        and chess.square_file(start) not in (3, 4)
    ):
        yield "brings the rook to a central file"


def _small_pawn_points(board: chess.Board, later: chess.Board, move: chess.Move) -> _Points:
    color, to = board.turn, move.to_square
    king = board.king(color) or 0
    minors = chess.SquareSet((later.knights | later.bishops) & later.occupied_co[not color])
    for square in later.attacks(to) & ~later.occupied:
        wanted = any(square in later.attacks(minor) for minor in minors)
        if wanted and not board.attackers(color, square) & board.pawns:
            yield f"keeps enemy pieces out of {chess.square_name(square)}"
    boxed = not board.attacks(king) & ~board.occupied & ~chess.BB_BACKRANKS
    heavy = (later.rooks | later.queens) & later.occupied_co[not color]
    if (
        boxed
        and heavy
        and move.from_square in board.attacks(king)
        and not board.has_castling_rights(color)
    ):
        yield "gives the king an escape square"
    if features.rank(to, color) >= 4:
        yield f"gains space {_WINGS[chess.square_file(to)]}"


_BY_KIND: dict[
    chess.PieceType | None, Callable[[chess.Board, chess.Board, chess.Move], _Points]
] = {
    chess.PAWN: _pawn,
    chess.KNIGHT: _minor,
    chess.BISHOP: _minor,
    chess.ROOK: _rook,
    chess.QUEEN: _queen,
    chess.KING: _king,
}
