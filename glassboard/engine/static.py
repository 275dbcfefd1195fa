"""Stockfish's static evaluation: what a position seems to be worth before any move is tried.

Only the `Final evaluation` line of `eval` is read, which every version prints.
"""

import asyncio
import re
from functools import partial

import chess
from chess.engine import BaseCommand, Protocol, SimpleEngine

from glassboard.engine import pool

_FINAL = re.compile(r"Final evaluation:?\s+([-+]?\d+\.\d+)")


def static(board: chess.Board) -> int | None:
    """Centipawns for the side to move; `None` in check. Stalemate goes unnoticed."""

    def ask(engine: SimpleEngine) -> float | None:
        # `SimpleEngine.communicate` would wait for a frozen process for ever.
        command = engine.protocol.communicate(partial(_Eval, fen=board.fen()))
        answer = asyncio.run_coroutine_threadsafe(command, engine.protocol.loop)
        return answer.result(timeout=pool.GRACE_SECONDS)

    if board.is_check() or (pawns := pool.run(ask)) is None:
        return None
    return round(100 * pawns) * (1 if board.turn == chess.WHITE else -1)


class _Eval(BaseCommand[float | None]):
    """The `eval` command, in pawns for White. It has no end marker, so `isready` follows it."""

    def __init__(self, protocol: Protocol, fen: str) -> None:
        super().__init__(protocol)
        self._protocol = protocol
        self._fen = fen
        self._pawns: float | None = None

    def start(self) -> None:
        for line in (f"position fen {self._fen}", "eval", "isready"):
            self._protocol.send_line(line)

    def line_received(self, line: str) -> None:
        if final := _FINAL.match(line):
            self._pawns = float(final[1])
        elif line.strip() == "readyok":
            self.result.set_result(self._pawns)
            self.set_finished()
