"""Computes a position's moves as differences from its first, which bear far coarser rounding.

The questions about a position share five sixths of their tokens, whose activations differ from one
move to the next by a tenth or less. With a layer's input x0 and product y0 kept from one move in
float32, another move's product is y0 + W (x - x0), and only the difference is rounded. The move's
words and the special tokens, where rounding does most harm, stay in float32.
"""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple, Protocol

from torch import Tensor, nn

from glassboard.players.laya.batch import shared_columns
from glassboard.players.laya.encoding import Sequence
from glassboard.players.laya.network import Network, plainly
from glassboard.players.recent import Recent


class Rough(Protocol):
    """A linear layer's matrix in low precision, without its bias."""

    def add_product(self, base: Tensor, inputs: Tensor, out: Tensor) -> None:
        """Write `base` plus the product with `inputs` to `out`. May overwrite `inputs`."""
        ...


class Anchored:
    """Answers as a float32 `network` does, nearly, given a `rough` copy of each linear layer."""

    def __init__(self, network: Network, rough: Mapping[nn.Module, Rough]) -> None:
        self._network = network
        self._rough = rough
        # At real size an anchor takes 300 MB, and making another costs one move in float32.
        self._anchors: Recent[None, _Anchor] = Recent(1)

    def __call__(self, sequences: list[Sequence]) -> list[list[float]]:
        levels = []
        for position, group in groupby(sequences, _Position.of):
            waiting = list(group)
            anchor = self._anchors.take(None) or _Anchor(self._rough)
            if anchor.position != position:
                anchor.position = position
                levels += self._network([waiting.pop(0)], anchor.record)
            if waiting:
                levels += self._network(waiting, anchor.multiply)
            self._anchors.put(None, anchor)
        return levels


class _Position(NamedTuple):
    """What sequences must have in common to share an anchor."""

    columns: int
    after_question: list[int]

    @classmethod
    def of(cls, sequence: Sequence) -> "_Position":
        return cls(shared_columns(sequence), sequence.ids[sequence.markers[0] :])


class _Anchor:
    """One move's inputs and products at every linear layer, in the columns that moves share."""

    def __init__(self, rough: Mapping[nn.Module, Rough]) -> None:
        self.position = _Position(0, [])
        self._rough = rough
        self._kept: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def record(self, linear: nn.Module, inputs: Tensor) -> Tensor:
        product, own = plainly(linear, inputs), inputs.shape[1] - self.position.columns
        self._kept[linear] = inputs[0, own:].clone(), product[0, own:].clone()
        return product

    def multiply(self, linear: nn.Module, inputs: Tensor) -> Tensor:
        kept_inputs, kept_product = self._kept[linear]
        own = inputs.shape[1] - self.position.columns
        product = inputs.new_empty(*inputs.shape[:2], kept_product.shape[1])
        product[:, :own] = linear(inputs[:, :own])
        differences = inputs[:, own:] - kept_inputs
        self._rough[linear].add_product(kept_product, differences, product[:, own:])
        return product
