"""Puts questions to the network in batches that fit the clock, and remembers its answers."""

import statistics
import time
from collections.abc import Callable, Iterator

import chess

from glassboard.players.laya import question
from glassboard.players.laya.encoding import Encoder, Sequence
from glassboard.players.protocol import Clock
from glassboard.players.recent import Recent
from glassboard.players.thought import Answer

_BATCH_SECONDS = 0.15
"""A batch cannot be interrupted, so this is about how long "move now" and other visitors wait."""
_EFFICIENT_BATCH = 4
"""Fewer questions do not repay reading the weights, so a slow network has longer for this many."""
_SLOW_BATCH_SECONDS = 1.3
_LARGEST_BATCH = 320
_MARGIN = 1.2
"""A batch is started only if it would fit the clock when this much slower than the last."""
_REMEMBERED_POSITIONS = 1500

Scorer = Callable[[list[Sequence]], list[list[float]]]
"""Gives each sequence's probabilities over the levels."""


class Sheet:
    """The questions about one position, and the answers so far, by move."""

    def __init__(self, state: str, questions: dict[chess.Move, str]) -> None:
        self.state = state
        self.questions = questions
        self.answers: dict[chess.Move, Answer] = {}

    @property
    def complete(self) -> bool:
        return len(self.answers) == len(self.questions)


class Judge:
    def __init__(self, network: Scorer, encoder: Encoder, template: str) -> None:
        self._network = network
        self._encoder = encoder
        self._template = template
        self._sheets: Recent[str, Sheet] = Recent(_REMEMBERED_POSITIONS)
        self._paces: tuple[float, ...] = (_BATCH_SECONDS,)

    @property
    def _seconds_each(self) -> float:
        """Going by the last three batches, so that one stall or warm-up does not end a search."""
        return statistics.median(self._paces)

    @property
    def batch_size(self) -> int:
        """How many questions make one batch at the speed last seen."""
        efficient = min(_EFFICIENT_BATCH, self._fitting(_SLOW_BATCH_SECONDS))
        return max(1, efficient, self._fitting(_BATCH_SECONDS))

    def sheet(self, board: chess.Board) -> Sheet:
        """The position's sheet. The network sees no history, so the state alone is the key."""
        state = question.state(board)
        sheet = self._sheets.take(state) or Sheet(
            state, {m: question.question(board, m, self._template) for m in board.legal_moves}
        )
        self._sheets.put(state, sheet)
        return sheet

    def has_time_for(self, asked: list[tuple[Sheet, chess.Move]], clock: Clock) -> bool:
        """Whether all the missing answers would come in time, at the speed last seen."""
        return len(_unanswered(asked)) * self._seconds_each <= clock.left

    def answer(self, asked: list[tuple[Sheet, chess.Move]], clock: Clock) -> Iterator[None]:
        """Fill in the missing answers in order, yielding after each batch, until time is short."""
        waiting = _unanswered(asked)
        while waiting:
            # A position's first question may run apart, as its anchor, so it comes as an extra.
            extra = not waiting[0][0].answers
            size = min(self.batch_size + extra, self._fitting(clock.left / _MARGIN))
            if not size:
                return
            self.answer_now(waiting[:size])
            del waiting[:size]
            yield

    def answer_now(self, batch: list[tuple[Sheet, chess.Move]]) -> None:
        """Fill in these answers in one pass, whatever the clock says."""
        started = time.monotonic()
        states = {sheet: self._encoder.tokens(sheet.state) for sheet in dict(batch)}
        sequences = [self._encoder.sequence(s.questions[move], states[s]) for s, move in batch]
        for (sheet, move), levels in zip(batch, self._network(sequences), strict=True):
            chance = sum((level + 0.5) * p for level, p in enumerate(levels)) / len(levels)
            sheet.answers[move] = Answer(move.uci(), sheet.questions[move], levels, chance)
        self._paces = (*self._paces[-2:], (time.monotonic() - started) / len(batch))

    def _fitting(self, seconds: float) -> int:
        """How many questions, up to the largest batch, would be answered in `seconds`."""
        return int(min(_LARGEST_BATCH, max(0, seconds) / self._seconds_each))


def _unanswered(asked: list[tuple[Sheet, chess.Move]]) -> list[tuple[Sheet, chess.Move]]:
    return [(sheet, move) for sheet, move in asked if move not in sheet.answers]
