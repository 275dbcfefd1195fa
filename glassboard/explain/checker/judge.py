"""Passes a sentence if its moves can be placed so that every claim and named piece holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import chess

from glassboard.explain.answer import Sentence, Span
from glassboard.explain.checker import grammar, placing, reasons, sentences
from glassboard.explain.checker.outcomes import OUTCOMES
from glassboard.explain.checker.pieces import SQUARE, Piece
from glassboard.explain.checker.placing import Placed
from glassboard.explain.checker.reading import (
    FOCUS,
    Actor,
    Claim,
    Link,
    Mention,
    Reach,
    Reading,
)
from glassboard.explain.checker.relations import RELATIONS, View
from glassboard.explain.checker.scene import Exhausted, Node, Scene

MAX_SENTENCE = 1000
_BEAM = 12
_TACTICS = {"fork", "pin", "skewer", "mate", "check"}
_TESTS = RELATIONS | OUTCOMES


@dataclass
class _Attempt:
    """One way of placing a sentence's moves, and the boards on which its claims held."""

    placed: Placed
    witnesses: list[Node] = field(default_factory=list)


class Checker:
    """Checks the sentences of one text in order, since each may lean on the one before."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._focus: list[Node] = []
        """The boards after the moves last talked about, latest first."""

    def check_text(self, text: str) -> list[Sentence]:
        """A verdict on each sentence. A blank line starts a new paragraph."""
        return [
            replace(self.check(sentence), paragraph=number)
            for number, paragraph in enumerate(re.split(r"\n\s*\n", text.strip()))
            for sentence in sentences.split(paragraph)
        ]

    def check(self, sentence: str) -> Sentence:
        if len(sentence) > MAX_SENTENCE:
            return Sentence(sentence, False, f"Over {MAX_SENTENCE} characters: too long to check.")
        self._scene.root.effort.earn(len(sentence))
        try:
            return self._judge(sentence, grammar.read(sentence))
        except Exhausted:
            return Sentence(sentence, False, "Too many possible lines to check.")

    def _judge(self, sentence: str, reading: Reading) -> Sentence:
        attempts = [_Attempt(())]
        for step in reading.steps:
            options = (
                _Attempt((*attempt.placed, node))
                for attempt in attempts
                for node in placing.places(self._scene, self._focus, attempt.placed, step)
            )
            if not (grown := list(islice(options, _BEAM))):
                previous = step.link != Link.FREE and placing.last(attempts[0].placed)
                reason = reasons.move(sentence, step, previous or self._scene.root)
                return Sentence(sentence, False, reason)
            attempts = grown
        faults = []
        for attempt in attempts:
            if not (fault := self._fault(sentence, reading, attempt)):
                spans = self._spans(sentence, reading, attempt)
                named = [node for node in reversed(attempt.placed) if node]
                self._focus = named or self._focus
                return Sentence(sentence, spans=spans)
            faults.append(fault)
        return Sentence(sentence, False, faults[0])

    def _fault(self, sentence: str, reading: Reading, attempt: _Attempt) -> str:
        for claim in reading.claims:
            actors = claim.actors[:1] if claim.negated else claim.actors
            known = [a for a in actors if isinstance(a, Piece) or a == FOCUS or attempt.placed[a]]
            views = (
                view for actor in known for view in self._views(reading, claim, actor, attempt)
            )
            witness = next((view.node for view in views if _holds(view, claim)), None)
            if witness:
                attempt.witnesses.append(witness)
            elif known:
                view = next(self._views(reading, claim, known[0], attempt), None)
                return reasons.claim(sentence, claim, view)
        for mention in reading.mentions:
            if mention.assumed and not self._board_of(reading, mention, attempt):
                node = self._anchor(mention.anchor, attempt) or self._scene.root
                return reasons.piece(sentence, mention, node)
        return ""

    def _anchor(self, index: int | None, attempt: _Attempt) -> Node | None:
        return None if index is None else attempt.placed[index]

    def _views(
        self, reading: Reading, claim: Claim, actor: Actor, attempt: _Attempt
    ) -> Iterator[View]:
        """The boards on which `actor` may bear the claim out, nearest first."""
        scene = self._scene
        reach = Reach.NOW if claim.negated else claim.reach
        means = self._anchor(claim.means, attempt)
        if (
            means
            and isinstance(actor, Piece)
            and means.move.to_square in actor.squares(means.board)
        ):
            actor = claim.means if actor != Piece() and claim.means is not None else actor
        if isinstance(actor, Piece):
            nodes = self._boards(reading, claim, actor, attempt)
            yield from (self._view(node, actor) for node in nodes)
            actors = dict.fromkeys(nodes, actor)
        else:
            nodes = (
                scene.meant(self._focus)
                if actor == FOCUS
                else [attempt.placed[actor] or scene.root]
            )
            yield from (_by_move(scene, node) for node in nodes)
            actors = {node: Piece(color=node.mover) for node in nodes}
        if reach >= Reach.LATER:
            for node, piece in actors.items():
                yield from (self._view(later, piece) for later in node.later())
        if reach == Reach.POSSIBLE and claim.relation not in ("best", "ahead", "behind"):
            for node, piece in list(actors.items())[:3]:
                for base in [node] if node.board.is_check() else [node, node.passed()]:
                    movers = piece.squares(base.board)
                    moves = (move for move in base.moves if move.from_square in movers)
                    yield from (_by_move(scene, base.after(move)) for move in moves)

    def _view(self, node: Node, actor: Piece) -> View:
        squares = [square for square in actor.squares(node.board) if node.board.piece_at(square)]
        colors = {node.board.color_at(square) for square in squares}
        color = colors.pop() if len(colors) == 1 else actor.color
        vague = actor.kind is None and not actor.placed
        return View(self._scene, node, squares, color, vague=vague)

    def _boards(
        self, reading: Reading, claim: Claim, actor: Piece, attempt: _Attempt
    ) -> list[Node]:
        """The boards that a claim with no move for its actor is about."""
        scene = self._scene
        if anchor := self._anchor(claim.anchor, attempt):
            if claim.pinned_down or claim.means is not None:
                nodes = [anchor]
            else:
                named = [node for node in reversed(attempt.placed) if node]
                nodes = [anchor, anchor.before, named[0], named[-1], named[-1].before]
        elif reading.present:
            nodes = [scene.root]
        else:
            nodes = [*self._focus, scene.root, *(node.before for node in self._focus)]
            nodes += [node for node in attempt.placed if node]
            acts = claim.targets and (actor != Piece() or claim.relation in _TACTICS - {"check"})
            if not claim.negated and claim.relation != "exists" and (acts or not claim.targets):
                nodes += scene.nodes if claim.relation in _TACTICS else scene.main[:1]
        # A piece that is not there does nothing, which must not make a denial true.
        named_pieces = [actor, *claim.targets] if claim.negated else []
        needed = [p for p in named_pieces if p.definite and claim.relation != "exists"]
        return [n for n in dict.fromkeys(nodes) if all(p.stands(n.board) for p in needed)]

    def _board_of(self, reading: Reading, mention: Mention, attempt: _Attempt) -> Node | None:
        """The likeliest board under discussion on which a named piece stands."""
        scene = self._scene
        anchor = self._anchor(mention.anchor, attempt)
        named = [node for node in attempt.placed if node]
        nodes = [anchor] if anchor else []
        nodes += [*attempt.witnesses, *(node.before for node in named), *named, scene.root]
        if not reading.present:
            nodes += [*self._focus, *(node.before for node in [*self._focus, *attempt.witnesses])]
        if reading.future:
            nodes += scene.nodes
        return next((node for node in nodes if mention.piece.stands(node.board)), None)

    def _spans(self, sentence: str, reading: Reading, attempt: _Attempt) -> list[Span]:
        spans = []
        for step, node in zip(reading.steps, attempt.placed, strict=True):
            if node and step.written:
                ends = [chess.square_name(s) for s in (node.move.from_square, node.move.to_square)]
                fen = node.board.fen()
                spans.append(Span(step.start, step.end, node.move.uci(), ends, fen, node.line))
        for mention in reading.mentions:
            node = self._board_of(reading, mention, attempt) or self._scene.root
            for square in _SQUARE.finditer(sentence, mention.start, mention.end):
                names = [square[0].lower()]
                spans.append(Span(*square.span(), None, names, node.board.fen(), node.line))
        return sorted(spans, key=lambda span: span.start)


_SQUARE = re.compile(rf"\b{SQUARE}", re.IGNORECASE)


def _holds(view: View, claim: Claim) -> bool:
    """ "The rook does not defend the pawn" is true if it is so of one rook and one pawn."""
    view.node.effort.spend()
    test = _TESTS[claim.relation]
    if not claim.negated:
        return test(view, claim)
    views = [replace(view, squares=[square]) for square in view.squares if not view.vague]
    claims = [
        replace(claim, targets=[replace(target, within=chess.BB_SQUARES[square], count=1)])
        for target in claim.targets
        if target.definite and claim.relation in RELATIONS
        for square in replace(target, states=()).squares(view.board)
    ]
    return not all(test(one, said) for one in views or [view] for said in claims or [claim])


def _by_move(scene: Scene, node: Node) -> View:
    return View(scene, node, [node.move.to_square], node.mover, by_move=True)
