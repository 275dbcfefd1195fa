"""Reads a sentence's tokens from left to right into moves and claims.

Wording that it does not know yields no claim, so it passes unchecked. Where the grammar leaves the
actor in doubt, every candidate is kept.
"""

from collections.abc import Callable
from dataclasses import replace

from glassboard.explain.checker import actions, predicates, statements
from glassboard.explain.checker.clause import Clause, Mode
from glassboard.explain.checker.phrases import arranged
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import FOCUS, Actor, Link, Mood, Reach, Reading
from glassboard.explain.checker.words import tokens

_DETERMINERS = ("the", "a", "an", "these", "its", "their", "your")
_OPENINGS = ("edge", "comma", "break", "now", "which")
_PLAYING = {"play", "with", "may", "to", "later", "have", "be", "best", "this", "cannot", "noun"}


def read(sentence: str) -> Reading:
    clause = Clause(arranged(tokens(sentence)))
    while clause.at < len(clause.tokens):
        if handle := _HANDLERS.get(clause.peek().kind):
            handle(clause)
        clause.at += 1
    reading = clause.reading
    concrete = any(step.written for step in reading.steps) or any(
        mention.piece.placed for mention in reading.mentions
    )
    if not concrete and clause.token(0).text.partition(" ")[0] in ("a", "an"):
        return Reading()  # A maxim: "A pinned piece cannot take the rook."
    return reading


def _move(clause: Clause) -> None:
    """A move in notation, or a run of them."""
    first, steps = clause.at, clause.reading.steps
    indices: list[Actor] = []
    best = clause.peek(clause.head(first) - first).kind == "best" or any(
        clause.peek(-back).kind == "best" and clause.peek(-back + 1).text == "for"
        for back in (3, 4)
    )
    while step := clause.peek().step:
        if indices:
            step.link = Link.NEXT
            if steps[-1].mood != Mood.STATED:
                step.mood = Mood.MENTIONED
        elif (side := _player(clause)) is not None:
            step.piece = replace(step.piece, color=side)
        if clause.peek(-1).kind == "or" or clause.peek(-1).text in ("instead of", "rather than"):
            clause.conditioned = False
        if not clause.accept("move") and _denied(clause):
            step.mood = Mood.ILLEGAL
        indices.append(clause.step(step))
        if clause.peek().step is step:
            break
    named = [indices[-1], *indices[:-1][:1]]
    clause.noun(named, first)
    if clause.peek(first - clause.at - 1).kind in ("play", "with") and _is_side(clause.subject):
        clause.subject = named
    opener = first - 1 - (clause.token(first - 1).kind == "play") - clause.at
    if clause.peek(opener).kind in ("with", "by") and clause.peek(opener - 1).kind in _OPENINGS:
        clause.means = len(steps) - 1 if len(indices) == 1 else None
    if best:
        clause.claim(first, "best", indices[:1])


def _denied(clause: Clause) -> bool:
    offset = 1
    while clause.peek(offset).kind in ("be", "later", "now"):
        offset += 1
    return clause.peek(offset).kind == "illegal"


def _player(clause: Clause) -> bool | None:
    """The side said to make the move here: "Black replies with", "White's best move is"."""
    back = -1
    while clause.peek(back).kind in _PLAYING:
        back -= 1
    side = clause.peek(back)
    if side.kind != "side" or (back == -1 and not side.text.endswith("'s")):
        return None
    about = clause.peek(back - 1).kind in ("prep", "of", "on", "verb", "word")
    return None if about and clause.peek(back - 2).kind != "best" else side.piece.color


def _is_side(actors: list[Actor]) -> bool:
    return len(actors) == 1 and isinstance(actors[0], Piece) and actors[0].kind is None


def _piece(clause: Clause) -> None:
    piece = clause.mention()
    clause.noun([piece])
    if clause.peek(1).kind == "to" and clause.peek(2).kind == "square" and not piece.bare:
        actions.travel(clause, clause.at, [piece])


def _it(clause: Clause) -> None:
    earlier: list[Actor] = [mention.piece for mention in clause.reading.mentions[-1:]]
    steps: list[Actor] = [] if clause.anchor is None else [clause.anchor, *clause.topic]
    clause.noun([*clause.doers(), *steps, *earlier] or [Piece()])


def _this(clause: Clause) -> None:
    if clause.peek(1).kind == "word" and clause.peek().text == "this":
        clause.subject = [Piece()]
    elif clause.peek(1).kind != "move":
        steps: list[Actor] = [FOCUS] if clause.anchor is None else [clause.anchor, *clause.topic]
        clause.noun(steps)


def _word(clause: Clause) -> None:
    """ "The idea", "a shot": an actor that could be anything."""
    opens = clause.peek(-1).kind in ("edge", "break", "comma", "and")
    if opens and clause.peek().text.split()[0] in _DETERMINERS:
        clause.subject = [*clause.doers(), Piece()]
    else:
        predicates.unknown(clause)


def _joint(clause: Clause) -> None:
    """A comma, "and" or "but" ends the scope of "not", "can" and "prevents"."""
    kind, following = clause.peek().kind, clause.peek(1)
    bare_verb = following.kind == "verb" and not following.text.endswith(("s", "ing"))
    if kind == "and" and (following.kind == "move" or bare_verb):
        clause.mode.follows |= not clause.mode.threat
        return
    clause.mode = Mode()
    if kind == "break" or following.kind != "move" or clause.peek(2).kind != "comma":
        clause.condition = False
    if kind == "break" and clause.peek().text not in ("so", ":", "because", "since", "as"):
        clause.conditioned, clause.means = False, None


def _after(clause: Clause) -> None:
    clause.condition, clause.conditioned = True, False
    clause.mode = Mode(blocked=clause.mode.blocked)
    if clause.peek().text == "if":
        clause.mode.reach = Reach.POSSIBLE


def _reaching(reach: Reach, **flags: bool) -> Callable[[Clause], None]:
    def handle(clause: Clause) -> None:
        clause.mode = replace(clause.mode, reach=max(reach, clause.mode.reach))
        vars(clause.mode).update(flags)
        clause.reading.future |= reach > Reach.NOW

    return handle


def _threat(clause: Clause) -> None:
    if clause.peek(1).kind == "piece" and clause.peek().text.startswith("threaten"):
        predicates.relate(clause, "attack")
    else:
        _reaching(Reach.POSSIBLE, threat=True)(clause)


def _to(clause: Clause) -> None:
    if clause.peek(1).kind == "verb":
        _reaching(Reach.LATER)(clause)


def _now(clause: Clause) -> None:
    clause.reading.present = True


def _nothing(clause: Clause) -> None:
    clause.noun([clause.peek().piece])
    clause.mode.negated = True


_HANDLERS: dict[str, Callable[[Clause], None]] = {
    "move": _move,
    "piece": _piece,
    "square": _piece,
    "side": lambda clause: clause.noun([clause.peek().piece]),
    "it": _it,
    "this": _this,
    "word": _word,
    "comma": _joint,
    "and": _joint,
    "break": _joint,
    "after": _after,
    "threat": _threat,
    "to": _to,
    "now": _now,
    "nothing": _nothing,
    "may": _reaching(Reach.POSSIBLE),
    "later": _reaching(Reach.LATER, follows=True),
    "leads": _reaching(Reach.POSSIBLE, follows=True),
    "not": _reaching(Reach.NOW, negated=True),
    "no": _reaching(Reach.NOW, negated=True),
    "cannot": _reaching(Reach.NOW, cannot=True),
    "block": _reaching(Reach.NOW, blocked=True),
    "verb": predicates.verb,
    **statements.HANDLERS,
}
