"""The grammar of what is said to be so: places, states, motif nouns, mates and verdicts."""

import re
from collections.abc import Callable
from dataclasses import replace

import chess

from glassboard.explain.checker.clause import Clause
from glassboard.explain.checker.pieces import KINDS, NUMBERS, Piece, region
from glassboard.explain.checker.reading import Actor, Reach
from glassboard.game.rules import PIECE_VALUES

_MAKING = re.compile(r"creat|deliver|giv|execut|mak|land|form|unleash|is$|with$")
_MOTIFS = {
    "double check": "double_check",
    "discovered check": "discovered_check",
    "discover": "discovered",
    "double attack": "double_attack",
    "fork": "fork",
    "skewer": "skewer",
    "battery": "battery",
    "pin": "pin",
}


def keeper(clause: Clause, index: int) -> list[Actor]:
    """Who "keeps the pawn defended" or "puts the rook under attack"; otherwise anyone."""
    keeps = index > 1 and re.match("keep|hold|put|plac", clause.token(index - 2).text)
    return clause.actors(index - 2) if keeps else [Piece()]


def on(clause: Clause) -> None:
    """ "The king is on g8", "the rook stands on e1", "a knight occupies d5"."""
    first, token = clause.at, clause.peek()
    if token.kind == "on" and clause.peek(-1).kind not in ("be", "not"):
        return
    pieces = clause.patients(first)
    clause.accept("on", "by")
    if clause.token(first - 1).kind == "square":
        pieces = [clause.token(first - 1).piece]
    if pieces and clause.accept("piece" if pieces[0].bare else "square"):
        piece, square = sorted([pieces[0], clause.mention()], key=lambda named: named.bare)
        clause.claim(first, "exists", [Piece()], [replace(piece, within=square.within, count=1)])


def fall(clause: Clause) -> None:
    pieces = clause.patients(clause.at)
    if pieces and pieces[0].kind:
        clause.claim(clause.at, "trade", [Piece()], pieces).reach = Reach.LATER


def _have(clause: Clause) -> None:
    first = clause.at
    owner = clause.peek(-1).piece.color if clause.peek(-1).kind == "side" else None
    if owner is None and not clause.peek().text.startswith("there"):
        return
    if clause.accept("no"):
        clause.mode.negated = True
    if clause.peek(1).piece.kind is None or clause.peek(2).kind in ("verb", "to", "which", "may"):
        return
    negated = clause.mode.negated
    for piece in clause.objects():
        clause.mode.negated = negated
        owned = piece if piece.color is not None else replace(piece, color=owner)
        clause.claim(first, "exists", [Piece()], [owned])


def _state(clause: Clause) -> None:
    first, token = clause.at, clause.peek()
    if not (pieces := clause.patients(first)):
        return
    if token.relation == "checked":
        king = Piece(pieces[0].kind or chess.KING, pieces[0].color, pieces[0].within)
        claim = clause.claim(first, "check", [Piece()], [king])
        claim.pinned_down |= clause.peek(-1).kind != "be"  # "puts the king in check"
    elif token.relation == "attacked":
        by = clause.peek(1).text in ("by", "from") and clause.peek(2).kind == "piece"
        clause.claim(
            first, "attack", [clause.peek(2).piece] if by else keeper(clause, first), pieces
        )
    elif token.relation == "empty":
        if pieces[0].bare:
            clause.mode.negated = not clause.mode.negated
            clause.claim(first, "exists", [Piece()], [replace(pieces[0], bare=False)])
    elif pieces[0].kind != chess.KING:
        clause.claim(
            first, "exists", [Piece()], [replace(pieces[0], states=(token.relation or token.text,))]
        )


def _made(clause: Clause) -> list[Actor] | None:
    """The maker of the noun here, if the words before it say outright that it is made."""
    before = clause.peek(-1)
    if not _MAKING.match(before.text) or clause.peek(-2).text == "there":
        return None
    return clause.actors(clause.at - (before.kind != "be"))


def _motif(clause: Clause) -> None:
    first, text = clause.at, clause.peek().text
    denied = any(token.kind == "not" for token in clause.tokens[:first])
    if denied and clause.peek(-1).kind in ("comma", "or"):
        return  # "does not create a pin, a fork or a skewer"
    relation = next(name for word, name in _MOTIFS.items() if word in text)
    actors = _made(clause)
    targets = clause.objects() if clause.accept("of", "on") else []
    claim = clause.claim(first, relation, actors or [Piece()], targets)
    means = clause.token(first - 1).kind == "with"  # "wins a rook with a fork", some moves on
    if actors is None or means or relation == "battery":
        claim.actors, claim.pinned_down = [Piece()], False
        claim.reach = max(claim.reach, Reach.LATER)
    if relation == "battery" or any(target.bare for target in targets):
        claim.targets = []
    if clause.peek(first - clause.at - 1).kind in ("edge", "comma", "break", "and"):
        clause.subject = [*clause.doers(), Piece()]


