"""Stockfish's score for every legal move, in people's games and in games branched off them.

All three recipes learn from these labels. A branch follows a person's game for a few moves, and
then Stockfish plays both sides carelessly, so that pieces hang and get taken.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from training import store
from training.games import Played
from training.moves import NUMBERS
from training.teacher import ALL_MOVES, Scored, Teacher, teacher

DEPTH = 1
"""The move itself, then captures and checks until the position is quiet."""

_GAMES_PER_SHARD = 100
_MOST_PLIES = 200
_MEAN_PLIES_FOLLOWED = 14
_DECISIVE = 700
_TEMPERATURES = (10, 25, 50)
_BLUNDER_RATES = (0.0, 0.02, 0.08)


@dataclass(frozen=True, slots=True)
class Position:
    """A position with its legal moves (as numbers, best first) and their scores."""

    fen: str
    packed: bytes

    @property
    def moves(self) -> NDArray[np.int16]:
        return np.frombuffer(self.packed, np.int16)[::2]

    @property
    def scores(self) -> NDArray[np.int16]:
        return np.frombuffer(self.packed, np.int16)[1::2]

    @property
    def piece_count(self) -> int:
        return sum(map(str.isalpha, self.fen.partition(" ")[0]))


@dataclass(frozen=True)
class Labelled:
    """A game, and the position before each of its last `len(positions)` moves."""

    game: Played
    positions: list[Position]
    by_people: bool


def labelled(games: Sequence[Played], branches: int, seed: int, cache: Path) -> list[Labelled]:
    """Label `games` and play `branches` more. Finished shards are kept in `cache` and reused."""
    folder = cache / f"labels-{store.digest(games, seed)}"
    jobs = {
        folder / f"people-{start}": partial(_label, games[start : start + _GAMES_PER_SHARD])
        for start in range(0, len(games), _GAMES_PER_SHARD)
    }
    for start in range(0, branches, _GAMES_PER_SHARD):
        count = min(_GAMES_PER_SHARD, branches - start)
        rng = random.Random(f"{seed} {start}")
        jobs[folder / f"branches-{start}-{count}"] = partial(_branch, games, count, rng)
    return store.gather("Labelling", jobs)


def distinct_positions(games: Sequence[Labelled]) -> list[Position]:
    """Each position once, so that the openings do not crowd out the rest."""
    return list({p.fen.rsplit(" ", 2)[0]: p for game in games for p in game.positions}.values())


def _label(games: Sequence[Played]) -> Iterator[Labelled]:
    with teacher() as stockfish:
        for game in games:
            board, positions = chess.Board(), []
            for move in game.moves:
                positions.append(ask(stockfish, board)[0])
                board.push(chess.Move.from_uci(move))
            yield Labelled(game, positions, by_people=True)


def _branch(games: Sequence[Played], count: int, rng: random.Random) -> Iterator[Labelled]:
    with teacher() as stockfish:
        for _ in range(count):
            followed = 1 + int(rng.expovariate(1 / _MEAN_PLIES_FOLLOWED))
            yield _play_on(stockfish, rng.choice(games).moves[:-1][:followed], rng)


def _play_on(stockfish: Teacher, opening: Sequence[str], rng: random.Random) -> Labelled:
    """Most games are resigned soon after they are decided; one in five goes on to show mates."""
    board, positions = chess.Board(), []
    for move in opening:
        board.push(chess.Move.from_uci(move))
    styles = [(rng.choice(_TEMPERATURES), rng.choice(_BLUNDER_RATES)) for _ in chess.COLORS]
    patience = _MOST_PLIES if rng.random() < 0.2 else 6
    decided_for = whites_lead = 0
    while board.ply() < _MOST_PLIES and decided_for < patience and board.halfmove_clock < 30:
        position, lines = ask(stockfish, board)
        if not lines:
            whites_lead *= board.is_check()
            break
        positions.append(position)
        best = lines[0].score
        whites_lead = best if board.turn == chess.WHITE else -best
        decided_for = decided_for + 1 if abs(best) > _DECISIVE else 0
        temperature, blunder_rate = styles[board.turn]
        weights = [math.exp((line.score - best) / temperature) for line in lines]
        chosen = rng.choices(lines, None if rng.random() < blunder_rate else weights)[0]
        board.push(chess.Move.from_uci(chosen.moves[0]))
    winner = whites_lead > 0 if abs(whites_lead) > 100 else None
    game = Played(tuple(move.uci() for move in board.move_stack), winner)
    return Labelled(game, positions, by_people=False)


def ask(stockfish: Teacher, board: chess.Board) -> tuple[Position, list[Scored]]:
    """A position's labels, and the lines that they were read from."""
    fen = board.fen()
    lines = stockfish.lines(fen, depth=DEPTH, count=ALL_MOVES)
    pairs = [number for score, moves in lines for number in (NUMBERS[moves[0]], score)]
    return Position(fen, np.array(pairs, np.int16).tobytes()), lines
