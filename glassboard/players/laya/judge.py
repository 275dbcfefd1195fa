"""Puts questions to the network in batches that fit the clock, and remembers its answers."""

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
_SMALLEST_BATCH = 2
"""One question can take as long as two: on a busy machine, or as a position's anchor."""
_EFFICIENT_BATCH = 4
"""Fewer questions do not repay reading the weights, so a slow network has longer for this many."""
_SLOW_BATCH_SECONDS = 1.3
_LARGEST_BATCH = 320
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
        self._seconds_each = _BATCH_SECONDS

    @property
    def batch_size(self) -> int:
        """How many questions make one batch at the speed last seen."""
        quick = min(_LARGEST_BATCH, _BATCH_SECONDS / self._seconds_each)
        efficient = min(_EFFICIENT_BATCH, _SLOW_BATCH_SECONDS / self._seconds_each)
        return int(max(_SMALLEST_BATCH, quick, efficient))

    def sheet(self, board: chess.Board) -> Sheet:
        """The position's sheet. The network sees no history, so the state alone is the key."""
        state = question.state(board)
        sheet = self._sheets.take(state) or Sheet(
            state, {m: question.question(board, m, self._template) for m in board.legal_moves}
        )
        self._sheets.put(state, sheet)
        return sheet

    def answer(self, asked: list[tuple[Sheet, chess.Move]], clock: Clock) -> Iterator[None]:
        """Fill in the missing answers in order, yielding after each batch, until time is short."""
        waiting = [(sheet, move) for sheet, move in asked if move not in sheet.answers]
        while waiting:
            size = int(min(self.batch_size, clock.left / (1.2 * self._seconds_each)))
            if size < _SMALLEST_BATCH:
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
        each = (time.monotonic() - started) / len(batch)
        self._seconds_each = (self._seconds_each + 3 * each) / 4
