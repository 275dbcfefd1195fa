"""Why a move comes first: how it makes the same side's next move work."""

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import words
from glassboard.explain.rules.play import Play
from glassboard.explain.rules.tactics import Tactic, blow
from glassboard.game import exchange


def preparation(play: Play, ply: int) -> Tactic | None:
    """An opened line, a removed or deflected guard, a decoy or an in-between check."""
    if ply + 2 >= len(play.moves):
        return None
    finders = (_opened_line, _removal, _decoy, _deflection, _in_between)
    return next(filter(None, (finder(play, ply) for finder in finders)), None)


def sacrificed(play: Play, ply: int) -> str | None:
    """The piece that the move at `ply` gives up for less, if the reply takes it."""
    board, move = play.boards[ply], play.moves[ply]
    if play.takes(ply + 1) != move.to_square or move.promotion:
        return None
    if exchange.gain(board, move) > -2 or geo.value(board, move.from_square) < 3:
        return None
    return geo.kind_name(board, move.from_square)


def _goal(play: Play, ply: int) -> chess.Square | None:
    """The square on which the follow-up takes something, promotes or mates."""
    follow = play.moves[ply + 2]
    decisive = play.takes(ply + 2) is not None or follow.promotion
    if follow.to_square in (play.moves[ply].to_square, play.moves[ply + 1].to_square):
        return None
    return follow.to_square if decisive or play.boards[ply + 3].is_checkmate() else None


def _post(board: chess.Board, square: chess.Square) -> str:
    return words.piece(board, square) if board.piece_at(square) else chess.square_name(square)


def _opened_line(play: Play, ply: int) -> Tactic | None:
    """The reply steps off a line to take something, and the piece that it shielded is taken."""
    board, reply, follow = play.boards[ply + 1], play.moves[ply + 1], play.moves[ply + 2]
    slider, shield, goal = follow.from_square, reply.from_square, _goal(play, ply)
    if (
        goal is None
        or play.takes(ply + 1) is None
        or (slider, shield, goal) not in geo.x_rays(board)
    ):
        return None
    if geo.value(board, goal) > geo.value(board, shield):
        pin = f"{words.piece(board, shield)} is pinned to {words.piece(board, goal)}"
        return Tactic("a pin", f"works because {pin}", [shield, goal])
    if reply.to_square != play.moves[ply].to_square:
        return None
    aim = f"{words.kind(board, shield)} out of the way of {words.piece(board, slider)}"
    return Tactic("a discovered attack", _by_force(play, ply, "draw", aim), [goal])


def _removal(play: Play, ply: int) -> Tactic | None:
    board, guard, goal = play.boards[ply], play.takes(ply), _goal(play, ply)
    if guard is None or goal is None or guard not in geo.guards(board, not board.turn, goal):
        return None
    if goal == play.moves[ply].from_square or play.takes(ply + 3) == goal:
        return None
    clause = f"removes {words.kind(board, guard)} that guards {_post(board, goal)}"
    return Tactic("the removal of a defender", clause, [guard])


def _decoy(play: Play, ply: int) -> Tactic | None:
    to, later = play.moves[ply].to_square, play.boards[ply + 2]
    if play.takes(ply + 1) != to:
        return None
    follow = blow(play, ply + 2)
    hunted = later.piece_type_at(to) == chess.KING and play.boards[ply + 3].is_check()
    if not (follow and to in follow.squares) and not (hunted and sacrificed(play, ply)):
        return None
    aim = f"{words.kind(later, to)} to {chess.square_name(to)}"
    return Tactic("a decoy", _by_force(play, ply, "draw", aim), [to])


def _deflection(play: Play, ply: int) -> Tactic | None:
    board, reply, goal = play.boards[ply + 1], play.moves[ply + 1], _goal(play, ply)
    lured = reply.to_square == play.moves[ply].to_square
    if goal is None or not (lured or board.is_check()) or goal == reply.from_square:
        return None
    if reply.from_square not in geo.guards(board, board.turn, goal):
        return None
    if reply.to_square in play.boards[ply + 3].attackers(board.turn, goal):
        return None
    if play.takes(ply + 3) == goal:
        return None
    aim = f"{words.kind(board, reply.from_square)} away from {_post(board, goal)}"
    clause = _by_force(play, ply, "draw" if lured else "drive", aim)
    return Tactic("a deflection", clause, [reply.from_square])


def _by_force(play: Play, ply: int, verb: str, aim: str) -> str:
    given = sacrificed(play, ply)
    return f"gives up the {given} to {verb} {aim}" if given else f"{verb}s {aim}"


def _in_between(play: Play, ply: int) -> Tactic | None:
    board, goal = play.boards[ply], _goal(play, ply)
    if goal is None or not play.boards[ply + 1].is_check() or play.boards[-1].is_checkmate():
        return None
    if play.moves[ply + 2] not in geo.captures(board, goal) or geo.prize(board, goal) < 2:
        return None
    start = "takes with check first" if play.takes(ply) is not None else "gives check first"
    clause = f"{start}, as {words.piece(board, goal)} can wait"
    return Tactic("an in-between check", clause, [goal])
