"""The tactical patterns on one board, and whether each wins or binds anything.

The six patterns of ChessQA are bare geometry, as there. `matters` rests on legal exchanges and one
reply, not on a search.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import chess

from glassboard.explain import geometry as geo
from glassboard.game import exchange

_Found = Iterator[tuple[list[chess.Square], bool]]


@dataclass(frozen=True)
class Finding:
    """One pattern. By motif, `squares` holds:

    pin, relative_pin, skewer: the attacker, the front piece, the piece behind
    fork: the forker, then its targets
    battery: its pieces, lower rank first, then a to h
    discovered_check, double_check: the move's two squares
    hanging: the piece
    """

    motif: str
    squares: list[str]
    matters: bool


def find(board: chess.Board, motifs: Iterable[str] | None = None) -> list[Finding]:
    """Every finding of the named `MOTIFS`, or of all. The two checks are the moves open to the
    side to move; the rest cover both colours."""
    return [
        Finding(motif, [chess.square_name(square) for square in squares], matters)
        for motif in (MOTIFS if motifs is None else motifs)
        for squares, matters in _FINDERS[motif](board)
    ]


def _pins(board: chess.Board, *, absolute: bool) -> _Found:
    for pinner, front, back in geo.x_rays(board):
        to_king = board.piece_type_at(back) == chess.KING
        if to_king == absolute and geo.value(board, back) > geo.value(board, front):
            real = to_king or geo.prize(geo.without(board, front), back, by=pinner) > 0
            yield [pinner, front, back], real and _binds(board, pinner, front)


def _binds(board: chess.Board, pinner: chess.Square, front: chess.Square) -> bool:
    """A pin binds any piece, but a pawn only if it is lost or has work to do off the line."""
    if any(exchange.gain(board, move) >= 0 for move in geo.captures(board, pinner)):
        return False
    if board.piece_type_at(front) != chess.PAWN or geo.prize(board, front):
        return True
    color = geo.owner(board, front)
    enemy = geo.on_turn(board, not color)
    return any(
        board.color_at(square) == (not color)
        or (board.color_at(square) == color and bool(geo.captures(enemy, square)))
        or any(move.to_square == square for move in geo.mates(enemy))
        for square in board.attacks(front) - chess.SquareSet(chess.ray(pinner, front))
    )


def _skewers(board: chess.Board) -> _Found:
    for attacker, front, back in geo.x_rays(board):
        if geo.value(board, front) > geo.value(board, back):
            matters = (
                geo.threatens(board, attacker, front)
                and geo.threatens(geo.without(board, front), attacker, back)
                and geo.one_falls(board, attacker, [front, back])
            )
            yield [attacker, front, back], matters


def _forks(board: chess.Board) -> _Found:
    for forker in chess.SquareSet(board.occupied):
        if len(targets := geo.targets(board, forker)) > 1:
            real = [target for target in targets if geo.threatens(board, forker, target)]
            matters = len(real) > 1 and geo.one_falls(board, forker, real)
            yield [forker, *sorted(targets, key=chess.square_name)], matters


def _batteries(board: chess.Board) -> _Found:
    sliders = chess.SquareSet(board.bishops | board.rooks | board.queens)
    links = [
        (low, high)
        for low in sliders
        for high in board.attacks(low) & sliders & board.occupied_co[geo.owner(board, low)]
        if low < high and low in board.attacks(high)
    ]
    runs: list[list[chess.Square]] = []
    for low, high in links:
        line = chess.SquareSet(chess.ray(low, high))
        if run := next((run for run in runs if run[-1] == low and run[0] in line), None):
            run.append(high)
        else:
            runs.append([low, high])
    for run in runs:
        yield run, _fires(board, run) or _fires(board, run[::-1])


def _fires(board: chess.Board, run: list[chess.Square]) -> bool:
    """Whether the first piece mates or wins something along the line, and only with support."""
    backed = geo.on_turn(board, geo.owner(board, run[0]))
    alone = geo.without(backed, *run[1:])

    def pays(position: chess.Board, move: chess.Move) -> bool:
        return position.is_legal(move) and (
            position.gives_checkmate(move) or exchange.gain(position, move) > 0
        )

    line = chess.ray(run[0], run[1]) & ~board.kings
    moves = list(backed.generate_legal_moves(chess.BB_SQUARES[run[0]], line))
    return any(pays(backed, move) and not pays(alone, move) for move in moves)


def _checks(board: chess.Board, *, double: bool) -> _Found:
    king = board.king(not board.turn)
    found: dict[tuple[chess.Square, chess.Square], bool] = {}
    for move in list(board.legal_moves):
        if king is None or not board.gives_check(move):
            continue
        later = geo.after(board, move)
        checkers = later.checkers()
        unveiled = any(
            move.from_square in chess.SquareSet(chess.between(checker, king))
            for checker in checkers
            if checker != move.to_square
        )
        if len(checkers) > 1 if double else unveiled:
            # Promotions to different pieces share their squares, and so their finding.
            squares = (move.from_square, move.to_square)
            found[squares] = found.get(squares, False) or _check_pays(board, move)
    for squares, matters in found.items():
        yield list(squares), matters


def _check_pays(board: chess.Board, move: chess.Move) -> bool:
    later = geo.after(board, move)
    if any(exchange.gain(later, reply) > 0 for reply in later.generate_legal_captures()):
        return False
    return (
        exchange.gain(board, move) > 0
        or geo.one_falls(later, move.to_square, geo.targets(later, move.to_square))
        or all(geo.mates(geo.after(later, reply)) for reply in later.legal_moves)
    )


def _hanging(board: chess.Board) -> _Found:
    """Pieces that legal exchanges win. One matters unless taking it allows mate at once."""
    for square in chess.SquareSet(board.occupied):
        if not geo.prize(board, square):
            continue
        if board.is_check() and geo.owner(board, square) == board.turn:
            # No side can pass in check, so look beyond the ways out of it.
            replies = (move for move in board.legal_moves if move.from_square != square)
            if not any(geo.prize(geo.after(board, reply), square) for reply in replies):
                continue
        theirs = geo.on_turn(board, not geo.owner(board, square))
        wins = [move for move in geo.captures(theirs, square) if exchange.gain(theirs, move) > 0]
        yield [square], any(not geo.mates(geo.after(theirs, move)) for move in wins)


_FINDERS: dict[str, Callable[[chess.Board], _Found]] = {
    "pin": partial(_pins, absolute=True),
    "skewer": _skewers,
    "fork": _forks,
    "battery": _batteries,
    "discovered_check": partial(_checks, double=False),
    "double_check": partial(_checks, double=True),
    "hanging": _hanging,
    "relative_pin": partial(_pins, absolute=False),
}
MOTIFS = list(_FINDERS)
