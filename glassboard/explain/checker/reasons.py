"""Why a sentence failed, in words that a reader or an LLM can correct it from."""

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.checker.reading import Claim, Link, Mention, Mood, Step
from glassboard.explain.checker.relations import View
from glassboard.explain.checker.scene import Node
from glassboard.explain.rules import words
from glassboard.game.rules import side_name

_ATTACKS = ("attack", "aim", "fork", "pin", "skewer")


def move(sentence: str, step: Step, node: Node) -> str:
    said = _quote(sentence, step)
    if step.mood != Mood.STATED:
        return f"{said} is wrongly denied: the move can be played."
    if step.link == Link.SAME:
        return f"{said} is not what that move does."
    mover = side_name(node.board.turn)
    return f"{said} cannot be played as described {node.where()}, with {mover} to move."


def claim(sentence: str, claim: Claim, view: View | None) -> str:
    said = _quote(sentence, claim)
    if view is None:
        return f"{said} is about a piece that is not on the board."
    if claim.negated:
        return f"{said} is wrongly denied {view.node.where()}."
    reason = f"{said} does not hold {view.node.where()}"
    if claim.relation not in _ATTACKS or len(view.squares) != 1:
        return f"{reason}."
    hit = words.pieces(view.board, geo.targets(view.board, view.squares[0])) or "nothing"
    return f"{reason}: {words.piece(view.board, view.squares[0])} attacks {hit}."


def piece(sentence: str, mention: Mention, node: Node) -> str:
    reason = f"{_quote(sentence, mention)} is not on the board {node.where()}"
    if len(squares := chess.SquareSet(mention.piece.within)) != 1:
        return f"{reason}."
    found = node.board.piece_at(square := squares.pop())
    name = chess.square_name(square)
    if found is None:
        return f"{reason}: {name} is empty."
    color = chess.COLOR_NAMES[found.color]
    return f"{reason}: {name} holds a {color} {chess.piece_name(found.piece_type)}."


def _quote(sentence: str, part: Step | Claim | Mention) -> str:
    return f"“{sentence[part.start : part.end]}”"
