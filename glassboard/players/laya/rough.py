"""Linear layers in int8 and bfloat16 on a CPU, for the differences that `anchor` takes.

Called with inputs alone, each computes in full: to one part in 10,000 or better. Given what an
anchor kept, it rounds the shared columns' differences from that coarsely; the rest is in full.
"""

from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from glassboard.players import precision
from glassboard.players.laya import digits, halves
from glassboard.players.laya.anchor import Kept
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, linear_of

_TINY = 1e-12


@cache
def int8_is_fast() -> bool:
    """Only x86 with VNNI is tried: without it, the sums of int8 products can overflow."""
    features = torch.cpu.get_capabilities()
    if not (features.get("avx512_vnni") or features.get("avx_vnni")):
        return False

    def lower(linear: nn.Linear) -> Callable[[Tensor], object]:
        matrix = Int8(linear, torch.ones(linear.in_features))
        return lambda inputs: matrix.first(inputs.to(torch.uint8))

    return torch.backends.mkldnn.is_available() and precision.outruns_float32(lower)


class Int8(nn.Module):
    """Keeps two int8 digits of each weight. A column takes one product, or three if it is fine.

    Each row of inputs and of weights is rounded on a scale of its own, where a few large channels
    would leave the others no levels. So weights and inputs are first evened out against each other,
    then mixed by an orthogonal matrix. Neither step changes the product.
    """

    def __init__(self, linear: nn.Module, input_squares: Tensor) -> None:
        """`input_squares` is each input channel's mean square in a sample, on any scale."""
        super().__init__()
        weight = cast(Tensor, linear.weight).detach()
        outputs, width = weight.shape
        evening = (_floored(weight.square().mean(0)) / _floored(input_squares)) ** 0.25
        self._evening = evening.numpy()
        bias = cast(Tensor | None, linear.bias)
        self._bias = (torch.zeros(outputs) if bias is None else bias.detach()).numpy()
        self._nothing = Kept(torch.empty(0, width), torch.empty(0, outputs))
        unsigned, _, steps, _ = digits.write(
            weight[None].numpy(), self._nothing.inputs.numpy(), 1 / self._evening
        )
        signed = torch.from_numpy((unsigned[0] ^ digits.ZERO).view(np.int8))
        scales = torch.from_numpy(steps[0]) / 2**digits.MIXING_ROUNDS
        self.first, self._second = (_bare_product(part, scales) for part in signed.chunk(2))

    def forward(self, inputs: Tensor, kept: Kept | None = None) -> Tensor:
        kept = kept or self._nothing
        origin, base = kept.inputs.numpy(), kept.product.numpy()
        every, firsts, steps, fine = digits.write(inputs.numpy(), origin, self._evening)
        products = self.first(torch.from_numpy(every))
        corrections = self._second(torch.from_numpy(firsts))
        digits.read(products.numpy(), corrections.numpy(), steps, fine, base, self._bias)
        return products[:, : inputs.shape[1]]


class Bfloat16(nn.Module):
    """Keeps the float32 layer, and a copy of its weights in bfloat16."""

    def __init__(self, linear: nn.Module) -> None:
        super().__init__()
        self._exact = linear
        unbiased = linear_of(cast(Tensor, linear.weight))
        self._rough = precision.product(unbiased, torch.bfloat16, "cpu", TYPICAL_BATCH_TOKENS)

    def forward(self, inputs: Tensor, kept: Kept | None = None) -> Tensor:
        own = inputs.shape[1] - (len(kept.inputs) if kept else 0)
        exact: Tensor = self._exact(inputs[:, :own])
        if kept is None:
            return exact
        product = exact.new_empty(*inputs.shape[:2], exact.shape[2])
        product[:, :own] = exact
        differences = torch.from_numpy(halves.write(inputs.numpy(), kept.inputs.numpy()))
        rough = self._rough(differences.view(torch.bfloat16)).view(torch.int16)
        halves.read(rough.numpy(), kept.product.numpy(), product.numpy())
        return product


def _floored(squares: Tensor) -> Tensor:
    """A channel that was silent in the sample must not drown the others when it speaks."""
    return squares + squares.sqrt().mean() ** 2 / 2 + _TINY


def _bare_product(matrix: Tensor, scales: Tensor) -> Callable[[Tensor], Tensor]:
    """From uint8 digits to their float32 product with an int8 `matrix` of scaled rows."""
    packed = torch.ops.onednn.qlinear_prepack(matrix, [TYPICAL_BATCH_TOKENS, matrix.shape[1]])
    weight = packed, scales, torch.zeros(len(matrix), dtype=torch.long)
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, digits.ZERO, *weight, None, 1.0, 0, torch.float32, "none", [], ""
    )
