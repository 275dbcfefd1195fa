"""Lines, attacks and simple threats on one board. No function here changes the board given."""

from collections.abc import Iterable, Iterator

import chess

from glassboard.game import exchange
from glassboard.game.rules import PIECE_VALUES


def after(board: chess.Board, *moves: chess.Move) -> chess.Board:
    """The position after legal `moves`, without its history."""
    later = board.copy(stack=False)
    for move in moves:
        later.push(move)
    return later


def on_turn(board: chess.Board, color: chess.Color) -> chess.Board:
    """The position with `color` to move, the other side passing if need be."""
    return after(board) if board.turn == color else after(board, chess.Move.null())


def without(board: chess.Board, *squares: chess.Square) -> chess.Board:
    emptied = after(board)
    for square in squares:
        emptied.remove_piece_at(square)
    return emptied


def value(board: chess.Board, square: chess.Square) -> int:
    """What the piece on `square` is worth in pawns; 0 if there is none."""
    kind = board.piece_type_at(square)
    return PIECE_VALUES[kind] if kind else 0


def lead(board: chess.Board, color: chess.Color) -> int:
    """How far `color` is ahead in material, in pawns."""
    return sum(
        worth * (len(board.pieces(kind, color)) - len(board.pieces(kind, not color)))
        for kind, worth in PIECE_VALUES.items()
    )


def kind_name(board: chess.Board, square: chess.Square) -> str:
    """The piece on an occupied square in a word, such as "knight"."""
    return str(chess.PIECE_NAMES[board.piece_type_at(square) or 0])


def owner(board: chess.Board, square: chess.Square) -> chess.Color:
    """The colour of the piece on an occupied square."""
    return board.color_at(square) == chess.WHITE


def targets(board: chess.Board, square: chess.Square) -> list[chess.Square]:
    """The enemy pieces in the sights of the piece on `square`, pinned or not."""
    return list(board.attacks(square) & board.occupied_co[not owner(board, square)])


def guards(board: chess.Board, color: chess.Color, square: chess.Square) -> list[chess.Square]:
    """The pieces of `color` that bear on `square`. A pinned one counts only along its line,
    or against the enemy king."""
    return [
        piece
        for piece in board.attackers(color, square)
        if square in board.pin(color, piece) or square == board.king(not color)
    ]


def behind(board: chess.Board, slider: chess.Square, front: chess.Square) -> chess.Square | None:
    """The piece that the one on `slider` would reach if the one on `front` were gone."""
    opened = without(board, front).attacks(slider) & ~board.attacks(slider) & board.occupied
    return next(iter(opened), None)


def x_rays(board: chess.Board) -> Iterator[tuple[chess.Square, chess.Square, chess.Square]]:
    """Each slider, of either colour, with the first two pieces on a line where both are enemies."""
    for slider in chess.SquareSet(board.bishops | board.rooks | board.queens):
        for front in targets(board, slider):
            back = behind(board, slider, front)
            if back is not None and owner(board, back) == owner(board, front):
                yield slider, front, back


def captures(
    board: chess.Board, square: chess.Square, by: chess.Square | None = None
) -> list[chess.Move]:
    """The legal ways to take the piece on `square`, en passant included. A king cannot be taken."""
    if board.piece_type_at(square) in (None, chess.KING):
        return []
    takers = chess.BB_ALL if by is None else chess.BB_SQUARES[by]
    moves = board.generate_legal_captures(takers)
    return [move for move in moves if victim_square(board, move) == square]


def victim_square(board: chess.Board, move: chess.Move) -> chess.Square:
    """Where the piece that `move` takes stands."""
    if board.is_en_passant(move):
        return chess.square(chess.square_file(move.to_square), chess.square_rank(move.from_square))
    return move.to_square


def prize(board: chess.Board, square: chess.Square, by: chess.Square | None = None) -> int:
    """What the enemy of the piece on `square` nets by taking it, were it their turn; at least 0."""
    theirs = on_turn(board, not owner(board, square))
    return max([0, *(exchange.gain(theirs, move) for move in captures(theirs, square, by))])


def threatens(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    """Whether a piece in the sights of `attacker` is the king, or one that it could win."""
    return board.piece_type_at(target) == chess.KING or prize(board, target, by=attacker) > 0


def mates(board: chess.Board) -> list[chess.Move]:
    """The moves that mate at once."""
    return [move for move in board.legal_moves if board.gives_checkmate(move)]


def one_falls(board: chess.Board, attacker: chess.Square, victims: Iterable[chess.Square]) -> bool:
    """Whether one of `victims` is lost to the side of `attacker`, whatever their owner plays.

    A check by some other piece only puts the loss off, so it is no answer.
    """
    victims = set(victims)
    if board.turn == owner(board, attacker):
        return any(prize(board, victim) for victim in victims)
    for reply in board.legal_moves:
        takes_attacker = victim_square(board, reply) == attacker
        if not takes_attacker and reply.from_square not in victims and board.gives_check(reply):
            continue
        later = after(board, reply)
        left = {victim for victim in victims if later.piece_at(victim)}
        if takes_attacker or reply.from_square in victims:
            left.add(reply.to_square)
        taken = value(board, attacker) if takes_attacker else 0
        if not any(prize(later, victim) > taken for victim in left):
            return False
    return True
