"""Whether a position speaks for itself, or its worth shows only after calculation."""

import chess
from chess.engine import Cp

from glassboard.engine.search import Line
from glassboard.engine.static import static
from glassboard.explain import geometry as geo
from glassboard.game import exchange, scale

SHORT_MATE = 7
"""A mate in this many moves or fewer is played out. A longer one is a matter of technique."""

_AGREE_CENTIPAWNS = 100
_AGREE_WIN_CHANCE = 0.07
_DECIDED_CENTIPAWNS = 250
_LOOK_AHEAD_PLIES = 3


def is_sharp(board: chess.Board, best: Line) -> bool:
    """Whether the static and searched scores disagree. Check is stepped out of first."""
    if is_short_mate(best):
        return True
    later = geo.after(board)
    for move in best.moves:
        if not later.is_check():
            break
        later.push_uci(move)
    if (seen := static(later)) is None:
        return True
    seen = seen if later.turn == board.turn else -seen
    if best.centipawns is not None and abs(seen - best.centipawns) <= _AGREE_CENTIPAWNS:
        return False
    return abs(scale.win_chance(Cp(seen)) - best.win_chance) > _AGREE_WIN_CHANCE


def is_short_mate(best: Line) -> bool:
    return best.mate is not None and abs(best.mate) <= SHORT_MATE


def is_interrupted(board: chess.Board, best: Line) -> bool:
    """Whether a line may not stop here: in check, or with the last capture still to be answered."""
    if board.is_check():
        return True
    before = board.copy(stack=1)
    last, reply = before.pop(), chess.Move.from_uci(best.move)
    if not (before.is_capture(last) or last.promotion):
        return False
    if geo.prize(board, last.to_square):
        return True
    return board.is_capture(reply) and (
        reply.to_square == last.to_square or exchange.gain(board, reply) > 0
    )


def is_settled(board: chess.Board, best: Line) -> bool:
    """Whether the scores agree, with no material about to change hands and no check to be given.

    A network's static score often counts a forked piece as lost already. A reader needs to see it
    taken. In a decided game, one more pawn or check is not worth the wait.
    """
    decided = best.centipawns is None or abs(best.centipawns) > _DECIDED_CENTIPAWNS
    forcing = not decided and board.gives_check(chess.Move.from_uci(best.move))
    still = abs(swing(board, best)) <= int(decided)
    return still and not forcing and not is_sharp(board, best)


def swing(board: chess.Board, best: Line) -> int:
    """The material, in pawns, that the side to move is about to win; negative for a loss."""
    later = geo.after(board)
    for ply, move in enumerate(map(chess.Move.from_uci, best.moves)):
        if ply >= _LOOK_AHEAD_PLIES and not later.is_capture(move):
            break
        later.push(move)
    return geo.lead(later, board.turn) - geo.lead(board, board.turn)
