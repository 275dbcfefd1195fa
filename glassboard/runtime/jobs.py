"""Runs players and reports their thoughts as updates. The same code runs here and on ZeroGPU."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from glassboard.errors import Busy, ModelUnavailable
from glassboard.game.record import Game
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Thought
from glassboard.runtime import devices, roster

_GPU_UPDATE_SECONDS = 0.1

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refusal:
    """A model gave no thought."""

    model: str
    reason: str
    busy: bool = False

    def error(self) -> ModelUnavailable:
        return Busy(self.reason) if self.busy else ModelUnavailable(self.reason)


@dataclass(frozen=True)
class Update:
    result: Thought | Refusal
    final: bool


@dataclass(frozen=True)
class Job:
    """Models that think about one game one after another, sharing the time."""

    game: Game
    models: list[str]
    options: Options

    def here(self, clock: Clock, dropped: threading.Event) -> Iterator[Update]:
        """Think in this process, until done or `dropped`."""
        for model, share in self._shares(clock):
            seat = roster.seat(model)
            try:
                player = seat.player()
            except ModelUnavailable as error:
                yield Update(Refusal(model, str(error)), final=True)
                continue
            thoughts = player.think(self.game, share, self.options)

            def step(thoughts: Iterator[Thought] = thoughts) -> Thought | None:
                return None if dropped.is_set() else next(thoughts, None)

            steps = iter(partial(devices.take_turn, seat.card, step), None)
            yield from _report(model, steps, seat.status.device)

    def on_gpu(self, seconds: float, latest: float) -> Iterator[Update]:
        """Think inside the ZeroGPU worker for `seconds`, ending by `latest` at all events."""
        sent = 0.0
        for model, share in self._shares(Clock(min(time.monotonic() + seconds, latest))):
            player = roster.seat(model).gpu_player
            if player is None or time.monotonic() > latest:
                return
            for update in _report(model, player.think(self.game, share, self.options), "zerogpu"):
                if update.final or time.monotonic() > sent + _GPU_UPDATE_SECONDS:
                    sent = time.monotonic()
                    yield update

    def _shares(self, clock: Clock) -> Iterator[tuple[str, Clock]]:
        """Each model gets an equal part of what the earlier ones have left."""
        for index, model in enumerate(self.models):
            left = len(self.models) - index
            yield model, clock if left == 1 else Clock(time.monotonic() + clock.left / left)


def _report(model: str, thoughts: Iterator[Thought], device: str) -> Iterator[Update]:
    """Every thought, then exactly one final update. A failure keeps the last thought, if any."""
    name = roster.seat(model).card.name
    last: Thought | None = None
    reason = "It gave no move."
    try:
        for thought in thoughts:
            last = replace(thought, model=model, device=device)
            yield Update(last, final=False)
    except Exception as error:
        reason = str(error)
        if not isinstance(error, ModelUnavailable):
            _log.exception("%s failed while thinking", model)
            memory = isinstance(error, MemoryError) or "out of memory" in reason
            reason = f"It {'ran out of memory' if memory else 'failed'} while thinking."
        if last:
            last = replace(last, notes=[*last.notes, f"{reason} This was its choice until then."])
    yield Update(last or Refusal(model, f"{name} cannot move here. {reason}"), final=True)
