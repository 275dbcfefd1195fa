"""One line of a rollout with every board along it. Ply `n` is played on `boards[n]`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import chess

from glassboard.explain import geometry as geo
from glassboard.game import rules
from glassboard.game.notation import numbered


@dataclass(frozen=True)
class Play:
    boards: list[chess.Board]
    moves: list[chess.Move]
    drawn: str | None = None
    """The draw on the last board, if the rules end the game there: "a draw by stalemate"."""

    @classmethod
    def of(cls, board: chess.Board, line: Iterable[str]) -> Self:
        moves = [chess.Move.from_uci(move) for move in line]
        boards, end = [board], board.copy()
        for move in moves:
            boards.append(geo.after(boards[-1], move))
            end.push(move)
        ended = rules.outcome(end)
        drawn = f"a {rules.describe(ended).lower()}" if ended and ended.winner is None else None
        return cls(boards, moves, drawn)

    def until(self, stop: int) -> Self:
        """The first `stop` plies."""
        return type(self)(self.boards[: stop + 1], self.moves[:stop])

    def say(self, start: int, stop: int | None = None) -> str:
        """The move at ply `start`, or the moves from there up to `stop`, with their numbers."""
        moves = self.moves[start : start + 1 if stop is None else stop]
        return numbered(self.boards[start], (move.uci() for move in moves))

    def takes(self, ply: int) -> chess.Square | None:
        """Where the piece taken at `ply` stood; `None` for a quiet move or past the line's end."""
        if ply < len(self.moves) and self.boards[ply].is_capture(self.moves[ply]):
            return geo.victim_square(self.boards[ply], self.moves[ply])
        return None

    def is_forcing(self, ply: int) -> bool:
        """Whether there is a capture or a check at `ply`."""
        return ply < len(self.moves) and (
            self.takes(ply) is not None or self.boards[ply + 1].is_check()
        )

    def fate(self, square: chess.Square, start: int) -> int | None:
        """The ply at which the piece on `square` of `boards[start]` is taken, wherever it goes."""
        for ply in range(start, len(self.moves)):
            if self.takes(ply) == square:
                return ply
            if self.moves[ply].from_square == square:
                square = self.moves[ply].to_square
        return None

    def falls(self, square: chess.Square, ply: int) -> bool:
        """Whether a piece hit by the move at `ply` is soon taken: where it stands, by the same
        attacker, or just after taking something itself. Checks that put it off do not count."""
        end = self.fate(square, ply + 1)
        if end is None or sum(not board.is_check() for board in self.boards[ply + 2 : end : 2]) > 1:
            return False
        chased = end == ply + 2 and self.moves[end].from_square == self.moves[ply].to_square
        return chased or self.takes(end) == square or self.takes(end - 1) == self.takes(end)
