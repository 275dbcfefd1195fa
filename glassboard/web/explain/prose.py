"""Checked sentences as paragraphs whose moves and squares answer to the mouse."""

from collections.abc import Sequence
from itertools import groupby

import chess

from glassboard import api
from glassboard.web.explain.tree import follow
from glassboard.web.html import Content, Html, el
from glassboard.web.views.board import position
from glassboard.web.views.moves import move_button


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
        parts += [text[done : span.start], _mention(text[span.start : span.end], span, rollout)]
        done = span.end
    return [*parts, text[done:]]


def _mention(text: str, span: api.Span, rollout: api.Rollout) -> Html:
    shown = position(chess.Board(span.fen), span.move)
    if span.move:
        return move_button(text, shown, **(follow(rollout, span.line) if span.line else {}))
    squares = " ".join(span.squares)
    return el("button.spot", text, type="button", data_position=shown, data_squares=squares)
