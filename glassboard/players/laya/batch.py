"""Lays questions out as the rows of one rectangle, with like tokens in like columns.

Attention goes by each token's place in its sequence, so the columns can be in any order. They are
the markers, then the rest of a move's own tokens, then those that a position's moves share.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from glassboard.players.laya.encoding import Sequence

# The tokens either side of the move in `[CLS] score question: white plays ... Win chance for
# white?`. Another template or tokenizer moves the cut, and any cut gives the same answers.
_OPENING, _ENDING = 6, 5


@dataclass(frozen=True)
class Batch:
    """Each tensor is (sequences, columns)."""

    ids: Tensor
    places: Tensor
    real: Tensor
    """False for padding."""

    @classmethod
    def of(cls, sequences: list[Sequence], device: torch.device) -> "Batch":
        own, shared = zip(*map(_places, sequences), strict=True)
        places = torch.cat([_padded(own), _padded(shared)], 1)
        real = places >= 0
        ids = _padded([sequence.ids for sequence in sequences]).gather(1, places.clamp_(0))
        return cls(ids.to(device), places.to(device), real.to(device))


def shared_columns(sequence: Sequence) -> int:
    """How many of the last columns hold what a position's moves share."""
    return len(_places(sequence)[1])


def _places(sequence: Sequence) -> tuple[list[int], list[int]]:
    """Where a move's own tokens stand, and the shared ones."""
    ids, markers = sequence.ids, sequence.markers
    return _split(tuple(markers), ids.index(ids[-1], markers[-1]), len(ids))


@lru_cache(2048)
def _split(markers: tuple[int, ...], options_end: int, length: int) -> tuple[list[int], list[int]]:
    """[CLS] and each [SEP] count as the move's own: all tokens attend to them, errors included."""
    question_end = markers[0] - 1
    special = {0, question_end, options_end, length - 1}
    own = [*markers, *sorted(special), *range(_OPENING, question_end - _ENDING)]
    return own, sorted(set(range(length)) - set(own))


def _padded(rows: Collection[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    return torch.from_numpy(np.array([row + [-1] * (longest - len(row)) for row in rows]))
