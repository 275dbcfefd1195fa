"""Whether a claim holds on one board: attacks, defences, checks and motifs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

import chess

from glassboard.explain import geometry as geo
from glassboard.explain import motifs
from glassboard.explain.checker.pieces import Piece, pins
from glassboard.explain.checker.reading import Claim
from glassboard.explain.checker.scene import Node, Scene


@dataclass(frozen=True)
class View:
    """A board, and the pieces on it that the claim's actor may be."""

    scene: Scene
    node: Node
    squares: list[chess.Square]
    color: chess.Color | None
    by_move: bool = False
    """The actor is the move that led here, so what it uncovers is its doing too."""
    vague: bool = False
    """The actor is a side or "it", not a piece."""

    @property
    def board(self) -> chess.Board:
        return self.node.board


Relation = Callable[[View, Claim], bool]


def _reaches(view: View, square: chess.Square, *, through: bool = False) -> list[chess.Square]:
    """The actor's pieces that bear on `square`, or would through one piece."""
    board = view.board
    bearing = [piece for piece in view.squares if square in board.attacks(piece)]
    if view.by_move:
        before = view.node.before.board.attackers(view.node.mover, square)
        bearing += list(board.attackers(view.node.mover, square) - before)
    if through:
        for piece in view.squares:
            screens = list(chess.SquareSet(chess.between(piece, square) & board.occupied))
            if len(screens) == 1 and square in geo.without(board, *screens).attacks(piece):
                bearing.append(piece)
    return bearing


def _hit(view: View, target: Piece, *, own: bool = False, through: bool = False) -> bool:
    board = view.board

    def counts(piece: chess.Square, square: chess.Square) -> bool:
        friend = board.color_at(square)
        if target.bare and (own or friend is None):
            return True
        return (friend == board.color_at(piece)) == own

    found = [
        square
        for square in target.squares(board)
        if any(counts(piece, square) for piece in _reaches(view, square, through=through))
    ]
    return len(found) >= target.count


def _attack(view: View, claim: Claim) -> bool:
    # "White attacks the king" is a plan, not a check.
    return all(
        _hit(view, target) or (view.vague and target.kind == chess.KING and not claim.negated)
        for target in claim.targets
    )


def _aim(view: View, claim: Claim) -> bool:
    return all(t.kind == chess.KING or _hit(view, t, through=True) for t in claim.targets)


def _control(view: View, claim: Claim) -> bool:
    return all(_hit(view, t, own=True) or _hit(view, t) for t in claim.targets)


def _defend(view: View, claim: Claim) -> bool:
    def saved(target: Piece) -> bool:
        """A move also protects a piece by blocking or removing its attacker."""
        before, mover = view.node.before.board, view.node.mover
        return any(
            before.color_at(square) == view.board.color_at(square) == mover
            and geo.prize(before, square) > 0 == geo.prize(view.board, square)
            for square in target.squares(view.board)
        )

    if claim.negated:  # A pinned defender is as good as none.
        free = [s for s in view.squares if not view.board.is_pinned(geo.owner(view.board, s), s)]
        view = View(view.scene, view.node, free, view.color)
    return all(
        _hit(view, target, own=True)
        or (target.kind == chess.KING and not claim.negated)
        or (view.by_move and saved(target))
        for target in claim.targets
    )


def _contact(view: View, claim: Claim) -> bool:
    """The target is the actor, is taken by it, or bears on it or the other way round."""
    board, target = view.board, claim.targets[0]
    return (view.by_move and _capture(view, claim)) or any(
        square in view.squares
        or _reaches(view, square, through=True)
        or any(piece in board.attacks(square) for piece in view.squares)
        for square in target.squares(board)
    )


def _among(board: chess.Board, targets: list[Piece], squares: Iterable[chess.Square]) -> bool:
    """Whether each target is a different one of `squares`."""
    if not targets:
        return True
    left = set(squares)
    choices = combinations(left & set(targets[0].squares(board)), targets[0].count)
    return any(_among(board, targets[1:], left - set(chosen)) for chosen in choices)


def _fork(view: View, claim: Claim) -> bool:
    board = view.board
    for piece in view.squares:
        hit = geo.targets(board, piece)
        if not claim.targets:
            hit = [s for s in hit if geo.value(board, s) > 1 or geo.prize(board, s, by=piece)]
        if len(hit) > 1 and _among(board, claim.targets, hit):
            return True
    return False


