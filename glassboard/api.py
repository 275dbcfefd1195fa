"""Glassboard's verbs: the one door for Python programs, the command line, the page, HTTP and MCP.

A `source` is a `Game`, or anything that `read` takes, and means the end of its first game. Moves
are UCI strings. Probabilities and win chances run from 0 to 1, for the side to move. Bad input
raises `InputError`; a model that cannot be had or cannot play raises `ModelUnavailable`.
"""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from glassboard.engine.opinion import Opinion, Verdict, opinion
from glassboard.engine.search import Line
from glassboard.explain import board_tools, verbs
from glassboard.explain import rollout as rollouts
from glassboard.explain.answer import (
    HOST,
    Caller,
    Exchange,
    Explanation,
    Sentence,
    Span,
    ToolCall,
    WriterChoice,
)
from glassboard.explain.board_tools import Control, LegalMove, Position
from glassboard.explain.llm import local
from glassboard.explain.motifs import Finding
from glassboard.explain.tree import Rollout, SideLine
from glassboard.explain.verbs import writers
from glassboard.game.read import Reading, read, read_first
from glassboard.game.record import Game
from glassboard.measure import analysis
from glassboard.measure import review as reviews
from glassboard.measure.analysis import Analysis, ModelAnalysis
from glassboard.measure.arena.entrants import entrant
from glassboard.measure.arena.fixtures import ANCHORS
from glassboard.measure.arena.intervals import Elo, Estimate
from glassboard.measure.arena.match import GAMES, MatchResult, matching
from glassboard.measure.arena.puzzles import Metrics, PuzzleResult, solving
from glassboard.measure.arena.results import Figures, figures, record
from glassboard.measure.arena.tally import Rating, Tally
from glassboard.measure.arena.wording import (
    METRICS,
    Figure,
    elo_figure,
    metric_figure,
    share_figure,
)
from glassboard.measure.arena.workers import Compute
from glassboard.measure.audit import Audit, AuditedEntry
from glassboard.measure.flags import Flag
from glassboard.measure.popularity import Popularity, Trend
from glassboard.measure.review import Accuracy, Review, ReviewedMove
from glassboard.measure.table import Cell, Row
from glassboard.players.catalogue import Card
from glassboard.players.checks import CheckResult
from glassboard.players.thought import (
    Answer,
    Candidate,
    DaggerInside,
    LayaInside,
    LcmInside,
    Thought,
    TraceEntry,
)
from glassboard.runtime import roster
from glassboard.runtime.roster import default_model, doctor
from glassboard.runtime.seat import ModelStatus
from glassboard.runtime.thinking import CAP_SECONDS, Refusal, Thinking
from glassboard.settings import settings

__all__ = [
    "ANCHORS",
    "CAP_SECONDS",
    "GAMES",
    "METRICS",
    "Accuracy",
    "Analysis",
    "Answer",
    "Audit",
    "AuditedEntry",
    "Caller",
    "Candidate",
    "Card",
    "Cell",
    "CheckResult",
    "Compute",
    "Control",
    "DaggerInside",
    "Elo",
    "Estimate",
    "Exchange",
    "Explanation",
    "Figure",
    "Figures",
    "Finding",
    "Flag",
    "Game",
    "LayaInside",
    "LcmInside",
    "LegalMove",
    "Line",
    "MatchResult",
    "Metrics",
    "ModelAnalysis",
    "ModelStatus",
    "Opinion",
    "Popularity",
    "Position",
    "PuzzleResult",
    "Rating",
    "Reading",
    "Refusal",
    "Review",
    "ReviewedMove",
    "Rollout",
    "Row",
    "Sentence",
    "SideLine",
    "Source",
    "Span",
    "Tally",
    "Thinking",
    "Thought",
    "ToolCall",
    "TraceEntry",
    "Trend",
    "Verdict",
    "WriterChoice",
    "analyse",
    "analysing",
    "check_motif",
    "check_text",
    "default_model",
    "doctor",
    "elo_figure",
    "entrant",
    "explain",
    "explaining",
    "figures",
    "get_attackers",
    "get_legal_moves",
    "get_piece_positions",
    "matching",
    "metric_figure",
    "models",
    "opinion",
    "read",
    "record",
    "review",
    "reviewing",
    "rollout",
    "share_figure",
    "solving",
    "start",
    "think",
    "writers",
]

Source = str | bytes | Game


def start() -> None:
    """Begin loading every model in the background, as a server does before it launches."""
    roster.start()
    if settings().zero_gpu:
        local.preload()


