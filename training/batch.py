"""Drawing batches, turning ragged rows into tensors, and making targets of Stockfish's scores."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike, DTypeLike
from torch import Tensor
from torch.nn import functional

from training.labels import Position
from training.loop import DEVICE
from training.moves import MOVES

T = TypeVar("T")

_TEMPERATURE = 40
"""Centipawns by which a move must be worse to be e times less likely."""


def alike(
    items: Sequence[T], length: Callable[[T], int], tokens: int, rng: random.Random
) -> list[T]:
    """A batch of about `tokens` tokens, from items so near in length that little is padding."""
    wanted = length(rng.choice(items))
    count = tokens // _rounded(wanted)
    pool = rng.choices(items, k=3 * count)
    return sorted(pool, key=lambda item: abs(length(item) - wanted))[:count]


def sequences(rows: Sequence[ArrayLike], fill: int = 0) -> Tensor:
    """Rows padded to one of a few lengths, because a CPU builds new kernels for each new shape."""
    table = padded(rows, fill)
    return functional.pad(table, (0, _rounded(table.shape[1]) - table.shape[1]), value=fill)


def padded(rows: Sequence[ArrayLike], fill: float = 0, dtype: DTypeLike = np.int64) -> Tensor:
    arrays = [np.asarray(row) for row in rows]
    table = np.full((len(arrays), max(map(len, arrays))), fill, dtype)
    for line, array in zip(table, arrays, strict=True):
        line[: len(array)] = array
    return torch.from_numpy(table).to(DEVICE)


def preferences(positions: Sequence[Position]) -> tuple[Tensor, Tensor, Tensor]:
    """The legal moves' numbers, which entries are not padding, and the share each deserves.

    Each is (positions, most moves).
    """
    moves = padded([position.moves for position in positions], len(MOVES))
    scores = padded([position.scores for position in positions], -np.inf, np.float32)
    legal = moves < len(MOVES)
    return moves * legal, legal, (scores / _TEMPERATURE).softmax(-1)


def _rounded(length: int) -> int:
    step = 4 if length <= 64 else 16
    return max(16, length + -length % step)
