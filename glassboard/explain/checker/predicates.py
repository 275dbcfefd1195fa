"""The grammar of what is said about an actor: verbs with their objects, states and motif nouns."""

import re
from collections.abc import Callable
from dataclasses import replace

import chess

from glassboard.explain.checker.clause import Clause
from glassboard.explain.checker.pieces import KINDS, NUMBERS, Piece, region
from glassboard.explain.checker.reading import Actor, Link, Reach, Step
from glassboard.game.rules import PIECE_VALUES

_MAKING = re.compile(r"creat|deliver|giv|execut|mak|land|form|unleash|is$|with$")
_KING = Piece(chess.KING)


def _verb(clause: Clause) -> None:
    token = clause.peek()
    if clause.peek(-1).text in ("the", "a", "an", "this", "its", "their"):
        return  # A noun or an adjective: "the defending side".
    participle = token.text.endswith(("ed", "taken", "won", "lost")) or (
        token.text == "hit" and clause.peek(-1).kind == "be"
    )
    if token.relation == "control" and clause.peek(1).kind == "piece":
        relate(clause, "defend" if token.text.startswith("cover") else "control")
    elif token.relation in _SPECIAL:
        _SPECIAL[token.relation](clause)
    elif participle and clause.peek(1).kind not in ("piece", "it", "spoils"):
        _passive(clause)
    elif token.relation == "capture":
        _capture(clause)
    else:
        relate(clause, token.relation)


def relate(clause: Clause, relation: str) -> None:
    """An active verb and its objects: "pins the knight to the king"."""
    first = clause.at
    actors = clause.actors(first)
    targets = clause.objects()
    if spoils := None if targets else clause.accept("spoils"):
        targets = [Piece(chess.ROOK) if "exchange" in spoils.text else Piece()]
    if not targets and not (relation == "check" and clause.peek(1).kind != "word"):
        return
    if relation == "check" and any(target.kind not in (None, chess.KING) for target in targets):
        return
    behind = _behind(clause, relation)
    if clause.peek(1).kind == "with" and clause.peek(2).kind == "piece" and relation != "trade":
        clause.at += 2
        actors = [_refined(clause.mention(), actors[0])]
    clause.claim(first, relation, actors, targets).behind = behind


def _behind(clause: Clause, relation: str) -> Piece | None:
    linked = clause.peek(1).text in ("to", "against") and clause.peek(2).kind == "piece"
    if relation not in ("pin", "skewer") or not linked:
        return None
    clause.at += 2
    return clause.mention()


def _refined(piece: Piece, actor: Actor) -> Piece:
    """ "White ... with the rook" means White's rook."""
    known = piece.color is None and isinstance(actor, Piece)
    return replace(piece, color=actor.color) if known and isinstance(actor, Piece) else piece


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
            clause.mode.reach = max(clause.mode.reach, Reach.LATER)
            clause.step(
                Step(clause.tokens[first].start, clause.peek().end, agent, victim=targets[0])
            )
        elif relation in ("win", "lose", "trade", "sacrifice"):
            clause.claim(first, "trade", [Piece()], targets)
        else:
            clause.claim(first, relation, [agent], targets).behind = behind


def _capture(clause: Clause) -> None:
    first = clause.at
    actors = clause.actors(first)
    victims = clause.objects()
    to = chess.BB_ALL
    if clause.peek(1).kind == "on" and clause.peek(2).kind == "square":
        clause.at += 2
        to = clause.mention().within
    if not victims and to == chess.BB_ALL and clause.peek(1).kind in ("word", "of", "prep"):
        return  # "takes the lead"
    if clause.peek(1).kind == "with" and clause.peek(2).kind == "piece":
        clause.at += 2
        piece = clause.mention()
        _describe(clause, first, actors[0], to, victims[0] if victims else Piece(), piece=piece)
    else:
        _describe(clause, first, actors[0], to, victims[0] if victims else Piece())