def _double_attack(view: View, claim: Claim) -> bool:
    board, mover = view.board, view.node.mover
    hit = [s for s in chess.SquareSet(board.occupied_co[not mover]) if _reaches(view, s)]
    threats = len(hit) + bool(hit and geo.mates(view.node.passed().board))
    moved = view.by_move and threats > 1 and _among(board, claim.targets, hit)
    return moved or _fork(view, claim)


def _lined(
    view: View, claim: Claim, lines: Iterable[tuple[chess.Square, chess.Square, chess.Square]]
) -> bool:
    board = view.board
    old = set(geo.x_rays(view.node.before.board))
    for slider, front, back in lines:
        uncovered = (slider, front, back) not in old and geo.owner(board, slider) == view.color
        if slider not in view.squares and not (view.by_move and uncovered):
            continue
        both = len(claim.targets) > 1 or any(target.count > 1 for target in claim.targets)
        named = (
            [front, back] if both or (claim.relation == "skewer" and not claim.behind) else [front]
        )
        if _among(board, claim.targets, named) and (
            claim.behind is None or back in claim.behind.squares(board)
        ):
            return True
    return False


def _skewer(view: View, claim: Claim) -> bool:
    board = view.board
    lines = [
        (slider, front, back)
        for slider, front, back in geo.x_rays(board)
        if geo.value(board, front) >= geo.value(board, back)
        and (claim.targets or geo.value(board, back) > 1 or geo.value(board, front) > 5)
    ]
    return _lined(view, claim, lines)


def _check(view: View, claim: Claim) -> bool:
    checkers = view.board.checkers()
    given = bool(checkers) if view.by_move else any(piece in checkers for piece in view.squares)
    king = view.board.king(view.board.turn)
    return given and all(king in target.squares(view.board) for target in claim.targets)


def _uncovered(view: View) -> list[chess.Square]:
    """The enemy pieces that the last move exposed to another piece."""
    board, move, mover = view.board, view.node.move, view.node.mover
    if not move or view.color not in (None, mover):
        return []
    return [
        square
        for square in chess.SquareSet(board.occupied_co[not mover])
        if board.attackers(mover, square)
        - view.node.before.board.attackers(mover, square)
        - chess.BB_SQUARES[move.to_square]
    ]


def _discovered(view: View, claim: Claim) -> bool:
    hit = _uncovered(view)
    return bool(hit) and _among(view.board, claim.targets[:1], hit)


def _exists(view: View, claim: Claim) -> bool:
    return all(target.stands(view.board) for target in claim.targets)


def _capture(view: View, claim: Claim) -> bool:
    before, move = view.node.before.board, view.node.move
    taken = [geo.victim_square(before, move)] if move and before.is_capture(move) else []
    return _among(before, claim.targets, taken)


def _driven(view: View, claim: Claim) -> bool:
    """A piece is made to move if it is attacked, or if the rollout does move it next."""
    board = view.board
    return any(
        board.is_attacked_by(not geo.owner(board, square), square)
        or any(node.move.from_square == square for node in view.node.played)
        for square in claim.targets[0].squares(board)
        if board.piece_at(square)
    )


def _stuck(view: View, claim: Claim) -> bool:
    board = view.board
    held = Piece(states=("pinned",)).squares(board) + Piece(states=("trapped",)).squares(board)
    return any(square in held for square in claim.targets[0].squares(board))


def _open(view: View, claim: Claim) -> bool:
    """Half-open will do."""
    pawns = claim.targets[0].within & view.board.pawns
    return not all(pawns & view.board.occupied_co[color] for color in chess.COLORS)


RELATIONS: dict[str, Relation] = {
    "attack": _attack,
    "aim": _aim,
    "control": _control,
    "defend": _defend,
    "contact": _contact,
    "fork": _fork,
    "double_attack": _double_attack,
    "pin": lambda view, claim: _lined(view, claim, pins(view.board)),
    "skewer": _skewer,
    "battery": lambda view, _: bool(motifs.find(view.board, ["battery"])),
    "check": _check,
    "double_check": lambda view, _: len(view.board.checkers()) > 1,
    "discovered_check": lambda view, _: view.board.king(view.board.turn) in _uncovered(view),
    "discovered": _discovered,
    "exists": _exists,
    "capture": _capture,
    "driven": _driven,
    "stuck": _stuck,
    "open": _open,
    "only": lambda view, _: len(view.node.moves) == 1,
    "stalemate": lambda view, _: view.board.is_stalemate(),
}