def models() -> list[ModelStatus]:
    """Every model on offer, and how far it has loaded."""
    return roster.statuses()


def think(
    source: Source,
    model: str,
    seconds: float = CAP_SECONDS,
    book: bool = False,
    *,
    temperature: float = 0.0,
    elo: int | None = None,
) -> Thought:
    """One model's move and the candidates that it weighed. `Thinking` streams the same.

    `seconds=0` means no search: the network's own scores, still within the cap. `temperature` is
    for LCM and Maia, and `elo` for Stockfish.
    """
    game, notes = _first(source)
    thought = Thinking(
        game, model, seconds=seconds, book=book, temperature=temperature, elo=elo
    ).answer()
    return replace(thought, notes=notes + thought.notes)


def analyse(source: Source, models: Sequence[str], seconds: float = CAP_SECONDS) -> Analysis:
    """Stockfish's top lines, and each model's thought with Stockfish's verdict on it."""
    *_, last = analysing(source, models, seconds)
    return last


def analysing(
    source: Source,
    models: Sequence[str],
    seconds: float = CAP_SECONDS,
    *,
    received: float | None = None,
) -> Generator[Analysis, None, None]:
    """`analyse` as it grows. The cap counts from `received`, on `time.monotonic`, or from now."""
    game, notes = _first(source)
    return analysis.analysing(game, models, seconds, received=received, notes=notes)


def review(source: Source) -> Review:
    """Every move of a game with its loss and label, and each side's accuracy."""
    *_, last = reviewing(source)
    return last


def reviewing(source: Source) -> Generator[Review, None, None]:
    """`review` as it grows."""
    game, notes = _first(source)
    return reviews.reviewing(game, notes=notes)


def explain(
    source: Source,
    move: str | None = None,
    writer: str = "auto",
    *,
    rating: int = 1500,
    question: str | None = None,
    history: Sequence[Exchange] = (),
) -> Explanation:
    """The idea of a position, or why `move` is good or bad. `writer="rules"` uses no LLM.

    This call is the host's own and may spend the host's key. Serve visitors with `explaining`.
    """
    *_, last = explaining(
        source, move, writer, rating=rating, question=question, history=history, caller=HOST
    )
    return last


def explaining(
    source: Source,
    move: str | None = None,
    writer: str = "auto",
    *,
    rating: int = 1500,
    question: str | None = None,
    history: Sequence[Exchange] = (),
    caller: Caller | None = None,
) -> Generator[Explanation, None, None]:
    """`explain` as it grows, by default for an anonymous visitor."""
    game, notes = _first(source)
    stream = verbs.explaining(
        game,
        move,
        writer,
        rating=rating,
        question=question,
        history=history,
        caller=caller or Caller(),
    )
    with closing(stream):
        for explanation in stream:
            yield replace(explanation, notes=notes + explanation.notes)


def check_text(source: Source, text: str, move: str | None = None) -> list[Sentence]:
    """A verdict on each sentence of `text`, against the boards of the rollout."""
    return verbs.check_text(_game(source), text, move)


def rollout(source: Source, move: str | None = None, rating: int = 1500) -> Rollout:
    """The critical line, with side lines for what a player of `rating` would try instead.

    With `move`, the main line starts with that move.
    """
    game, notes = _first(source)
    result = rollouts.rollout(game, move, rating)
    return replace(result, notes=notes + result.notes)


def get_piece_positions(source: Source, moves: Sequence[str] = ()) -> Position:
    """The pieces after `moves`, which may be SAN or UCI."""
    return board_tools.get_piece_positions(_game(source), moves)


def check_motif(
    source: Source,
    moves: Sequence[str] = (),
    motifs: Sequence[str] | None = None,
    square: str | None = None,
) -> list[Finding]:
    """Pins, forks and other motifs after `moves`, and whether each matters."""
    return board_tools.check_motif(_game(source), moves, motifs, square)


def get_legal_moves(
    source: Source, moves: Sequence[str] = (), square: str | None = None
) -> list[LegalMove]:
    """The legal moves after `moves`."""
    return board_tools.get_legal_moves(_game(source), moves, square)


def get_attackers(source: Source, square: str, moves: Sequence[str] = ()) -> Control:
    """The attackers and defenders of `square` after `moves`."""
    return board_tools.get_attackers(_game(source), square, moves)


def _first(source: Source) -> tuple[Game, list[str]]:
    """The game that `source` means, and what was assumed in reading it."""
    if isinstance(source, Game):
        return source, []
    reading = read_first(source)
    return reading.games[0], reading.notes


def _game(source: Source) -> Game:
    return _first(source)[0]
