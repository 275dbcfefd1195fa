"""The tactic behind each move of a line that wins something.

A pattern is named only if the line goes on to cash it, so a fork that wins nothing is no fork here.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import words
from glassboard.explain.rules.play import Play
from glassboard.game import exchange


@dataclass(frozen=True)
class Tactic:
    name: str
    """To follow "wins a rook with"."""
    clause: str
    """What the move does, to follow the move."""
    squares: list[chess.Square]
    """The enemy pieces that it is aimed at."""


def blow(play: Play, ply: int) -> Tactic | None:
    """The direct tactic that the move at `ply` carries out."""
    board, end = play.boards[ply + 1], play.boards[-1]
    finders: list[Callable[[Play, int], Tactic | None]] = [_discovered_check, _discovery]
    if not end.is_checkmate() and geo.lead(end, board.turn) < geo.lead(board, board.turn):
        finders = [_discovered_check, _skewer, _discovery, _pin, _fork, _loose_discovery]
        finders += [_pile_up, _trap, _mate_and_piece]
    return next(filter(None, (finder(play, ply) for finder in finders)), None)


def mate_threat(board: chess.Board) -> str | None:
    """The move with which the side that has just moved threatens to mate."""
    if board.is_check():
        return None
    passed = geo.on_turn(board, not board.turn)
    return next((passed.san(move) for move in geo.mates(passed)), None)


def pins(board: chess.Board) -> Iterator[tuple[chess.Square, chess.Square, chess.Square]]:
    """The pins on the side to move, where stepping aside is illegal or loses the piece behind."""
    for pinner, front, back in geo.x_rays(board):
        if (
            geo.owner(board, front) == board.turn
            and geo.value(board, back) > geo.value(board, front)
            and geo.threatens(geo.without(board, front), pinner, back)
        ):
            yield pinner, front, back


def helpless_defender(play: Play, ply: int) -> str | None:
    """A sentence on the pin that keeps a piece from taking the mover, or from blocking its mate."""
    board, to = play.boards[ply + 1], play.moves[ply].to_square
    king = board.king(board.turn) or 0
    block = chess.SquareSet(chess.between(to, king) if board.is_checkmate() else 0)
    king_takes = play.moves[ply + 1 : ply + 2] == [chess.Move(king, to)]
    for pinner, front, back in pins(board):
        free = geo.without(board, pinner)
        for move in free.generate_legal_moves(chess.BB_SQUARES[front]):
            if pinner == to or chess.BB_SQUARES[move.to_square] & chess.ray(pinner, front):
                continue
            pinned = f"{words.piece(board, front)} is pinned to {words.piece(board, back)}"
            if move.to_square in block:
                return words.sentence(f"{pinned}, so it cannot block")
            if move.to_square != to or (play.takes(ply + 1) == to and not king_takes):
                continue
            if board.is_checkmate() or exchange.gain(free, move) > 0:
                how = "cannot" if back == king else "cannot afford to"
                return words.sentence(f"{pinned}, so it {how} take on {chess.square_name(to)}")
    return None


def _hit(play: Play, ply: int) -> list[chess.Square]:
    """What the moved piece threatens: the king, or pieces that it could win."""
    board, to = play.boards[ply + 1], play.moves[ply].to_square
    return [target for target in geo.targets(board, to) if geo.threatens(board, to, target)]


def _won(play: Play, ply: int) -> list[chess.Square]:
    """The pieces that the moved piece threatens and that are then lost."""
    return [target for target in _hit(play, ply) if play.falls(target, ply)]


def _fork(play: Play, ply: int) -> Tactic | None:
    board, to = play.boards[ply + 1], play.moves[ply].to_square
    small = geo.lead(board, board.turn) - geo.lead(play.boards[-1], board.turn) < 3
    pawn = play.takes(ply + 2) if small else None
    hit = [target for target in _hit(play, ply) if geo.value(board, target) > 1 or target == pawn]
    if play.takes(ply + 1) == to:
        # Taking the forker is no answer if it costs a bigger piece.
        taker = play.moves[ply + 1].from_square
        cashed = play.takes(ply + 2) == to and geo.value(board, taker) > geo.value(board, to)
    else:
        cashed = any(target in hit for target in _won(play, ply))
    if len(hit) < 2 or not cashed:
        return None
    return Tactic("a fork", f"forks {words.pieces(board, hit)}", hit)


def _skewer(play: Play, ply: int) -> Tactic | None:
    board, to = play.boards[ply + 1], play.moves[ply].to_square
    for front in _hit(play, ply):
        back = geo.behind(board, to, front)
        if back is None or board.color_at(back) != board.turn or play.takes(ply + 1) == to:
            continue
        if geo.value(board, front) <= geo.value(board, back):
            continue
        cashed = play.takes(ply + 2) == back and play.moves[ply + 2].from_square == to
        real = geo.prize(geo.without(board, front), back, by=to) > 1
        if cashed or (real and (play.falls(front, ply) or play.falls(back, ply))):
            clause = f"skewers {words.piece(board, front)} to {words.piece(board, back)}"
            return Tactic("a skewer", clause, [front, back])
    return None


def _pin(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    for pinner, front, back in pins(board):
        if pinner == play.moves[ply].to_square and _pin_pays(play, ply, front, back):
            clause = f"pins {words.piece(board, front)} to {words.piece(board, back)}"
            return Tactic("a pin", clause, [front, back])
    return None


def _pin_pays(play: Play, ply: int, front: chess.Square, back: chess.Square) -> bool:
    """Whether the line wins the pinned piece, the one behind it or one thrown in between, or
    promotes once the pinned piece has taken the pinner."""
    board, pinner, taken = play.boards[ply + 1], play.moves[ply].to_square, play.takes(ply + 2)
    if play.takes(ply + 1) == pinner:
        bigger = geo.value(board, front) > geo.value(board, pinner)
        desperate = bigger and play.moves[ply + 1].from_square == front
        promotes = any(move.promotion for move in play.moves[ply + 2 : ply + 3])
        return desperate and (promotes or play.fate(front, ply + 1) is not None)
    if taken == back and play.moves[ply + 2].from_square == pinner:
        return True
    if taken is not None and taken in chess.SquareSet(chess.between(pinner, front)):
        return geo.prize(board, front) > 2
    return play.falls(front, ply) and not board.is_check()


def _pile_up(play: Play, ply: int) -> Tactic | None:
    board, to = play.boards[ply + 1], play.moves[ply].to_square
    for pinner, front, back in pins(board):
        if geo.value(board, front) == 1 and to in board.attacks(front):
            continue  # The point is then that the pawn cannot take: see `helpless_defender`.
        if pinner != to and front in geo.targets(board, to) and play.falls(front, ply):
            clause = f"attacks the pinned {words.piece(board, front).removeprefix('the ')}"
            return Tactic("a pin", clause, [front, back])
    return None


def _unveiled(play: Play, ply: int) -> list[tuple[chess.Square, chess.Square]]:
    """The sliders whose lines the move opens, each with a new target, the biggest first."""
    before, board, move = play.boards[ply], play.boards[ply + 1], play.moves[ply]
    opened = [
        (slider, target)
        for slider in before.attackers(before.turn, move.from_square)
        if not before.is_castling(move)
        for target in geo.targets(board, slider)
        if target not in before.attacks(slider)
    ]
    return sorted(opened, key=lambda pair: -geo.value(board, pair[1]))


def _discovered_check(play: Play, ply: int) -> Tactic | None:
    before, board, to = play.boards[ply], play.boards[ply + 1], play.moves[ply].to_square
    for slider, king in _unveiled(play, ply):
        if king != board.king(board.turn):
            continue
        if len(checkers := list(board.checkers())) > 1:
            clause = f"gives double check from {words.pieces(board, checkers)}"
            return Tactic("a double check", clause, [king])
        # At the start of a line the headline has just named it.
        verb = "gives discovered" if ply > 1 else "uncovers"
        clause = f"{verb} check from {words.piece(board, slider)}"
        if won := _won(play, ply):
            clause = f"{clause} and attacks {words.pieces(board, won)}"
        elif geo.value(before, to) > 1:
            clause = f"takes {words.kind(before, to)} and {clause}"
        return Tactic("a discovered check", clause, [king])
    return None


def _discovery(play: Play, ply: int) -> Tactic | None:
    """A discovered attack on a piece that the next move takes, for a gain or on the way to mate."""
    before, end = play.boards[ply], play.boards[-1]
    if not end.is_checkmate() and geo.lead(end, before.turn) <= geo.lead(before, before.turn):
        return None
    for slider, target in _unveiled(play, ply):
        if play.takes(ply + 2) != target or play.moves[ply + 1].to_square == target:
            continue
        taker = play.moves[ply + 2].from_square
        if taker == slider or (end.is_checkmate() and taker != play.moves[ply].to_square):
            return _discovered_attack(play, ply, slider, target)
    return None


def _loose_discovery(play: Play, ply: int) -> Tactic | None:
    """A discovered attack that wins something else, or wins its target later."""
    board = play.boards[ply + 1]
    for slider, target in _unveiled(play, ply):
        serious = geo.value(board, target) > 1 and geo.threatens(board, slider, target)
        if serious and (_won(play, ply) or play.falls(target, ply)):
            return _discovered_attack(play, ply, slider, target)
    return None


def _discovered_attack(play: Play, ply: int, slider: chess.Square, target: chess.Square) -> Tactic:
    board, won = play.boards[ply + 1], _won(play, ply)
    clause = f"uncovers an attack by {words.piece(board, slider)} on {words.piece(board, target)}"
    if won and target not in won and not play.boards[-1].is_checkmate():
        clause = f"attacks {words.pieces(board, won)} and {clause}"
    elif board.is_check():
        clause = f"gives check and {clause}"
    return Tactic("a discovered attack", clause, [target, *won])


def _trap(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    if board.is_check():
        return None
    for square in chess.SquareSet(board.occupied_co[board.turn] & ~board.pawns & ~board.kings):
        if (
            play.falls(square, ply)
            and geo.prize(board, square) > 1
            and not geo.prize(play.boards[ply], square)
            and not board.is_pinned(board.turn, square)
            and all(
                exchange.gain(board, flight) < 0
                for flight in list(board.generate_legal_moves(chess.BB_SQUARES[square]))
            )
        ):
            return Tactic("a trap", f"traps {words.piece(board, square)}", [square])
    return None


def _mate_and_piece(play: Play, ply: int) -> Tactic | None:
    board = play.boards[ply + 1]
    won = [target for target in _hit(play, ply) if play.takes(ply + 2) == target]
    if won and (mate := mate_threat(board)):
        clause = f"attacks {words.pieces(board, won)} and threatens mate with {mate}"
        return Tactic("a double attack", clause, won)
    return None
