"""Stockfish as a teacher: very many very shallow searches over a bare pipe.

The app's pool checks every line that the engine prints against a board, which costs many times
more than a search this shallow.
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from glassboard.engine import pool
from glassboard.errors import ModelUnavailable

ALL_MOVES = 256
MATE = 3000
"""The score of a mate on the board. Each move until mate takes ten off it."""

_MOST_CENTIPAWNS = 2500


class Scored(NamedTuple):
    """A line of play and its worth in centipawns to the side that starts it."""

    score: int
    moves: list[str]


class Teacher:
    """One Stockfish process. The same questions in the same order get the same answers."""

    def __init__(self, commands: IO[str], answers: IO[str]) -> None:
        self._commands = commands
        self._answers = answers

    def lines(self, fen: str, *, depth: int, count: int) -> list[Scored]:
        """The best `count` lines, best first; none in mate or stalemate."""
        self._commands.write(
            f"setoption name MultiPV value {count}\nposition fen {fen}\ngo depth {depth}\n"
        )
        ranked: dict[str, Scored] = {}
        for answer in self._answers:
            if answer.startswith("bestmove"):
                return list(ranked.values())
            head, _, moves = answer.partition(" pv ")
            if moves:
                rank, _, unit, value, _ = head.partition(" multipv ")[2].split(" ", 4)
                ranked[rank] = Scored(_score(unit, int(value)), moves.split())
        raise ModelUnavailable("Stockfish stopped answering. Run the command again to resume.")


@contextmanager
def teacher() -> Iterator[Teacher]:
    """A fresh process, which ends with the block."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        pool.executable(), stdin=pipe, stdout=pipe, text=True, bufsize=1
    ) as process:
        assert process.stdin and process.stdout
        yield Teacher(process.stdin, process.stdout)


def _score(unit: str, value: int) -> int:
    if unit == "mate":
        return (MATE if value > 0 else -MATE) - 10 * value
    return max(-_MOST_CENTIPAWNS, min(_MOST_CENTIPAWNS, value))
