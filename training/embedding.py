"""Token vectors built from shared traits, so that what is learnt about e4 serves every move to e4.

This changes only how the table is trained. A saved model holds the ordinary table of sums.
"""

from collections.abc import Hashable, Iterable

import chess
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.batch import padded

Traits = list[Hashable]


class TraitEmbedding(nn.Module):
    """One row for each token: the sum of the vectors of its traits."""

    traits: Tensor

    def __init__(self, tokens: Iterable[Traits], width: int, *, spread: float) -> None:
        super().__init__()
        numbers: dict[Hashable, int] = {}
        rows = [[numbers.setdefault(trait, len(numbers) + 1) for trait in row] for row in tokens]
        self.register_buffer("traits", padded(rows), persistent=False)
        self.vectors = nn.Parameter(spread * torch.randn(len(numbers) + 1, width))

    def table(self) -> Tensor:
        return self._sums(self.traits)

    def forward(self, ids: Tensor) -> Tensor:
        present, places = ids.unique(return_inverse=True)
        return functional.embedding(places, self._sums(self.traits[present]))

    def _sums(self, traits: Tensor) -> Tensor:
        return functional.embedding_bag(traits, self.vectors, mode="sum", padding_idx=0)


def square_traits(role: Hashable, square: chess.Square) -> Traits:
    return [(role, square), (role, "file", square % 8), (role, "rank", square // 8)]


def move_traits(move: chess.Move) -> Traits:
    start, end = move.from_square, move.to_square
    step = ("step", end % 8 - start % 8, end // 8 - start // 8, move.promotion)
    return [*square_traits("from", start), *square_traits("to", end), step]
