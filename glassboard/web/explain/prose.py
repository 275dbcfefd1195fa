"""Checked sentences as paragraphs whose moves and squares answer to the mouse."""

import re
from collections.abc import Sequence
from itertools import groupby

import chess

from glassboard import api
from glassboard.web.explain.tree import follow
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import position
from glassboard.web.views.moves import move_button

_MOVE_NUMBER = re.compile(r"\b\d+(?:\.{1,3}|…) ?$")


def prose(sentences: Sequence[api.Sentence], rollout: api.Rollout) -> Html:
    """Only the sentences that passed the checker are ever drawn."""
    passed = (sentence for sentence in sentences if sentence.ok)
    paragraphs = (
        el("p", ([_sentence(sentence, rollout), " "] for sentence in group))
        for _, group in groupby(passed, key=lambda sentence: sentence.paragraph)
    )
    return el("div.prose-text", paragraphs)


def _sentence(sentence: api.Sentence, rollout: api.Rollout) -> Content:
    text, done = sentence.sentence, 0
    parts: list[Content] = []
    for span in sentence.spans:
        # A move takes its number with it, so that no line breaks between them.
        number = _MOVE_NUMBER.search(text, done, span.start) if span.move else None
        start = number.start() if number else span.start
        parts += [text[done:start], _mention(text[start : span.end], span, rollout)]
        done = span.end
    return [*parts, text[done:]]


def _mention(text: str, span: api.Span, rollout: api.Rollout) -> Html:
    shown = position(chess.Board(span.fen), span.move)
    if span.move:
        return move_button(text, shown, **(follow(rollout, span.line) if span.line else {}))
    squares = " ".join(span.squares)
    return el("button.spot", text, type="button", data_position=shown, data_squares=squares)
