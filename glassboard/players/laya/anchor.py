"""Computes a position's moves as differences from its first, which bear far coarser rounding.

The questions about a position share four fifths of their tokens, whose activations differ from one
move to the next by a tenth or less. With a layer's input x0 and product y0 kept from one move,
another move's product is y0 + W (x - x0), and only the difference is rounded coarsely. The move's
words and the special tokens, where rounding does most harm, are computed in full.
"""

from functools import partial
from itertools import groupby
from typing import NamedTuple

from torch import Tensor, nn

from glassboard.players import cores
from glassboard.players.laya.batch import shared_columns
from glassboard.players.laya.encoding import Sequence
from glassboard.players.laya.network import Network, plainly


class Kept(NamedTuple):
    """An anchor's inputs and product at one linear layer, in the columns that moves share."""

    inputs: Tensor
    product: Tensor


class Anchored:
    """Runs a `network` whose linear layers also take a `Kept`, as those of `rough` do."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # At real size an anchor takes 300 MB, and making another costs as much as two moves.
        self._anchor: _Anchor | None = None

    def __call__(self, sequences: list[Sequence]) -> list[list[float]]:
        levels = []
        for position, group in groupby(sequences, _Position.of):
            waiting, anchor = list(group), self._anchor
            if anchor is None or anchor.position != position:
                anchor, self._anchor = _Anchor(position), None
                levels += self._network([waiting.pop(0)], anchor.record)
                self._anchor = anchor
            levels += cores.share_out(partial(self._network, multiply=anchor.multiply), waiting)
        return levels


class _Position(NamedTuple):
    """What sequences must have in common to share an anchor."""

    columns: int
    after_question: list[int]

    @classmethod
    def of(cls, sequence: Sequence) -> "_Position":
        return cls(shared_columns(sequence), sequence.ids[sequence.markers[0] :])


class _Anchor:
    def __init__(self, position: _Position) -> None:
        self.position = position
        self._kept: dict[nn.Module, Kept] = {}

    def record(self, linear: nn.Module, inputs: Tensor) -> Tensor:
        product, own = plainly(linear, inputs), inputs.shape[1] - self.position.columns
        self._kept[linear] = Kept(inputs[0, own:].clone(), product[0, own:].clone())
        return product

    def multiply(self, linear: nn.Module, inputs: Tensor) -> Tensor:
        product: Tensor = linear(inputs, self._kept[linear])
        return product
