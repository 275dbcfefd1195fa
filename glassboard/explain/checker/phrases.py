"""Rewrites a sentence's tokens so that the grammar can read them from left to right."""

import re
from dataclasses import replace
from itertools import pairwise

from glassboard.explain.checker.reading import Mood
from glassboard.explain.checker.words import Token, written

_BEFORE_MOVE = {"play", "after", "with", "leads", "best", "this"}
_BEFORE_SQUARE = {"on", "to", "of", "prep", "verb", "word", "and", "piece"}
_OBJECTS = ("mate", "motif", "piece")
_MOVE_NOUNS = {
    "move",
    "mistake",
    "blunder",
    "inaccuracy",
    "checkmate",
    "mate",
    "played",
    "solid",
    "good",
}


def arranged(tokens: list[Token]) -> list[Token]:
    """Tell pawn moves from squares, and bring "after X" to the front of its clause."""
    tokens = list(tokens)
    for index, token in enumerate(tokens):
        if token.kind == "square" and (mood := _as_move(tokens, index)):
            step = replace(written(token.text, token.start), mood=mood)
            tokens[index] = replace(token, kind="move", step=step)
    ordered: list[Token] = []
    clause: list[Token] = []
    for token in tokens:
        clause.append(token)
        if token.kind in ("comma", "break"):
            ordered += _fronted(clause)
            clause = []
    return ordered + _fronted(clause)


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token("edge")


def _as_move(tokens: list[Token], index: int) -> Mood | None:
    """Whether "e4" is a move here; `MENTIONED` where it may be either."""
    if not re.fullmatch(r"[a-h][2-7]", tokens[index].text):
        return None
    second, first, _, following, last = (token_at(tokens, index + n) for n in range(-2, 3))
    if first.kind == "with" and second.kind == "verb":
        return Mood.MENTIONED
    if first.kind in _BEFORE_MOVE | {"move"} or (first.kind == "be" and second.kind == "best"):
        return Mood.MENTIONED if first.kind == "leads" else Mood.STATED
    if first.text in ("push", "pushes", "pushing", "move"):
        return Mood.STATED
    if first.kind in ("threat", "block") or second.text in ("point", "idea", "purpose"):
        return Mood.MENTIONED
    if first.kind in _BEFORE_SQUARE:
        return None
    if following.kind in ("move", "square") or (following.kind, last.kind) == ("be", "best"):
        return Mood.STATED
    if following.kind == "verb" and following.text.endswith("s"):
        return Mood.MENTIONED if following.relation in ("hang", "stand") else Mood.STATED
    if following.kind in ("noun", "threat") or (following.kind == "word" and last.kind in _OBJECTS):
        return Mood.STATED
    if following.kind == "be":
        ahead = [token.text for token in tokens[index + 2 : index + 5]]
        return Mood.STATED if _MOVE_NOUNS & set(ahead) else None
    return Mood.MENTIONED if following.kind in ("word", "verb", "leads") else None


def _fronted(clause: list[Token]) -> list[Token]:
    """ "White wins the queen with Re1" becomes "with Re1, White wins the queen"."""
    kinds = [token.kind for token in clause]
    if "move" not in kinds:
        return clause
    first = end = kinds.index("move")
    while token_at(clause, end).kind == "move":
        end += 1
    start = first
    while token_at(clause, start - 1).kind in ("play", "side", "this"):
        start -= 1
    start -= 1
    ahead = set(kinds[: max(start, 0)])
    claims = ahead & {"verb", "state", "noun", "motif", "mate", "lead", "verdict", "have", "on"}
    if not claims or kinds[start] not in ("after", "with", "by"):
        return clause
    joined = any(a == "and" and b not in ("piece", "square") for a, b in pairwise(kinds[:start]))
    if kinds[start] != "after" and (
        joined or ahead & {"threat", "block", "cannot", "not", "after"}
    ):
        return clause
    return [*clause[start:end], Token("comma"), *clause[:start], *clause[end:]]
