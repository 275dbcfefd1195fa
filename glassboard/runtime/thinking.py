"""Asking models for a move: checks the request, tries the book, and starts a round."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from glassboard.errors import InputError
from glassboard.game.record import Game
from glassboard.game.rules import require_unfinished
from glassboard.players.book import book_move
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Thought
from glassboard.runtime import roster
from glassboard.runtime.jobs import Refusal, Update
from glassboard.runtime.rounds import Round
from glassboard.settings import settings

CAP_SECONDS = 10.0

__all__ = ["CAP_SECONDS", "Refusal", "Thinking", "predict", "think_together"]


class Thinking:
    """One model choosing one move: iterate for its thoughts, of which the last is the answer.

    It starts at once. `received` is when the request arrived, on `time.monotonic`, if that was
    earlier: the cap counts from then. Iterating raises `ModelUnavailable` where there is no move.
    `capped=False`, for the host's own matches, allows any think time; `gpu=False` spends none of
    the visitor's ZeroGPU calls; `play_on` passes over a draw that nobody has claimed.
    """

    def __init__(
        self,
        game: Game,
        model: str,
        *,
        seconds: float = CAP_SECONDS,
        book: bool = False,
        temperature: float = 0.0,
        elo: int | None = None,
        nodes: int | None = None,
        received: float | None = None,
        capped: bool = True,
        gpu: bool = True,
        play_on: bool = False,
        owner: str = "",
    ) -> None:
        seat = roster.seat(model)
        cap = CAP_SECONDS if capped else math.inf
        _require_between("Think time", seconds, 0, cap, " seconds")
        _require_between("Temperature", temperature, 0, 2)
        if elo is not None:
            _require_between("Stockfish's rating", elo, 100, 4000)
        if nodes is not None:
            _require_between("The number of nodes", nodes, 1, 10**9)
        board = game.board()
        if not (play_on and any(board.legal_moves)):
            require_unfinished(board)
        self._round: Round | None = None
        if book and (from_book := book_move(game, settings().book)):
            self._updates = iter([Update(replace(from_book, model=seat.card.id), final=True)])
        else:
            options = Options(
                seconds > 0, temperature, elo and int(elo), nodes and int(nodes), owner
            )
            self._round = Round(
                game, [seat], options, seconds=seconds, cap=cap, received=received, gpu=gpu
            )
            self._updates = self._round.updates()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Thought:
        result = next(self._updates).result
        if isinstance(result, Refusal):
            raise result.error()
        return result

    def answer(self) -> Thought:
        """Wait for the last thought."""
        *_, last = self
        return last

    def hurry(self) -> None:
        """Have the model move now. Any thread may call this."""
        if self._round:
            self._round.clock.stop()

    def close(self) -> None:
        """Stop the model and end the iteration with no answer. Any thread may call this."""
        if self._round:
            self._round.drop()


class Answers:
    """Each model's answer as it finishes."""

    def __init__(self, round_: Round) -> None:
        self._round = round_
        self.cutoff = round_.cutoff
        """When the last answer comes at the latest, on `time.monotonic`."""
        self._finals = (update.result for update in round_.updates() if update.final)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Thought | Refusal:
        return next(self._finals)

    def close(self) -> None:
        """Stop the models and end the iteration. Any thread may call this."""
        self._round.drop()


def think_together(
    game: Game,
    models: Sequence[str],
    seconds: float = CAP_SECONDS,
    *,
    received: float | None = None,
    reserve: float = 0.0,
) -> Answers:
    """Several models' answers, all within one cap and at most one GPU call.

    They start at once. `reserve` seconds of the cap are left for the caller's own work.
    """
    seats = list(dict.fromkeys(roster.seat(model) for model in models))
    _require_between("Think time", seconds, 0, CAP_SECONDS, " seconds")
    require_unfinished(game.board())
    options, cap = Options(search=seconds > 0), CAP_SECONDS - reserve
    return Answers(Round(game, seats, options, seconds=seconds, cap=cap, received=received))


def predict(game: Game, model: str) -> Thought:
    """A light model's thought without search, computed on this thread."""
    clock = Clock(time.monotonic() + CAP_SECONDS)
    *_, last = roster.seat(model).player().think(game, clock, Options(search=False))
    return replace(last, model=model)


def _require_between(what: str, value: float, low: float, high: float, unit: str = "") -> None:
    if not (isinstance(value, int | float) and low <= value <= high):
        raise InputError(f"{what} must be a number from {low:g} to {high:g}{unit}.")
