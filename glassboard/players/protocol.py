"""The one protocol that every player follows. It knows nothing of threads, devices or pages."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from glassboard.game.record import Game
from glassboard.players.thought import Thought


@dataclass
class Clock:
    """When to stop thinking, on `time.monotonic`, which forked workers share."""

    deadline: float

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def stop(self) -> None:
        """Ask the player, from any thread, to give its answer now."""
        self.deadline = min(self.deadline, time.monotonic())


@dataclass(frozen=True)
class Options:
    """How to play. A player ignores what does not apply to it."""

    search: bool = True
    temperature: float = 0.0
    """For models with move probabilities: 0 plays the favourite, 1 samples as predicted."""
    elo: int | None = None
    """For Stockfish: `None` is full strength."""
    nodes: int | None = None
    """Ends a search after this many new positions, if the clock has not ended it already."""
    owner: str = ""
    """Keeps apart the search trees of two sides that are played by one model."""


class Player(Protocol):
    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        """Yield ever better thoughts about an unfinished game, ending by `clock`'s deadline.

        There is always at least one, even on a clock that has run out. Several threads may think
        at once. A game that the player cannot read raises `ModelUnavailable`.
        """
        ...
