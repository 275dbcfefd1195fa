"""Chooses the number format that a network runs in, and puts it on its device."""

import time
from collections.abc import Iterable
from functools import cache

import torch
from torch import Tensor, nn

from glassboard.settings import settings

_SMALL = 50_000_000
"""A network with fewer parameters gains too little from rounding, and stays in float32."""


def dtype_for(parameters: int, device: str) -> torch.dtype:
    if (chosen := settings().precision) != "auto":
        return torch.float32 if chosen == "float32" else torch.bfloat16
    if parameters < _SMALL:
        return torch.float32
    return torch.bfloat16 if device != "cpu" or bfloat16_is_fast() else torch.float32


def lower_encoder(network: nn.Module, blocks: Iterable[nn.Module], device: str) -> None:
    """Run the matrix products of `blocks` in lower precision; the residual stream keeps float32."""
    dtype = dtype_for(sum(p.numel() for p in network.parameters()), device)
    if dtype != torch.float32:
        for block in blocks:
            for parent in list(block.modules()):
                for name, child in parent.named_children():
                    if isinstance(child, nn.Linear):
                        setattr(parent, name, _Cast(child, dtype))
    network.to(device)


class _Cast(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.linear = linear.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear.forward(inputs.to(self.linear.weight.dtype))


@cache
def bfloat16_is_fast() -> bool:
    """Timed, because a processor without the instructions for it is several times slower."""

    def seconds(dtype: torch.dtype) -> float:
        inputs, weight = torch.ones(128, 1024, dtype=dtype), torch.ones(1024, 1024, dtype=dtype)
        times = []
        for _ in range(8):
            started = time.perf_counter()
            nn.functional.linear(inputs, weight)
            times.append(time.perf_counter() - started)
        return min(times)

    return seconds(torch.bfloat16) < seconds(torch.float32)
