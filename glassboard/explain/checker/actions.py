"""The grammar of moves told in words: "takes the rook", "retreats to f8", "castles"."""

import re
from dataclasses import replace

import chess

from glassboard.explain.checker.clause import Clause
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import Actor, Link, Reach, Step


def refined(piece: Piece, actor: Actor) -> Piece:
    """ "White ... with the rook" means White's rook."""
    known = piece.color is None and isinstance(actor, Piece)
    return replace(piece, color=actor.color) if known and isinstance(actor, Piece) else piece


def capture(clause: Clause) -> None:
    first = clause.at
    actors = clause.actors(first)
    victims = clause.objects()
    to = chess.BB_ALL
    if clause.peek(1).kind == "on" and clause.peek(2).kind == "square":
        clause.at += 2
        to = clause.mention().within
    if clause.peek(1).text == "from" or clause.token(first - 2).text == "vulnerable":
        return  # "removes the rook from danger", "vulnerable to capture"
    if not victims and to == chess.BB_ALL and clause.peek(1).kind in ("word", "of", "prep"):
        return  # "takes the lead"
    if clause.peek(1).kind == "with" and clause.peek(2).kind == "piece":
        clause.at += 2
        piece = clause.mention()
        describe(clause, first, actors[0], to, victims[0] if victims else Piece(), piece=piece)
    else:
        describe(clause, first, actors[0], to, victims[0] if victims else Piece())


def describe(
    clause: Clause,
    first: int,
    actor: Actor,
    to: chess.Bitboard,
    victim: Piece | None = None,
    *,
    piece: Piece | None = None,
) -> Step:
    """Record a move told in words. With a move as its actor, it retells that move."""
    step = Step(clause.tokens[first].start, clause.peek().end, piece or Piece(), to, victim)
    if isinstance(actor, Piece):
        step.piece = refined(piece, actor) if piece else actor
        if clause.means is not None and not clause.mode.follows:
            step.link, step.same_as = Link.SAME, clause.means
    elif clause.mode.reach == Reach.NOW and not clause.mode.forced:
        step.link, step.same_as = Link.SAME, actor
    if step.link == Link.SAME and clause.mode.negated:
        if victim:
            clause.claim(first, "capture", [actor], [victim])
        return step
    index = clause.step(step)
    if not clause.subject or clause.subject[0] is actor:
        clause.subject = [index, *(clause.subject if not isinstance(actor, Piece) else [])]
    return step


def travel(clause: Clause, first: int, actors: list[Actor], piece: Piece | None = None) -> None:
    """The rest of "moves the rook from a1 to e1", "the king flees to f8" or "knight to f3"."""
    origin = chess.BB_ALL
    if clause.peek(1).text == "from" and clause.peek(2).kind == "square":
        clause.at += 2
        origin = clause.mention().within
    if clause.peek(1).kind in ("to", "on") and clause.peek(2).kind == "square":
        clause.at += 2
        to = clause.mention().within
    elif clause.peek(1).kind in ("state", "verb"):
        return  # "puts the rook under attack"
    elif piece and piece.placed and re.match("plac|put|land", clause.tokens[first].text):
        piece, to = replace(piece, within=chess.BB_ALL), piece.within
    elif piece and piece.kind and isinstance(actors[0], int) and not piece.placed:
        if not re.match("mov|develop|advanc|push", clause.tokens[first].text):
            return
        to = chess.BB_ALL
    else:
        return
    actor = actors[0]
    if origin != chess.BB_ALL:
        piece = replace(piece or (actor if isinstance(actor, Piece) else Piece()), within=origin)
    intended = clause.token(first - 1).kind == "to" and not clause.mode.forced
    if intended or (piece and not piece.definite):
        return  # "plans to bring a knight to f5" may take several moves.
    reach = clause.mode.reach
    describe(clause, first, actor, to, piece=piece)
    while isinstance(actor, Piece) and (gap := _another_square(clause)):
        clause.at += gap
        clause.mode.reach, clause.conditioned = reach, False
        describe(clause, first, actor, clause.mention().within, piece=piece)


def _another_square(clause: Clause) -> int:
    """How far off the next of "to b3, c3, or c4" is; 0 at the end of the list."""
    kinds = [clause.peek(offset).kind for offset in range(1, 4)]
    for joint in (["or"], ["comma", "or"]):
        if kinds[: len(joint) + 1] == [*joint, "square"]:
            return len(joint) + 1
    return 2 if kinds[:2] == ["comma", "square"] and kinds[2] in ("comma", "or") else 0


def go(clause: Clause) -> None:
    first = clause.at
    actors = clause.actors(first)
    moved = clause.objects()
    if moved and moved[0].bare:
        return
    if not moved and isinstance(actors[0], Piece) and clause.mode.cannot:
        stuck = clause.peek().text == "move" and clause.peek(1).kind in ("edge", "comma", "and")
        if stuck:
            clause.mode.cannot = False
            clause.claim(first, "stuck", [Piece()], [actors[0]])
    travel(clause, first, actors, moved[0] if moved else None)


def force(clause: Clause) -> None:
    """ "forces the king to move", "drives the queen to d8": the piece is the next one to act."""
    first = clause.at
    if not clause.accept("piece", "side"):
        clause.mode.reach = max(clause.mode.reach, Reach.LATER)
        return
    piece = clause.mention()
    clause.noun([piece], role="force")
    if clause.peek(1).kind == "to" and clause.peek(2).relation == "move" and piece.kind:
        clause.claim(first, "driven", [Piece()], [piece])
    clause.mode.follows = clause.mode.forced = True
    travel(clause, first, [piece])


def own_move(clause: Clause) -> None:
    """Castling and promotion."""
    first, token = clause.at, clause.peek()
    actor = clause.actors(first)[0]
    if token.text.endswith("ed") or clause.peek(-1).kind in ("prep", "of", "word", "verb"):
        return
    if token.text == "castling" and isinstance(actor, Piece):
        return
    if clause.mode.reach != Reach.NOW or (token.text in ("castle", "promote")):
        return  # A plan, which may be many moves off.
    step = describe(clause, first, actor, chess.BB_ALL)
    if token.relation == "castle":
        sides = {"kingside": chess.BB_FILE_G, "queenside": chess.BB_FILE_C}
        step.castles, step.to = True, sides.get(clause.peek(1).text, chess.BB_ALL)
    else:
        named = clause.peek(1).kind == "to" and clause.peek(2).kind == "piece"
        step.promotion = clause.peek(2).piece if named else Piece()
