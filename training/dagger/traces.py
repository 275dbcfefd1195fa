"""Verbalised minimax: Stockfish's best lines, written as the text that the model learns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess

from glassboard.players.dagger.trace import COMMIT, UCI
from training import labels
from training.labels import Position
from training.teacher import MATE, Scored, Teacher, teacher

CANDIDATES = 6
REPLIES = 2
"""How many plies of each line are written after its candidate."""

_DEPTH = 4
_DEPTH_WHEN_CLOSE = 6
_CLOSE = 15
_ENTRY = rf" {UCI.pattern}: [-+#\d.]+ \(line:( {UCI.pattern})* \) ;"
_WELL_FORMED = re.compile(rf"({_ENTRY}){{1,{CANDIDATES}}} {COMMIT} {UCI.pattern}")


@dataclass(frozen=True, slots=True)
class Example:
    position: Position
    text: str

    @property
    def best_move(self) -> str:
        return self.text.rpartition(" ")[2]


def examples(positions: Iterable[Position]) -> Iterator[Example]:
    with teacher() as stockfish:
        for position in positions:
            yield _example(stockfish, position)


def relabel(stockfish: Teacher, board: chess.Board) -> Example:
    """The trace for a position that has no labels yet."""
    return _example(stockfish, labels.ask(stockfish, board)[0])


def is_well_formed(text: str) -> bool:
    """Whether all of `text` is in the format. It says nothing of whether the moves are legal."""
    return bool(_WELL_FORMED.fullmatch(text))


def written_score(score: int) -> str:
    """Pawns for the side to move, to one decimal place, or moves to mate."""
    if (moves := (MATE - abs(score)) // 10) < 10:
        return f"#{max(moves, 1) * (1 if score > 0 else -1)}"
    return f"{max(-99, min(99, round(score / 10))) / 10:+.1f}"


def _example(stockfish: Teacher, position: Position) -> Example:
    lines = stockfish.lines(position.fen, depth=_DEPTH, count=CANDIDATES)
    if len(lines) > 1 and lines[0].score - lines[1].score < _CLOSE:
        lines = stockfish.lines(position.fen, depth=_DEPTH_WHEN_CLOSE, count=CANDIDATES)
    return Example(position, f"{''.join(map(_entry, lines))} {COMMIT} {lines[0].moves[0]}")


def _entry(line: Scored) -> str:
    replies = "".join(f" {move}" for move in line.moves[1 : 1 + REPLIES])
    return f" {line.moves[0]}: {written_score(line.score)} (line:{replies} ) ;"