def _describe(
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
        step.piece = _refined(piece, actor) if piece else actor
        if clause.means is not None and not clause.mode.follows:
            step.link, step.same_as = Link.SAME, clause.means
    elif clause.mode.reach == Reach.NOW:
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
    intended = clause.tokens[first - 1].kind == "to" and not clause.mode.forced
    if intended or (piece and not piece.definite):
        return  # "plans to bring a knight to f5" may take several moves.
    _describe(clause, first, actor, to, piece=piece)


def _go(clause: Clause) -> None:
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


def _force(clause: Clause) -> None:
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


def _own_move(clause: Clause) -> None:
    """Castling and promotion."""
    first, token = clause.at, clause.peek()
    actor = clause.actors(first)[0]
    if token.text.endswith("ed") or clause.peek(-1).kind in ("prep", "of", "word", "verb"):
        return
    if token.text == "castling" and isinstance(actor, Piece):
        return
    if clause.mode.reach != Reach.NOW or (token.text in ("castle", "promote")):
        return  # A plan, which may be many moves off.
    step = _describe(clause, first, actor, chess.BB_ALL)
    if token.relation == "castle":
        sides = {"kingside": chess.BB_FILE_G, "queenside": chess.BB_FILE_C}
        step.castles, step.to = True, sides.get(clause.peek(1).text, chess.BB_ALL)
    else:
        named = clause.peek(1).kind == "to" and clause.peek(2).kind == "piece"
        step.promotion = clause.peek(2).piece if named else Piece()


def _on(clause: Clause) -> None:
    """ "The king is on g8", "the rook stands on e1", "a knight occupies d5"."""
    first, token = clause.at, clause.peek()
    if token.kind == "on" and clause.peek(-1).kind not in ("be", "not"):
        return
    pieces = clause.patients(first)
    clause.accept("on")
    if pieces and not pieces[0].bare and clause.accept("square"):
        placed = replace(pieces[0], within=clause.mention().within, count=1)
        clause.claim(first, "exists", [Piece()], [placed])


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
        king = replace(_KING, color=pieces[0].color, within=pieces[0].within)
        claim = clause.claim(first, "check", [Piece()], [king])
        claim.pinned_down |= clause.peek(-1).kind != "be"  # "puts the king in check"
    elif token.relation == "attacked":
        by = clause.peek(1).text in ("by", "from") and clause.peek(2).kind == "piece"
        clause.claim(first, "attack", [clause.peek(2).piece if by else Piece()], pieces)
    elif token.relation == "empty":
        if pieces[0].bare:
            clause.mode.negated = not clause.mode.negated
            clause.claim(first, "exists", [Piece()], [replace(pieces[0], bare=False)])
    elif pieces[0].kind != chess.KING:
        clause.claim(
            first, "exists", [Piece()], [replace(pieces[0], states=(token.relation or token.text,))]
        )


def _hang(clause: Clause) -> None:
    if clause.peek(1).kind == "piece":
        relate(clause, "sacrifice")
    elif pieces := clause.patients(clause.at):
        clause.claim(clause.at, "exists", [Piece()], [replace(pieces[0], states=("hanging",))])


def _made(clause: Clause) -> list[Actor] | None:
    """The maker of the noun here, if the words before it say outright that it is made."""
    before = clause.peek(-1)
    if not _MAKING.match(before.text) or clause.peek(-2).text == "there":
        return None
    return clause.actors(clause.at - (before.kind != "be"))


def _motif(clause: Clause) -> None:
    first, text = clause.at, clause.peek().text
    relation = next(name for word, name in _MOTIFS.items() if word in text)
    actors = _made(clause)
    targets = clause.objects() if clause.accept("of", "on") else []
    claim = clause.claim(first, relation, actors or [Piece()], targets)
    means = clause.tokens[first - 1].kind == "with"  # "wins a rook with a fork", some moves on
    if actors is None or means or relation == "battery":
        claim.actors, claim.pinned_down = [Piece()], False
        claim.reach = max(claim.reach, Reach.LATER)
    if relation == "battery" or any(target.bare for target in targets):
        claim.targets = []
    if clause.peek(first - clause.at - 1).kind in ("edge", "comma", "break", "and"):
        clause.subject = [*clause.doers(), Piece()]


def _mate(clause: Clause) -> None:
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
        _mate(clause)
    elif token.relation == "only":
        clause.claim(clause.at, "only", [Piece()]).pinned_down = False
    elif token.relation == "check" and not token.text.startswith("a"):
        clause.mode.negated |= clause.peek(1).kind == "no"
        clause.claim(clause.at, "check", clause.actors(clause.at))
    elif token.relation == "check" and (made := _made(clause)):
        clause.claim(clause.at, "check", made)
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
    head = clause.tokens[clause.head(clause.at)]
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
_SPECIAL: dict[str, Callable[[Clause], None]] = {
    "move": _go,
    "flee": _go,
    "force": _force,
    "castle": _own_move,
    "promote": _own_move,
    "stand": _on,
    "hang": _hang,
    "mates": _mate,
}
HANDLERS: dict[str, Callable[[Clause], None]] = {
    "verb": _verb,
    "on": _on,
    "have": _have,
    "state": _state,
    "motif": _motif,
    "mate": _mate,
    "noun": _noun,
    "lead": _lead,
    "verdict": _verdict,
    "best": _best,
    "file": _file,
}
