"""The one list of verbs from which the command line, the HTTP API and the MCP tools are built.

A verb is a function of `glassboard.api`, with words for people. Its defaults are that function's.
"""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from glassboard import api

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Field:
    """An argument. `kind` is `str`, `int`, `float`, `bool` or `list[str]`."""

    name: str
    kind: Any
    help: str


@dataclass(frozen=True)
class Verb:
    name: str
    summary: str
    fields: list[Field]
    function: Callable[..., object]
    for_visitors: Callable[..., object] | None = None
    """What the web calls instead, where `function` would spend the host's own resources."""

    def default(self, field: Field) -> Any:
        """The value of a field that is left out, or `REQUIRED`."""
        value = inspect.signature(self.function).parameters[field.name].default
        return list(value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class ModelEntry:
    """A model as anyone may see it. Unlike its card, it holds no path of the host's."""

    id: str
    name: str
    kind: str
    summary: str
    caution: str | None
    state: str
    reason: str | None
    device: str
    checks: list[api.CheckResult]


def entries(statuses: Sequence[api.ModelStatus]) -> list[ModelEntry]:
    return [
        ModelEntry(
            **one.card.model_dump(include={"id", "name", "kind", "summary", "caution"}),
            state=one.state,
            reason=one.reason,
            device=one.device,
            checks=one.checks,
        )
        for one in statuses
    ]


def as_json(result: object) -> str:
    """A result as JSON. It is all ASCII, so no character in it can act on a terminal."""
    return json.dumps(result, default=vars)


def words(text: str) -> list[str]:
    """A list that was typed as one text, with spaces or commas."""
    return text.replace(",", " ").split()


def _visitors_explanation(**arguments: Any) -> api.Explanation:
    *_, last = api.explaining(**arguments)
    return last


_SOURCE = Field("source", str, "A FEN, EPD, PGN, analysis link or list of moves, as text.")
_MODEL = Field("model", str, "A model's id, such as laya-mini or maia-1500.")
_MODELS = Field("models", list[str], "Model ids. With none, Stockfish alone answers.")
_SECONDS = Field("seconds", float, "Time to think, from 0 to 10. 0 means no search.")
_BOOK = Field("book", bool, "Play from the opening book where it has a move.")
_TEMPERATURE = Field("temperature", float, "For LCM and Maia: 0 plays the favourite, 1 samples.")
_ELO = Field("elo", int, "For Stockfish: the rating to play at, if not full strength.")
_MOVE = Field("move", str, "A move to ask about, in SAN or UCI, instead of the best one.")
_RATING = Field("rating", int, "The reader's rating, from 1100 to 1900.")
_WRITER = Field("writer", str, "auto, rules (no LLM), endpoint, huggingface or local.")
_QUESTION = Field("question", str, "A question about the position, for an LLM writer.")
_TEXT = Field("text", str, "Sentences about the position.")
_MOVES = Field("moves", list[str], "Moves to play first, in SAN or UCI.")
_MOTIFS = Field("motifs", list[str], "The motifs to look for, such as pin or fork, if not all.")
_SQUARE = Field("square", str, "A square, such as e4.")

VERBS = [
    Verb("read", "Read every game or position in a text, as UCI moves.", [_SOURCE], api.read),
    Verb(
        "think",
        "Ask one model for its move and the candidates that it weighed.",
        [_SOURCE, _MODEL, _SECONDS, _BOOK, _TEMPERATURE, _ELO],
        api.think,
    ),
    Verb(
        "analyse",
        "Put several models on one position, each beside Stockfish's verdict.",
        [_SOURCE, _MODELS, _SECONDS],
        api.analyse,
    ),
    Verb(
        "review",
        "Review a game: the loss and label of each move, accuracy and annotated PGN.",
        [_SOURCE],
        api.review,
    ),
    Verb(
        "rollout",
        "Find the critical line, with side lines for what a person would try instead.",
        [_SOURCE, _MOVE, _RATING],
        api.rollout,
    ),
    Verb(
        "explain",
        "Explain a position or a move in words that are checked against the board.",
        [_SOURCE, _MOVE, _WRITER, _RATING, _QUESTION],
        api.explain,
        _visitors_explanation,
    ),
    Verb(
        "check_text",
        "Check each sentence of a text against the position.",
        [_SOURCE, _TEXT, _MOVE],
        api.check_text,
    ),
    Verb(
        "get_piece_positions",
        "List where every piece stands.",
        [_SOURCE, _MOVES],
        api.get_piece_positions,
    ),
    Verb(
        "check_motif",
        "Find pins, forks and other motifs, and say which of them matter.",
        [_SOURCE, _MOVES, _MOTIFS, _SQUARE],
        api.check_motif,
    ),
    Verb(
        "get_legal_moves",
        "List the legal moves, or those of one square.",
        [_SOURCE, _MOVES, _SQUARE],
        api.get_legal_moves,
    ),
    Verb(
        "get_attackers",
        "List the attackers and defenders of a square.",
        [_SOURCE, _SQUARE, _MOVES],
        api.get_attackers,
    ),
    Verb("models", "List the models and their ids.", [], lambda: entries(api.models())),
]