def mate(clause: Clause) -> None:
    first, token = clause.at, clause.peek()
    made = _made(clause)
    verb = token.kind == "verb" or clause.peek(-1).kind in ("to", "may", "later")
    threatened = token.relation == "threat" or clause.mode.threat
    own = verb or threatened or clause.peek(-1).relation == "force"
    own |= clause.peek(-1).kind == "have" and clause.peek(-2).kind == "side"
    actors = made or (clause.actors(first) if own else [Piece()])
    if token.text.endswith("ed"):
        losers = clause.patients(first)
        color = losers[0].color if losers else None
        actors = [Piece(color=None if color is None else not color)]
    count = re.search(r" in (\w+)$", token.text)
    if token.kind == "verb" and clause.peek(1).text == "in":
        count = re.fullmatch(r"(\w+)", clause.peek(2).text)
    number = count and (int(count[1]) if count[1].isdigit() else NUMBERS.get(count[1]))
    squares = []
    if clause.peek(1).kind == "on" and clause.peek(2).kind == "square":
        clause.at += 2
        squares = [clause.mention()]
    at_once = made and not number and clause.mode.reach == Reach.NOW
    relation = "mate_threat" if threatened else "mate" if at_once else "forced_mate"
    claim = clause.claim(first, relation, actors, squares)
    claim.number = number or None
    if threatened:
        claim.reach = Reach.NOW


def _noun(clause: Clause) -> None:
    token = clause.peek()
    if token.relation == "threat":
        mate(clause)
    elif token.relation == "only":
        clause.claim(clause.at, "only", [Piece()]).pinned_down = False
    elif token.relation == "check" and not token.text.startswith("a"):
        clause.mode.negated |= clause.peek(1).kind == "no"
        clause.claim(clause.at, "check", clause.actors(clause.at))
    elif token.relation == "check" and (made := _made(clause)):
        clause.claim(clause.at, "check", made)
    elif token.relation == "discovered_check":
        clause.claim(clause.at, token.relation, [*clause.actors(clause.at), Piece()])
    elif token.relation != "check":
        claim = clause.claim(clause.at, token.relation, [Piece()])
        if claim.anchor is not None:
            claim.reach = max(claim.reach, Reach.LATER)


def _lead(clause: Clause) -> None:
    """ "White is a rook up", "leaves Black with an extra pawn"."""
    words = clause.peek().text.split()
    sides = [token for token in clause.tokens[: clause.at] if token.kind == "side"]
    if not sides or clause.tokens.index(sides[-1]) < clause.at - 3:
        return
    color = sides[-1].piece.color == chess.WHITE
    ahead = color != bool({"down", "behind"} & set(words))
    units = {
        **{name: PIECE_VALUES[kind] for name, kind in KINDS.items()},
        "piece": 3,
        "exchange": 2,
    }
    worth = next((units[unit] for word in words if (unit := word.removesuffix("s")) in units), 0)
    claim = clause.claim(clause.at, "lead", [Piece(color=ahead)])
    claim.number = worth * max(NUMBERS.get(word, 1) for word in words)
    if claim.anchor is not None or clause.peek(-1).kind != "be":
        claim.reach = max(claim.reach, Reach.LATER)


def _verdict(clause: Clause) -> None:
    word = clause.peek().text.split()[-1]
    if clause.peek(-1).kind not in ("be", "not"):
        return
    head = clause.token(clause.head(clause.at))
    if head.kind == "side" or (head.kind == "move" and word in ("winning", "losing")):
        relation = "ahead" if word in ("winning", "better") else "behind"
        clause.claim(clause.at, relation, clause.actors(clause.at)[:1])
    elif head.kind == "piece" and word == "lost":
        clause.claim(clause.at, "trade", [Piece()], [head.piece])


def _best(clause: Clause) -> None:
    if clause.peek(-1).kind in ("be", "not"):
        actor = clause.actors(clause.at)[0]
        if isinstance(actor, int):
            clause.claim(clause.at, "best", [actor])


def _file(clause: Clause) -> None:
    text = clause.peek().text
    file = region(re.sub(r"(?:half|semi)-", "", text))
    clause.claim(clause.at, "open", [Piece()], [Piece(within=file, bare=True)])


HANDLERS: dict[str, Callable[[Clause], None]] = {
    "on": on,
    "have": _have,
    "state": _state,
    "motif": _motif,
    "mate": mate,
    "noun": _noun,
    "lead": _lead,
    "verdict": _verdict,
    "best": _best,
    "file": _file,
}
