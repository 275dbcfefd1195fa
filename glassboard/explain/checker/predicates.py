"""The grammar of verbs and their objects, active and passive."""

import re
from collections.abc import Callable
from dataclasses import replace

import chess

from glassboard.explain.checker import actions, statements
from glassboard.explain.checker.clause import Clause
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import Actor, Reach

_REMOTE = re.compile(
    "leaves|ignores|exposes|frees|activates|exploits|unpins|weakens|restricts|limits|traps|saves|"
    "shields|helps|improves|releases|liberates|abandons|outclasses|dominates|needs|opens|connects|"
    "involves|uses|keeps|isolates|fixes|undermines|overloads|deflects|lures|punishes|costs"
)
"""Verbs that act on a piece without touching it."""


def _hang(clause: Clause) -> None:
    if clause.peek(1).kind == "piece":
        relate(clause, "sacrifice")
    elif pieces := clause.patients(clause.at):
        clause.claim(clause.at, "exists", [Piece()], [replace(pieces[0], states=("hanging",))])


def verb(clause: Clause) -> None:
    token = clause.peek()
    if token.relation == "trade" and clause.peek(1).kind == "of":
        clause.at += 1
        relate(clause, "trade")
        return
    before = clause.peek(-1)
    if before.text in ("the", "a", "an", "this", "its", "their") or before.text[-2:] == "'s":
        return  # A noun or an adjective: "the defending side".
    participle = token.text.endswith(("ed", "taken", "won", "lost", " pin")) or (
        token.text == "hit" and clause.peek(-1).kind == "be"
    )
    if token.relation == "control" and clause.peek(1).kind == "piece":
        relate(clause, "defend" if token.text.startswith("cover") else "control")
    elif token.relation in _SPECIAL:
        _SPECIAL[token.relation](clause)
    elif participle and clause.peek(1).kind not in ("piece", "it", "spoils"):
        _passive(clause)
    elif token.relation == "capture":
        actions.capture(clause)
    else:
        relate(clause, token.relation)


def relate(clause: Clause, relation: str) -> None:
    """An active verb and its objects: "pins the knight to the king"."""
    first = clause.at
    actors = clause.actors(first)
    targets = clause.objects()
    if spoils := None if targets else clause.accept("spoils"):
        targets = [Piece(chess.ROOK) if "exchange" in spoils.text else Piece()]
    elif relation in ("win", "lose", "sacrifice") and clause.peek().text.endswith("a piece"):
        targets[-1] = replace(targets[-1], states=("non-pawn",))
    if not targets and not (relation == "check" and clause.peek(1).kind != "word"):
        return
    if relation == "check" and any(target.kind not in (None, chess.KING) for target in targets):
        return
    if relation == "trade" and clause.peek(1).text == "for" and clause.peek(2).kind == "piece":
        clause.at += 1
        targets += clause.objects()
    behind = _behind(clause, relation)
    if clause.peek(1).kind == "with" and clause.peek(2).kind == "piece" and relation != "trade":
        clause.at += 2
        actors = [actions.refined(clause.mention(), actors[0])]
    clause.claim(first, relation, actors, targets).behind = behind


def _behind(clause: Clause, relation: str) -> Piece | None:
    linked = clause.peek(1).text in ("to", "against") and clause.peek(2).kind == "piece"
    if relation not in ("pin", "skewer") or not linked:
        return None
    clause.at += 2
    return clause.mention()


def _passive(clause: Clause) -> None:
    first, relation = clause.at, clause.peek().relation
    targets = clause.patients(first)
    behind = _behind(clause, relation)
    agents = [Piece()]
    if clause.peek(1).kind == "by" and clause.peek(2).kind in ("piece", "side"):
        clause.at += 1
        agents = clause.objects() or [clause.peek(1).piece]
    behind = behind or _behind(clause, relation)
    negated = clause.mode.negated
    for agent in agents if targets else []:
        clause.mode.negated = negated
        if relation == "capture":
            if clause.means is None:
                clause.mode.reach = max(clause.mode.reach, Reach.LATER)
            actions.describe(clause, first, agent, chess.BB_ALL, targets[0])
        elif relation in ("win", "lose", "trade", "sacrifice"):
            clause.claim(first, "trade", [Piece()], targets)
        else:
            actors: list[Actor] = [agent] if agent != Piece() else statements.keeper(clause, first)
            clause.claim(first, relation, actors, targets).behind = behind


def unknown(clause: Clause) -> None:
    """A verb that is not in the lexicon: its actor and object must at least be in contact."""
    first, word = clause.at, clause.peek().text
    head = clause.token(clause.head(first))
    if head.kind not in ("move", "piece") or not word.endswith("s") or _REMOTE.match(word):
        return
    offset = 2 if clause.peek(1).kind in ("on", "to", "of") or clause.peek(1).text == "up" else 1
    target, following = clause.peek(offset), clause.peek(offset + 1)
    named = (
        target.kind == "piece"
        and target.piece.definite
        and target.piece.kind not in (None, chess.KING)
    )
    if named and following.kind in ("edge", "comma") and not clause.mode.negated:
        actors = clause.actors(first)
        clause.at += offset
        clause.claim(first, "contact", actors, [clause.mention()])


_SPECIAL: dict[str, Callable[[Clause], None]] = {
    "move": actions.go,
    "flee": actions.go,
    "force": actions.force,
    "castle": actions.own_move,
    "promote": actions.own_move,
    "stand": statements.on,
    "hang": _hang,
    "fall": statements.fall,
    "mates": statements.mate,
}
