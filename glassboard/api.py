"""Glassboard's verbs: the one door for Python programs, the command line, the page, HTTP and MCP.

A `source` is a `Game`, or anything that `read` takes, and means the end of its first game. Moves
are UCI strings. Probabilities and win chances run from 0 to 1, for the side to move. Bad input
raises `InputError`; a model that cannot be had or cannot play raises `ModelUnavailable`.
"""

from collections.abc import Sequence
from dataclasses import replace

from glassboard.engine.opinion import Opinion, Verdict, opinion
from glassboard.engine.search import Line
from glassboard.explain import board_tools
from glassboard.explain import rollout as rollouts
from glassboard.explain.board_tools import Control, LegalMove, Position
from glassboard.explain.motifs import Finding
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game.read import Reading, read, read_first
from glassboard.game.record import Game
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

__all__ = [
    "CAP_SECONDS",
    "Answer",
    "Candidate",
    "Card",
    "CheckResult",
    "Control",
    "DaggerInside",
    "Finding",
    "Game",
    "LayaInside",
    "LcmInside",
    "LegalMove",
    "Line",
    "ModelStatus",
    "Opinion",
    "Position",
    "Reading",
    "Refusal",
    "Rollout",
    "SideLine",
    "Source",
    "Thinking",
    "Thought",
    "TraceEntry",
    "Verdict",
    "check_motif",
    "default_model",
    "doctor",
    "get_attackers",
    "get_legal_moves",
    "get_piece_positions",
    "models",
    "opinion",
    "read",
    "rollout",
    "start",
    "think",
]

Source = str | bytes | Game


def start() -> None:
    """Begin loading every model in the background, as a server does before it launches."""
    roster.start()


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
