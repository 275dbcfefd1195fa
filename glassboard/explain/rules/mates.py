"""A checkmate on the board: its pattern, and why the king cannot get out."""

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import words


def pattern(board: chess.Board) -> str | None:
    """The well-known name of the mate, if it has one."""
    king, checker = _king(board), next(iter(board.checkers()))
    around = board.attacks(king)
    own = board.occupied_co[board.turn]
    if not around & ~own and board.piece_type_at(checker) == chess.KNIGHT:
        return "a smothered mate"
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    ahead = around & ~home
    on_home_rank = {king, checker} <= set(chess.SquareSet(home))
    if on_home_rank and len(ahead & own) >= max(2, len(ahead) - 1):
        return "a back-rank mate"
    return None


def net(board: chess.Board) -> str:
    """A sentence on what protects the checking piece and what covers the king's flights."""
    king, checkers = _king(board), board.checkers()
    bare = geo.without(board, king)
    duties: dict[chess.Square, list[chess.Square]] = {}
    for square in board.attacks(king) & ~board.occupied_co[board.turn]:
        guards = bare.attackers(not board.turn, square)
        if square in checkers or not guards & checkers:
            guard = next((known for known in duties if known in guards), next(iter(guards)))
            duties.setdefault(guard, []).append(square)
    parts = [_duty(board, guard, squares) for guard, squares in duties.items()]
    if parts:
        last = f"and {parts.pop()}" if len(parts) > 1 else parts.pop()
        return f"The king has no way out: {', '.join([*parts, last])}."
    if walls := board.attacks(king) & board.occupied_co[board.turn]:
        men = "pieces" if walls & ~board.pawns else "pawns"
        if len(walls) > 1:
            return f"The king is shut in by its own {men}."
    return "The king has no square to go to."


def _king(board: chess.Board) -> chess.Square:
    return next(iter(board.pieces(chess.KING, board.turn)))


def _duty(board: chess.Board, guard: chess.Square, squares: list[chess.Square]) -> str:
    is_king = board.piece_type_at(guard) == chess.KING
    who = f"the {chess.COLOR_NAMES[not board.turn]} king" if is_king else words.piece(board, guard)
    jobs = [f"protects {words.piece(board, s)}" for s in squares if s in board.checkers()]
    if flights := [chess.square_name(s) for s in squares if s not in board.checkers()]:
        jobs.append(f"covers {words.listed(flights)}")
    return f"{who} {' and '.join(jobs)}"
