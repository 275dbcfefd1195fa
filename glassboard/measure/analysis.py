"""Several models on one position, each beside Stockfish, inside one move cap.

Stockfish scores every legal move while the models think, so a model's answer needs no further
search, however late it comes.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

import chess

from glassboard.engine.opinion import Verdict
from glassboard.engine.search import Line
from glassboard.errors import ModelUnavailable
from glassboard.game import rules, scale
from glassboard.game.record import Game
from glassboard.measure.audit import Audit, audit
from glassboard.measure.flags import Flag, flags
from glassboard.measure.popularity import RATINGS, Popularity, Shares, popularity, shares
from glassboard.measure.survey import all_lines, top_lines
from glassboard.measure.table import TOP_MOVES, Row, table
from glassboard.players.thought import DaggerInside, Thought
from glassboard.runtime import roster
from glassboard.runtime.thinking import CAP_SECONDS, Refusal, think_together
from glassboard.threads import spawn

_FIRST_NODES, _FIRST_SECONDS = 400_000, 0.6
_DEEPER_NODES, _DEEPER_SECONDS = 900_000, 2.0
_RESERVE_SECONDS = 0.1
"""Kept back from the models for putting the last snapshot together."""


@dataclass(frozen=True)
class ModelAnalysis:
    """One model's thought and what Stockfish makes of it, or the reason that it gave none."""

    model: str
    name: str
    thought: Thought | None = None
    refusal: str | None = None
    verdict: Verdict | None = None
    flags: list[Flag] = field(default_factory=list)
    audit: Audit | None = None


@dataclass(frozen=True)
class Analysis:
    fen: str
    outcome: str | None = None
    """How the game has ended. Then there is nothing to analyse, and the rest is empty."""
    stockfish: list[Line] = field(default_factory=list)
    models: list[ModelAnalysis] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    table: list[Row] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """Best first: the top lines, and every legal move by the time that a model is shown."""
    popularity: Popularity | None = None
    notes: list[str] = field(default_factory=list)
    done: bool = True


@dataclass
class _Findings:
    """All that is known so far. Helper threads each write a different part."""

    lines: list[Line] = field(default_factory=list)
    answers: dict[str, Thought | Refusal] = field(default_factory=dict)
    shares: Shares | None = None


def analysing(
    game: Game,
    models: Sequence[str],
    seconds: float = CAP_SECONDS,
    *,
    received: float | None = None,
    notes: Sequence[str] = (),
) -> Generator[Analysis, None, None]:
    """The whole analysis each time that it grows: Stockfish's lines first, then model by model.

    `received` is when the request arrived, on `time.monotonic`: the cap counts from then.
    """
    if isinstance(models, str):
        models = [models]
    cards = {card.id: card for card in (roster.seat(model).card for model in models)}
    board = game.board()
    if ended := rules.outcome(board):
        yield Analysis(board.fen(), rules.describe(ended), notes=list(notes))
        return
    names = {model: card.name for model, card in cards.items()}
    answers = think_together(
        game, list(cards), seconds, received=received, reserve=_RESERVE_SECONDS
    )
    deadline = answers.cutoff + _RESERVE_SECONDS
    found = _Findings()
    finished: SimpleQueue[bool] = SimpleQueue()

    def listen() -> None:
        for answer in answers:
            found.answers[answer.model] = answer
            finished.put(False)

    def deepen() -> None:
        with suppress(ModelUnavailable):  # The first scores stand.
            position = game.board()
            top = top_lines(position, _DEEPER_NODES, _DEEPER_SECONDS)
            found.lines = all_lines(position, top, _DEEPER_NODES, _DEEPER_SECONDS)

    def ask_maia() -> None:
        found.shares = shares(game)

    with closing(answers):
        _in_background(listen, finished)
        found.lines = top_lines(board, _FIRST_NODES, _FIRST_SECONDS)
        if not cards:
            yield _snapshot(board, names, found, notes, done=True)
            return
        yield _snapshot(board, names, _Findings(found.lines), notes, done=False)
        found.lines = all_lines(board, found.lines, _FIRST_NODES, _FIRST_SECONDS)
        helpers = [deepen, *([ask_maia] if any(c.kind == "maia" for c in cards.values()) else [])]
        for helper in helpers:
            _in_background(helper, finished)
        for done in _progress(finished, 1 + len(helpers), deadline):
            yield _snapshot(board, names, found, notes, done=done)


def _in_background(work: Callable[[], None], finished: SimpleQueue[bool]) -> None:
    def run() -> None:
        try:
            work()
        finally:
            finished.put(True)

    spawn(run)


def _progress(finished: SimpleQueue[bool], running: int, deadline: float) -> Iterator[bool]:
    """Wait for news, and say each time whether all the helpers have ended or time is up."""
    while running:
        try:
            running -= finished.get(timeout=max(0.0, deadline - time.monotonic()))
            running -= sum(finished.get() for _ in range(finished.qsize()))
        except Empty:
            running = 0
        yield not running


def _snapshot(
    board: chess.Board, names: dict[str, str], found: _Findings, notes: Iterable[str], *, done: bool
) -> Analysis:
    lines, answers, by_rating = found.lines, found.answers.copy(), found.shares
    if done:
        late = {m: Refusal(m, f"{name} gave no move in time.") for m, name in names.items()}
        answers = late | answers
    best = lines[0].score
    verdicts = {
        line.move: Verdict(line, scale.loss(best, line.score), scale.label(best, line.score))
        for line in lines
    }
    models = [_judge(board, names[m], answers[m], verdicts) for m in names if m in answers]
    notes = list(notes)
    if by_rating and (missing := [str(r) for r in RATINGS if r not in by_rating]):
        notes.append(f"Maia is not available at {', '.join(missing)}.")
    return Analysis(
        fen=board.fen(),
        stockfish=lines[:TOP_MOVES],
        models=models,
        pending=[model for model in names if model not in answers],
        table=table(board, [model.thought for model in models if model.thought], verdicts),
        verdicts=verdicts,
        popularity=popularity(board, by_rating, verdicts) if by_rating else None,
        notes=notes,
        done=done,
    )


def _judge(
    board: chess.Board, name: str, answer: Thought | Refusal, verdicts: dict[str, Verdict]
) -> ModelAnalysis:
    if isinstance(answer, Refusal):
        return ModelAnalysis(answer.model, name, refusal=answer.reason)
    inside = answer.inside
    return ModelAnalysis(
        answer.model,
        name,
        thought=answer,
        verdict=verdicts.get(answer.move),
        flags=flags(board, answer.move, verdicts),
        audit=audit(board, inside, verdicts) if isinstance(inside, DaggerInside) else None,
    )
