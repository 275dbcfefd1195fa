"""The `explain` and `check_text` verbs."""

import logging
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from glassboard.errors import InputError, ModelUnavailable
from glassboard.explain.answer import VISITOR, Caller, Exchange, Explanation, Sentence, WriterChoice
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene
from glassboard.explain.llm import access
from glassboard.explain.llm.access import writers
from glassboard.explain.llm.loop import MAX_CHARACTERS, Progress
from glassboard.explain.llm.prompt import Brief
from glassboard.explain.rollout import rollout
from glassboard.explain.rules import writer as rules
from glassboard.game.record import Game

__all__ = ["check_text", "explaining", "writers"]

MAX_TEXT = 20_000
MAX_QUESTION = 500
MAX_EXCHANGES = 200

_log = logging.getLogger(__name__)


def check_text(game: Game, text: str, move: str | None = None) -> list[Sentence]:
    """A verdict on each sentence of `text`, against the rollout of `game` or of `move` in it."""
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise InputError(f"Give a text of at most {MAX_TEXT:,} characters to check.")
    return Checker(Scene(game, rollout(game, move))).check_text(text)


def explaining(
    game: Game,
    move: str | None = None,
    writer: str = "auto",
    *,
    rating: int = 1500,
    question: str | None = None,
    history: Sequence[Exchange] = (),
    caller: Caller = VISITOR,
) -> Generator[Explanation, None, None]:
    """The rule-based explanation at once, then the same with the LLM's text as it grows.

    With `question`, the LLM answers that instead, knowing `history`. Whatever goes wrong with an
    LLM ends in the rule-based text and a note.
    """
    question = _checked_conversation(question, history)
    choice = access.choose(writer, caller)
    tree = rollout(game, move, rating)
    checked = Checker(Scene(game, tree)).check_text(rules.write(game, tree))
    passed = [sentence for sentence in checked if sentence.ok]
    base = Explanation(_text(passed), tree, "rules", passed, dropped=len(checked) - len(passed))
    if choice.id == "rules" or not tree.main:
        why = "a language model as the writer" if tree.main else "a game that is not over"
        yield replace(base, done=True, notes=[f"A question needs {why}."] if question else [])
        return
    base = replace(base, model=access.model(choice.id))
    progress = Progress(f"Asking {choice.label}…")
    yield _merged(base, choice, progress)
    try:
        brief = Brief(game, tree, question, list(history))
        with closing(access.write(choice, caller, brief)) as stream:
            for progress in stream:
                if progress.status:
                    yield _merged(base, choice, progress)
    except ModelUnavailable as error:
        progress = Progress(tool_calls=progress.tool_calls, failure=str(error))
    except Exception as error:
        _log.exception("The LLM writer failed")
        progress = Progress(failure=f"The language model failed ({type(error).__name__}).")
    yield replace(_merged(base, choice, progress), done=True)


def _merged(base: Explanation, choice: WriterChoice, progress: Progress) -> Explanation:
    return replace(
        base,
        text=_text(progress.sentences) or base.text,
        writer=choice.id if progress.sentences else "rules",
        sentences=progress.sentences,
        tool_calls=progress.tool_calls,
        mended=progress.mended,
        dropped=base.dropped + progress.dropped,
        status=progress.status,
        notes=[progress.failure] if progress.failure else [],
    )


def _text(sentences: list[Sentence]) -> str:
    paragraphs = groupby(sentences, key=lambda sentence: sentence.paragraph)
    return "\n\n".join(" ".join(one.sentence for one in group) for _, group in paragraphs)


def _checked_conversation(question: str | None, history: Sequence[Exchange]) -> str | None:
    """The question, or None for a blank one. The browser holds the history, so it is input too."""
    if not _fits("" if question is None else question, MAX_QUESTION):
        raise InputError(f"Ask a question of at most {MAX_QUESTION} characters.")
    if len(history) > MAX_EXCHANGES or not all(
        isinstance(turn, Exchange)
        and _fits(turn.question, MAX_QUESTION)
        and _fits(turn.answer, 2 * MAX_CHARACTERS)
        for turn in history
    ):
        raise InputError("That conversation is too long or damaged. Ask for a new explanation.")
    return (question or "").strip() or None


def _fits(text: object, limit: int) -> bool:
    return isinstance(text, str) and len(text) <= limit
