"""The state of a left-to-right reading: who is acting, and under which "not", "can" or "after"."""

from dataclasses import dataclass, replace

from glassboard.explain.checker.phrases import token_at
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import (
    Actor,
    Claim,
    Link,
    Mention,
    Mood,
    Reach,
    Reading,
    Step,
)
from glassboard.explain.checker.words import Token

_AUXILIARIES = {"be", "may", "not", "cannot", "later", "to", "threat", "play", "have", "now"}
_OPENERS = {"edge", "comma", "and", "or", "break", "after", "move", "which", "later", "now"}
_PREPOSITIONS = {"on", "of", "prep", "with", "by", "to"}


@dataclass
class Mode:
    """What the small words so far do to the next move or claim."""

    negated: bool = False
    cannot: bool = False
    blocked: bool = False
    threat: bool = False
    follows: bool = False
    forced: bool = False
    reach: Reach = Reach.NOW


@dataclass
class _Noun:
    actors: list[Actor]
    role: str
    """The kind of the token before it, or "subject"."""


class Clause:
    """A cursor over tokens that collects a `Reading`."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.reading = Reading()
        self.mode = Mode()
        self.subject: list[Actor] = []
        self.condition = False
        """Inside "after ..." or "if ...", until its comma."""
        self.conditioned = False
        """The last step was such a condition, and no "but" or "while" has come since."""
        self.anchor: int | None = None
        self.topic: list[Actor] = []
        """The first step outside a condition, which a later "it" may go back to."""
        self.means: int | None = None
        """The step in an opening "with Re1": what the subject does next, it does by that move."""
        self._nouns: dict[int, _Noun] = {}
        self._since_subject: list[Actor] = []

    def token(self, index: int) -> Token:
        return token_at(self.tokens, index)

    def peek(self, offset: int = 0) -> Token:
        return self.token(self.at + offset)

    def accept(self, *kinds: str) -> Token | None:
        """Move on to the next token if it is of one of `kinds`."""
        if self.peek(1).kind not in kinds:
            return None
        self.at += 1
        return self.peek()

    def noun(self, actors: list[Actor], first: int | None = None, role: str = "") -> None:
        """Note that the tokens from `first` to here name `actors`."""
        before = self.token((self.at if first is None else first) - 1).kind
        role = role or ("subject" if before in _OPENERS else before)
        self._nouns[self.at] = _Noun(actors, role)
        if role == "subject":
            self.subject, self._since_subject = actors, []

    def mention(self, piece: Piece | None = None) -> Piece:
        token = self.peek()
        piece = piece or token.piece
        doubtful = self.mode.blocked or self.mode.reach == Reach.POSSIBLE
        assumed = piece.definite and not doubtful and self.peek(-1).kind not in ("no", "not")
        self.reading.mentions.append(Mention(token.start, token.end, piece, self.anchor, assumed))
        return piece

    def objects(self) -> list[Piece]:
        """Read "the king, the queen and it", stopping before the subject of a new clause."""
        found: list[Piece] = []
        offset = 1
        while self.peek(offset).kind in ("piece", "square", "it") and not (
            found and self._starts_clause(offset)
        ):
            self.at += offset
            found.append(self.mention())
            self._nouns[self.at] = _Noun([found[-1]], "object")
            joint = [self.peek(n).kind for n in range(1, 5)]
            if joint[0] == "and" or (joint[0] == "comma" and {"and", "comma"} & {joint[2]}):
                offset = 2
            elif joint[:2] == ["comma", "and"] and len(found) > 1:
                offset = 3
            else:
                break
        return found

    def _starts_clause(self, offset: int) -> bool:
        following = self.peek(offset + 1)
        if following.kind in ("verb", "word", "noun"):
            return not following.text.endswith("ing") and following.text not in ("the", "a")
        return following.kind in _AUXILIARIES - {"to", "later", "now"} or following.text == "will"

    def head(self, index: int) -> int:
        """The index of the token that the verb at `index` hangs on."""
        index -= 1
        while self.token(index).kind in _AUXILIARIES:
            index -= 1
        return index

    def doers(self) -> list[Actor]:
        """Who a verb with no noun of its own may belong to: "..., attacking the queen"."""
        return [*self._since_subject, *self.subject]

    def actors(self, index: int) -> list[Actor]:
        """Who may be doing the verb at `index`, likeliest first."""
        head = self.head(index)
        if self.token(head).kind == "which":
            head -= 2 if self.token(head - 1).kind == "comma" else 1
            named = self._nouns.get(head)
            if self.means is not None and self.token(head + 1).kind == "comma":
                return [self.means, *(named.actors if named else [])]  # The move stood here.
            return (named.actors if named else []) + self.doers() or [Piece()]
        if not (noun := self._nouns.get(head)):
            return self.doers() or [Piece()]
        if noun.role in ("subject", "leads", "force", "block"):
            return noun.actors
        if noun.role == "object" and self.token(index - 1).kind == "to":
            return self.doers() + noun.actors
        return noun.actors + self.doers()

    def patients(self, index: int) -> list[Piece]:
        """The pieces that the participle or adjective at `index` describes; none if in doubt."""
        head = self.head(index)
        noun = self._nouns.get(head)
        if noun and noun.role in _PREPOSITIONS - {"with"}:
            return []
        if self.token(head).kind in ("word", "motif"):
            return []
        if self.token(head).kind == "comma" and head - 1 in self._nouns:
            noun = self._nouns[head - 1]
        actors = noun.actors if noun else self.actors(index)
        if self.token(head).kind == "it" or not isinstance(actors[0], Piece):
            return [Piece()]
        first = self._nouns.get(head - 2)
        joined = self.token(head - 1).kind == "and" and self.token(head + 1).text == "are"
        others = first.actors if first and joined else []
        return [actors[0], *(other for other in others if isinstance(other, Piece))]

    def claim(
        self, first: int, relation: str, actors: list[Actor], targets: list[Piece] | None = None
    ) -> Claim:
        """Record what the tokens from `first` to here say, unless it is only talked about."""
        mode = self.mode
        claim = Claim(self.tokens[first].start, self.peek().end, relation, actors, targets or [])
        claim.anchor, claim.pinned_down = self.anchor, self.conditioned
        if self.token(first - 1).text == "that":  # "removes the rook that guards the bishop"
            claim.pinned_down = False
        claim.means = self.means
        claim.reach, claim.negated = mode.reach, mode.negated
        # "They are not protected" cannot be tested without knowing who they are.
        open_denial = mode.negated and (mode.reach == Reach.POSSIBLE or Piece() in claim.targets)
        if not (mode.blocked or mode.cannot or open_denial):
            self.reading.claims.append(claim)
        mode.negated = False
        return claim

    def step(self, step: Step) -> int:
        """Record a move, linked to the one before it, and return its index."""
        mode, steps = self.mode, self.reading.steps
        if (
            step.link == Link.FREE
            and self.anchor is not None
            and (self.conditioned or mode.follows)
        ):
            step.link = Link.AFTER
        if mode.blocked or (mode.negated and not mode.cannot):
            step.mood = Mood.MENTIONED
        elif mode.cannot:
            excused = any(token.text in _EXCUSES for token in self.tokens[self.at :])
            step.mood = Mood.MENTIONED if excused else Mood.UNPLAYABLE
        step.reach, step.threat = mode.reach, mode.threat
        steps.append(step)
        self.means = None
        index = len(steps) - 1
        if step.mood in (Mood.STATED, Mood.MENTIONED):
            self._since_subject = [index]
        if step.mood == Mood.STATED:
            self.anchor = index
            self.topic = self.topic or ([] if self.condition else [index])
            self.conditioned = self.condition or (self.conditioned and step.link == Link.SAME)
        listed = self.peek(1).kind in ("and", "or", "move")
        self.mode = replace(mode, follows=False) if listed else Mode(blocked=mode.blocked)
        self.mode.reach = Reach.NOW
        return index


_EXCUSES = ("because", "because of", "without", "since", "as", "due to", "or")
