"""Matrix products in int8 and bfloat16 on a CPU, for the differences that `anchor` takes."""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from glassboard.players import precision
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS

_MIXED_CHANNELS = 32
_LARGEST = 127
_TINY = 1e-12


@cache
def int8_is_fast() -> bool:
    """Only x86 with VNNI is tried: without it, the sums of int8 products can overflow."""
    features = torch.cpu.get_capabilities()
    if not (features.get("avx512_vnni") or features.get("avx_vnni")):
        return False

    def lower(linear: nn.Linear) -> Callable[[Tensor], object]:
        matrix = Int8(linear.weight, torch.ones(linear.in_features))
        return lambda inputs: matrix.times(inputs.to(torch.int8))

    return torch.backends.mkldnn.is_available() and precision.outruns_float32(lower)


class Int8:
    """Each row of inputs and of weights is rounded on a scale of its own.

    A few large channels would leave the others no levels. So weights and inputs are first evened
    out against each other, then mixed by an orthogonal matrix. Neither step changes the product.
    """

    def __init__(self, weight: Tensor, input_squares: Tensor) -> None:
        """`input_squares` is each input channel's mean square in a sample, on any scale."""
        self._evening = (_floored(weight.square().mean(0)) / _floored(input_squares)) ** 0.25
        levels, steps = _to_int8(_mixed(weight / self._evening))
        self._weight = (
            torch.ops.onednn.qlinear_prepack(levels, [TYPICAL_BATCH_TOKENS, levels.shape[1]]),
            steps.flatten(),
            torch.zeros(len(levels), dtype=torch.long),
        )

    def add_product(self, base: Tensor, inputs: Tensor, out: Tensor) -> None:
        levels, steps = _to_int8(_mixed(inputs.mul_(self._evening)))
        torch.addcmul(base, self.times(levels), steps, out=out)

    def times(self, levels: Tensor) -> Tensor:
        """The bare product with int8 `levels`, in float32."""
        unsigned = levels.view(torch.uint8) ^ 128  # oneDNN has no fast kernel for signed inputs.
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product


class Bfloat16:
    def __init__(self, weight: Tensor) -> None:
        self._linear = precision.Packed(weight, None, torch.bfloat16, TYPICAL_BATCH_TOKENS)

    def add_product(self, base: Tensor, inputs: Tensor, out: Tensor) -> None:
        out.copy_(self._linear(inputs)).add_(base)


def _floored(squares: Tensor) -> Tensor:
    """A channel that was silent in the sample must not drown the others when it speaks."""
    return squares + squares.sqrt().mean() ** 2 / 2 + _TINY


def _to_int8(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and each row's step between them. Overwrites `rows`."""
    largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    steps = largest.clamp_(_TINY).div_(_LARGEST)
    return rows.mul_(steps.reciprocal()).round_().to(torch.int8), steps


def _mixed(rows: Tensor) -> Tensor:
    size = math.gcd(rows.shape[-1], _MIXED_CHANNELS)
    mixed: Tensor = _hadamard(size)(rows.reshape(-1, size))
    return mixed.view(rows.shape)


@cache
def _hadamard(size: int) -> nn.Module:
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return precision.Packed(matrix / math.sqrt(size), None, torch.float32, TYPICAL_BATCH_TOKENS)
