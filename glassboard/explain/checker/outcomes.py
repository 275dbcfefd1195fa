"""Whether play from a board bears a claim out: material won and lost, mates, who stands better."""

from collections.abc import Iterator

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import Claim
from glassboard.explain.checker.relations import Relation, View
from glassboard.explain.checker.scene import Node
from glassboard.game import exchange
from glassboard.game.rules import PIECE_VALUES


def _balance(board: chess.Board, color: chess.Color) -> int:
    return sum(
        PIECE_VALUES[piece.piece_type] * (1 if piece.color == color else -1)
        for piece in board.piece_map().values()
    )


def _sides(view: View, *, other: bool = False) -> list[chess.Color]:
    return list(chess.COLORS) if view.color is None else [view.color != other]


def _lines(node: Node) -> Iterator[list[Node]]:
    """Each way that the rollout goes on from `node`, with `node` first."""
    if not node.played:
        yield [node]
    for child in node.played:
        yield from ([node, *rest] for rest in _lines(child))


def _takes(board: chess.Board, move: chess.Move, target: Piece, named_on: chess.Board) -> bool:
    """Whether `move` takes `target`, which may have moved since the board it was named on."""
    if not (move and board.is_capture(move)):
        return False
    square = geo.victim_square(board, move)
    if target.kind == chess.PAWN and board.promoted & chess.BB_SQUARES[square]:
        return True
    kinds = [named_on.piece_at(place) for place in target.squares(named_on)]
    return square in target.squares(board) or (target.placed and board.piece_at(square) in kinds)


def _falls(node: Node, color: chess.Color, target: Piece, named_on: chess.Board) -> bool:
    """Whether `color` takes `target` at a profit next, whatever the other side does first."""
    if node.board.turn != color:
        replies = (node.after(reply) for reply in node.moves)
        return bool(node.moves) and all(_falls(n, color, target, named_on) for n in replies)
    return any(
        _takes(node.board, move, target, named_on) and exchange.gain(node.board, move) > 0
        for move in node.board.generate_legal_captures(to_mask=chess.BB_ALL & ~node.board.kings)
    )


def _gets(view: View, color: chess.Color, target: Piece, *, profit: bool) -> bool:
    """Whether `color` takes `target` on some line from here; with `profit`, not just in trade."""
    start = view.node
    for line in _lines(start):
        end = line[-1]
        settled = _balance(end.board, color)
        if end.mover == color and end.move:
            settled -= exchange.winnable(end.board, end.move.to_square)
        earlier = [start] if view.by_move and target.count == 1 else list(start.path())
        origins = (start.before, view.scene.root) if view.by_move or start.line else (start,)
        richer = any(settled > _balance(node.board, color) for node in origins)
        richer |= end.board.is_checkmate() and end.mover == color
        taken = [
            node
            for node in {*earlier, *line}
            if node.mover == color and _takes(node.before.board, node.move, target, start.board)
        ]
        gained = any(exchange.gain(node.before.board, node.move) > 0 for node in taken)
        if len(taken) >= target.count and (not profit or richer or (gained and target.kind)):
            return True
        if len(taken) + 1 >= target.count and _falls(end, color, target, start.board):
            return True
    offered = start.board.turn == color and not profit
    return offered and any(_takes(start.board, m, target, start.board) for m in start.moves)


def _material(*, other: bool, profit: bool) -> Relation:
    def holds(view: View, claim: Claim) -> bool:
        return any(
            all(_gets(view, color, target, profit=profit) for target in claim.targets)
            for color in _sides(view, other=other)
        )

    return holds


def _trade(view: View, claim: Claim) -> bool:
    return all(
        any(_gets(view, color, target, profit=False) for color in chess.COLORS)
        for target in claim.targets
    )


def _lead(view: View, claim: Claim) -> bool:
    """A named lead may be two pawns out, as "a piece up" often is; a lead in pawns may not."""
    lead, said = _balance(view.board, bool(view.color)), claim.number or 0
    return lead > 0 and (not said or abs(lead - said) <= (2 if said > 2 else said - 1))


def _on(move: chess.Move, claim: Claim) -> bool:
    return all(target.within & chess.BB_SQUARES[move.to_square] for target in claim.targets)


def _mate(view: View, claim: Claim) -> bool:
    given = view.by_move or view.vague or any(s in view.board.checkers() for s in view.squares)
    mated = view.board.is_checkmate() and view.node.mover in _sides(view)
    return given and mated and _on(view.node.move, claim)


def _mates_within(node: Node, color: chess.Color, moves: int) -> bool:
    """Whether `color` mates in so many more moves, giving check with each."""
    if node.board.turn == color:
        checks = (node.after(move) for move in node.moves if node.board.gives_check(move))
        return moves > 0 and any(_mates_within(check, color, moves - 1) for check in checks)
    if not node.moves:
        return node.board.is_check()
    return moves > 0 and all(_mates_within(node.after(m), color, moves) for m in node.moves)


def _distances(view: View, claim: Claim, color: chess.Color) -> Iterator[int]:
    """How many more moves `color` needs to mate from here, by each source that knows."""
    node = view.node
    for line in _lines(node):
        end = line[-1]
        if end.board.is_checkmate() and end.mover == color and _on(end.move, claim):
            yield sum(later.mover == color for later in line[1:])
            return
    if (scored := view.scene.mate(node, color)) is not None:
        yield scored
    elif (found := next((n for n in range(3) if _mates_within(node, color, n)), None)) is not None:
        yield found


def _forced_mate(view: View, claim: Claim) -> bool:
    for color in _sides(view):
        # The move just played counts as the first where it is the actor, and may otherwise.
        own = int(view.node.mover == color and bool(view.node.move))
        for left in _distances(view, claim, color):
            if claim.number in (None, left + own) or (claim.number == left and not view.by_move):
                return True
    return False


def _mate_threat(view: View, claim: Claim) -> bool:
    for color in _sides(view):
        node = view.node if view.board.turn == color else view.node.passed()
        if view.board.is_check() and node is not view.node:
            threatened = any(True for _ in _distances(view, claim, color))
        elif claim.targets:
            threatened = any(_on(move, claim) for move in geo.mates(node.board))
        else:
            threatened = _mates_within(node, color, min(claim.number or 2, 3))
        if threatened or (not claim.targets and view.scene.mate(view.node, color)):
            return True
    return False


def _standing(*, ahead: bool) -> Relation:
    def holds(view: View, claim: Claim) -> bool:
        chance = view.scene.chance(view.node, view.color == ahead)
        return not claim.negated if chance is None else chance > (0.7 if claim.negated else 0.5)

    return holds


def _best(view: View, claim: Claim) -> bool:
    node, scene = view.node, view.scene
    if node.move in scene.root.moves and claim.actors == [0]:
        node = scene.root.after(node.move)
    choices = scene.best if node.parent is scene.root else node.before.played[:1]
    return node in choices if choices else not claim.negated


OUTCOMES: dict[str, Relation] = {
    "win": _material(other=False, profit=True),
    "regain": _material(other=False, profit=False),
    "lose": _material(other=True, profit=True),
    "sacrifice": _material(other=True, profit=False),
    "trade": _trade,
    "lead": _lead,
    "level": lambda view, _: _balance(view.board, chess.WHITE) == 0,
    "mate": _mate,
    "forced_mate": _forced_mate,
    "mate_threat": _mate_threat,
    "ahead": _standing(ahead=True),
    "behind": _standing(ahead=False),
    "best": _best,
}
