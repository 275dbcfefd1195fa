"""One move of the Arena's game, as a job: the player thinks, then Stockfish judges."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from glassboard import api
from glassboard.game.record import Game
from glassboard.web.views.candidates import shortlist

PACE_SECONDS = 1.0
"""The least time that a move stays on show, so that a person can follow instant players."""


@dataclass(frozen=True)
class Orders:
    """How the side to move is to play."""

    model: str
    seconds: float
    elo: int | None
    book: bool
    gpu: bool


@dataclass(frozen=True)
class Look:
    thought: api.Thought
    opinion: api.Opinion | None = None
    """Present once the thought is final."""


def turn(game: Game, orders: Orders, paced: bool) -> Iterator[Look]:
    started = time.monotonic()
    with closing(api.Thinking(game, **vars(orders))) as thinking:
        for thought in thinking:
            yield Look(thought)
    yield Look(thought, api.opinion(game, weighed(thought)))
    time.sleep(max(0.0, started + PACE_SECONDS * paced - time.monotonic()))


def vigil() -> Iterator[None]:
    """A job that never ends by itself, so that it lasts exactly as long as a page asks for it."""
    while True:
        time.sleep(1)
        yield


def weighed(thought: api.Thought) -> frozenset[str]:
    """The moves of a thought that the page shows."""
    return frozenset([thought.move, *(one.move for one in shortlist(thought))])
