"""Everything of some kinds that is true on a board, worked out apart from the checker's code."""

from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

import chess

from glassboard.game.rules import PIECE_VALUES


class Man(NamedTuple):
    color: chess.Color
    kind: chess.PieceType
    square: chess.Square


Facts = dict[str, list[tuple[Man, ...]]]


def _men(board: chess.Board) -> list[Man]:
    return [Man(piece.color, piece.piece_type, at) for at, piece in board.piece_map().items()]


def on_board(board: chess.Board) -> Facts:
    facts: Facts = defaultdict(list)
    men = _men(board)
    for man in men:
        facts["stands"].append((man,))
        if man.kind == chess.KING:
            if board.is_attacked_by(not man.color, man.square):
                facts["checked"].append((man,))
        elif not board.attackers(man.color, man.square):
            facts["undefended"].append((man,))
        reached = [other for other in men if other.square in board.attacks(man.square)]
        hit = [other for other in reached if other.color != man.color]
        facts["attack"] += [(man, other) for other in hit]
        facts["defend"] += [(man, o) for o in reached if o not in hit and o.kind != chess.KING]
        facts["fork"] += [(man, *pair) for pair in permutations(hit, 2)]
        facts["misses"] += [(man, o) for o in men if o.color != man.color and o not in hit]
        for front in hit:
            opened = board.copy(stack=False)
            opened.remove_piece_at(front.square)
            for back in men:
                if back.color == front.color and back not in hit:
                    dearer = PIECE_VALUES[back.kind] - PIECE_VALUES[front.kind]
                    if dearer and back.square in opened.attacks(man.square):
                        facts["pin" if dearer > 0 else "skewer"].append((man, front, back))
    return facts


def of_move(board: chess.Board) -> Facts:
    """What the last move did. Each fact starts with the piece that moved, where it now stands."""
    before = board.copy()
    move = before.pop()
    mover = next(man for man in _men(board) if man.square == move.to_square)
    facts: Facts = defaultdict(list)
    if move.promotion or before.is_castling(move):
        return facts
    for kind, found in on_board(board).items():
        facts[f"move_{kind}"] = [fact for fact in found if fact[0] == mover]
    taken = [man for man in _men(before) if man.color != mover.color and man not in _men(board)]
    facts["move_takes"] = [(mover, man) for man in taken]
    facts["move_checks"] = [(mover,)] * board.is_check()
    facts["move_mates"] = [(mover,)] * board.is_checkmate()
    return facts
