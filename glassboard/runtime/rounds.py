"""The move cap. Models think on other threads; a round hands over their latest thoughts in time."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from glassboard.game.record import Game
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Thought
from glassboard.runtime import roster
from glassboard.runtime.jobs import Job, Refusal, Update
from glassboard.runtime.race import race, relay
from glassboard.runtime.seat import Seat
from glassboard.threads import spawn

_DELIVERY_SECONDS = 0.4
"""Kept back from the cap for drawing the reply and sending it."""
_SECONDS_PER_OTHER_ROUND = 0.03
"""On a server, also kept back for each round begun within the last cap: each delays the rest."""
_MOST_OTHER_ROUNDS = 32
_WINDING_UP_SECONDS = 0.2
"""How far a player may overrun its clock before its last thought is taken."""

_begun: deque[float] = deque(maxlen=_MOST_OTHER_ROUNDS)


class Round:
    """Some models thinking about one game under one cap, from the moment that it is made."""

    def __init__(
        self,
        game: Game,
        seats: list[Seat],
        options: Options,
        *,
        seconds: float,
        cap: float,
        received: float | None,
        gpu: bool = True,
    ) -> None:
        if not roster.serving():
            for seat in seats:
                seat.load()  # A script waits for its model; the cap starts afterwards.
        self._started = time.monotonic() if received is None else received
        self.cutoff = self._started + cap - _delivery_seconds(cap)
        latest = self.cutoff - _WINDING_UP_SECONDS
        self.clock = Clock(min(latest, self._started + (seconds or cap)))
        self._seats = {seat.card.id: seat for seat in seats}
        self._updates: SimpleQueue[Update | None] = SimpleQueue()
        self._dropped = threading.Event()

        # A search takes all the time that it is given, so it goes last.
        heavy = [seat for seat in seats if seat.card.heavy and seat.status.state == "ready"]
        heavy.sort(key=lambda seat: seat.card.kind == "laya")
        for group in filter(None, [heavy, *([seat] for seat in seats if seat not in heavy)]):
            job = Job(game, [seat.card.id for seat in group], options)
            if gpu and math.isfinite(cap) and any(seat.gpu_player for seat in group):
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
                if time.monotonic() > self.cutoff:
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
        left = max(0.0, self.cutoff - time.monotonic())
        try:
            arrived = [self._updates.get(timeout=left if math.isfinite(left) else None)]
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


def _delivery_seconds(cap: float) -> float:
    """What to keep back from the cap of a round that begins now. Counts that round."""
    if not (roster.serving() and math.isfinite(cap)):
        return _DELIVERY_SECONDS
    now = time.monotonic()
    others = sum(began > now - cap for began in _begun.copy())
    _begun.append(now)
    return _DELIVERY_SECONDS + others * _SECONDS_PER_OTHER_ROUND
