"""The move cap. Models think on other threads; this one hands over their latest thought in time."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from glassboard.errors import InputError
from glassboard.game.record import Game
from glassboard.game.rules import require_unfinished
from glassboard.players.book import book_move
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Thought
from glassboard.runtime import roster
from glassboard.runtime.jobs import Job, Refusal, Update
from glassboard.runtime.race import race, relay, spawn
from glassboard.runtime.seat import Seat
from glassboard.settings import settings

CAP_SECONDS = 10.0
_DELIVERY_SECONDS = 0.4
"""Kept back from the cap for drawing the reply and sending it."""
_WINDING_UP_SECONDS = 0.2
"""How far a player may overrun its clock before its last thought is taken."""

__all__ = ["CAP_SECONDS", "Refusal", "Thinking", "predict", "think_together"]


class _Round:
    """Some models thinking about one game under one cap."""

    def __init__(
        self,
        game: Game,
        seats: list[Seat],
        seconds: float,
        options: Options,
        received: float | None,
        reserve: float = 0.0,
    ) -> None:
        if not roster.serving():
            for seat in seats:
                seat.load()  # A script waits for its model; the cap starts afterwards.
        self._started = time.monotonic() if received is None else received
        self._cutoff = self._started + CAP_SECONDS - _DELIVERY_SECONDS - reserve
        latest = self._cutoff - _WINDING_UP_SECONDS
        self.clock = Clock(min(latest, self._started + (seconds or CAP_SECONDS)))
        self._seats = {seat.card.id: seat for seat in seats}
        self._updates: SimpleQueue[Update | None] = SimpleQueue()
        self._dropped = threading.Event()

        # A search takes all the time that it is given, so it goes last.
        heavy = [seat for seat in seats if seat.card.heavy and seat.status.state == "ready"]
        heavy.sort(key=lambda seat: seat.card.kind == "laya")
        for group in [heavy, *([seat] for seat in seats if seat not in heavy)]:
            job = Job(game, [seat.card.id for seat in group], options)
            if any(seat.gpu_player for seat in group):
                updates = race(job, self.clock, latest, self._dropped)
            else:
                updates = job.here(self.clock, self._dropped)
            spawn(partial(relay, updates, self._updates.put))

    def updates(self) -> Iterator[Update]:
        """Updates as they come, skipping stale ones, with one final update for each model."""
        waiting: dict[str, Thought | Refusal | None] = dict.fromkeys(self._seats)
        try:
            while waiting and (fresh := self._fresh_updates()):
                for model, update in fresh.items():
                    waiting[model] = update.result
                    if update.final:
                        del waiting[model]
                    if update.final or isinstance(update.result, Thought):
                        yield self._timed(update)
                if time.monotonic() > self._cutoff:
                    break
            if not self._dropped.is_set():
                for model, last in waiting.items():
                    yield self._timed(Update(self._cut_off(model, last), final=True))
        finally:
            self.drop()

    def drop(self) -> None:
        self._dropped.set()
        self._updates.put(None)

    def _fresh_updates(self) -> dict[str, Update]:
        """The newest update of each model that has one; none once dropped or at the cutoff."""
        try:
            arrived = [self._updates.get(timeout=max(0.0, self._cutoff - time.monotonic()))]
        except Empty:
            return {}
        arrived += [self._updates.get() for _ in range(self._updates.qsize())]
        return {} if self._dropped.is_set() else {u.result.model: u for u in arrived if u}

    def _cut_off(self, model: str, last: Thought | Refusal | None) -> Thought | Refusal:
        if isinstance(last, Thought):
            return replace(last, notes=[*last.notes, "The move cap ended its thinking."])
        status = self._seats[model].status
        cause = "The server is busy" if status.state == "ready" else "It is still loading"
        reason = f"{status.card.name} gave no move in time. {cause}: try again in a moment."
        return last or Refusal(model, reason, busy=True)

    def _timed(self, update: Update) -> Update:
        if isinstance(update.result, Refusal):
            return update
        thought = replace(update.result, seconds=time.monotonic() - self._started)
        return replace(update, result=thought)


class Thinking:
    """One model choosing one move: iterate for its thoughts, of which the last is the answer.

    It starts at once. `received` is when the request arrived, on `time.monotonic`, if that was
    earlier: the cap counts from then. Iterating raises `ModelUnavailable` where there is no move.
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
    ) -> None:
        seat = roster.seat(model)
        _require_between("Think time", seconds, 0, CAP_SECONDS, " seconds")
        _require_between("Temperature", temperature, 0, 2)
        if elo is not None:
            _require_between("Stockfish's rating", elo, 100, 4000)
        if nodes is not None:
            _require_between("The number of nodes", nodes, 1, 10**9)
        require_unfinished(game.board())
        self._round: _Round | None = None
        if book and (from_book := book_move(game, settings().book)):
            self._updates = iter([Update(replace(from_book, model=seat.card.id), final=True)])
        else:
            options = Options(seconds > 0, temperature, elo and int(elo), nodes and int(nodes))
            self._round = _Round(game, [seat], seconds, options, received)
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

    def __init__(self, round_: _Round) -> None:
        self._round = round_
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
    return Answers(_Round(game, seats, seconds, Options(search=seconds > 0), received, reserve))


def predict(game: Game, model: str) -> Thought:
    """A light model's thought without search, computed on this thread."""
    clock = Clock(time.monotonic() + CAP_SECONDS)
    *_, last = roster.seat(model).player().think(game, clock, Options(search=False))
    return replace(last, model=model)


def _require_between(what: str, value: float, low: float, high: float, unit: str = "") -> None:
    if not (isinstance(value, int | float) and low <= value <= high):
        raise InputError(f"{what} must be a number from {low:g} to {high:g}{unit}.")
