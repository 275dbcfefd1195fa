"""Boards, moves and motifs in plain words, for a model that cannot see the board."""

import chess

from glassboard.explain import geometry as geo
from glassboard.explain import motifs
from glassboard.explain.motifs import Finding
from glassboard.explain.rules import words
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game import rules
from glassboard.game.rules import side_name

_TOLD_PLIES = 5
_TACTICS = ("fork", "pin", "relative_pin", "skewer")


def position(board: chess.Board) -> str:
    lines = []
    for color in chess.COLORS:
        groups = [
            " ".join([chess.piece_name(kind) + "s" * (len(at) > 1), *map(chess.square_name, at)])
            for kind in reversed(chess.PIECE_TYPES)
            if (at := board.pieces(kind, color))
        ]
        lines.append(f"{side_name(color)}: {', '.join(groups)}.")
    if ended := rules.outcome(board):
        return "\n".join([*lines, f"{rules.describe(ended)}."])
    check = " and is in check" if board.is_check() else ""
    return "\n".join([*lines, f"{side_name(board.turn)} is to move{check}."])


def finding(board: chess.Board, found: Finding) -> str:
    squares = [chess.parse_square(name) for name in found.squares]
    if found.motif.endswith("check"):
        return f"Moving {words.piece(board, squares[0])} to {found.squares[1]} gives " + (
            found.motif.replace("_", " ")
        )
    first = f"{side_name(geo.owner(board, squares[0]))}'s {words.piece(board, squares[0])[4:]}"
    if found.motif == "hanging":
        return f"{first} is hanging"
    if found.motif == "battery":
        return f"{first} forms a battery with {words.pieces(board, squares[1:])}"
    return f"{first} {_tactic(board, found)}"


def _tactic(board: chess.Board, found: Finding) -> str:
    targets = [chess.parse_square(name) for name in found.squares[1:]]
    if found.motif.endswith("pin"):
        return f"pins {words.piece(board, targets[0])} to {words.piece(board, targets[1])}"
    return f"{found.motif}s {words.pieces(board, targets)}"


def lines(board: chess.Board, rollout: Rollout) -> str:
    """The rollout, with what each of its first moves does."""
    title = "The move asked about, and what follows" if rollout.asked else "Best line"
    told = [_line(title, board, rollout.main, 0, rollout)]
    for side, moves in zip(rollout.sides, rollout.lines()[1:], strict=True):
        title = "The engine prefers" if side.kind == "best" else "A natural alternative that fails"
        told.append(_line(title, board, moves, side.ply, side))
    return "\n".join(told)


def _line(
    title: str, start: chess.Board, line: list[str], ply: int, score: Rollout | SideLine
) -> str:
    moves = [chess.Move.from_uci(move) for move in line]
    board = geo.after(start, *moves[:ply])
    color = board.turn
    told = [f"{title}: {start.variation_san(moves)}"]
    for move in moves[ply : ply + _TOLD_PLIES]:
        told.append(f"- {board.san(move)}: {_move(board, move)}")
        board.push(move)
    if score.mate:
        result = f"{side_name(color == (score.mate > 0))} forces checkmate"
    else:
        result = words.verdict(words.score(score), color)
    return "\n".join([*told, f"Result: {result}."])


def _move(board: chess.Board, move: chess.Move) -> str:
    later = geo.after(board, move)
    mover = f"{side_name(board.turn)}'s {geo.kind_name(board, move.from_square)}"
    if board.is_castling(move):
        mover, does = side_name(board.turn), ["castles"]
    elif board.is_capture(move):
        does = [f"takes the {geo.kind_name(board, geo.victim_square(board, move))}"]
    else:
        does = [f"goes to {chess.square_name(move.to_square)}"]
    if later.is_checkmate():
        return f"{mover} {does[0]}, checkmate"
    does += ["gives check"] * later.is_check()
    tactics = [
        _tactic(later, found)
        for found in motifs.find(later, _TACTICS)
        if found.matters and found.squares[0] == chess.square_name(move.to_square)
    ]
    loose = [s for s in geo.targets(later, move.to_square) if geo.prize(later, s, move.to_square)]
    does += tactics[:1] or [f"attacks {words.pieces(later, loose)}"] * bool(loose)
    return f"{mover} {words.listed(does)}"
