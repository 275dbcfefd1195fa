"""Chooses the number format that a network runs in, and the fastest matrix product for it."""

import os
import time
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from glassboard.settings import settings

_SMALL = 50_000_000
"""A network with fewer parameters gains too little from rounding, and stays in float32."""
_SMALL_PRODUCT = 2_000_000
"""Below this many multiplications, calling oneDNN costs more than it saves."""
_TRIAL_ROWS = 64

# oneDNN and torch's wrapper each keep the kernels for 1,024 shapes of product, at about 0.7 MB a
# shape, and nearly every batch has a new shape. They read these when first used.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "128")


def is_free_to_round(parameters: int) -> bool:
    """Whether the host has left the format open, and the network is large enough to gain."""
    return settings().precision == "auto" and parameters >= _SMALL


def dtype_for(parameters: int, device: str) -> torch.dtype:
    """float32 or bfloat16, by the host's setting or else by size and processor."""
    if is_free_to_round(parameters):
        return torch.bfloat16 if device != "cpu" or bfloat16_is_fast() else torch.float32
    return torch.bfloat16 if settings().precision == "bfloat16" else torch.float32


def notes_on(dtype: torch.dtype, partly: bool = False) -> list[str]:
    """What to say beside a move that was computed in `dtype`."""
    how = f"{'partly ' if partly else ''}in {str(dtype).removeprefix('torch.')}"
    return [] if dtype == torch.float32 else [f"Computed {how}."]


def speed_up(network: nn.Module, dtype: torch.dtype, device: str, rows: int) -> None:
    """Run every linear layer in `dtype`, tuned for about `rows` tokens a pass. For inference only.

    The other layers keep their format, so a float32 network keeps a float32 residual stream.
    """
    for name, child in list(network.named_children()):
        if isinstance(child, nn.Linear):
            setattr(network, name, product(child, dtype, device, rows))
        else:
            speed_up(child, dtype, device, rows)


@cache
def bfloat16_is_fast() -> bool:
    return outruns_float32(lambda linear: product(linear, torch.bfloat16, "cpu", _TRIAL_ROWS))


def outruns_float32(lower: Callable[[nn.Linear], Callable[[Tensor], object]]) -> bool:
    """Timed, because a processor without the instructions for a format is several times slower."""

    def seconds(multiply: Callable[[Tensor], object]) -> float:
        inputs, times = torch.ones(_TRIAL_ROWS, 1024), []
        for _ in range(12):
            started = time.thread_time()
            multiply(inputs)
            times.append(time.thread_time() - started)
        return min(times)

    with torch.no_grad(), torch.random.fork_rng([]):
        exact = product(nn.Linear(1024, 1024), torch.float32, "cpu", _TRIAL_ROWS)
        return seconds(lower(nn.Linear(1024, 1024))) < seconds(exact)


def product(linear: nn.Linear, dtype: torch.dtype, device: str, rows: int) -> nn.Module:
    """`speed_up` for one layer, which it may change."""
    packable = (
        device == "cpu"
        and rows * linear.weight.numel() >= _SMALL_PRODUCT
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        and (dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )
    if packable:
        return _Packed(linear.weight, linear.bias, dtype, rows)
    return linear if linear.weight.dtype == dtype else _Cast(linear, dtype)


class _Cast(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.linear = linear.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear.forward(inputs.to(self.linear.weight.dtype))


class _Packed(nn.Module):
    """Weights laid out once as oneDNN reads them. `nn.Linear` does that again on every call.

    These are the operators that `torch.compile` emits for frozen weights on x86.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, rows: int) -> None:
        super().__init__()
        self._dtype = dtype
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.data.to(dtype), rows)
        self.bias = None if bias is None else bias.data.to(dtype)

    @property
    def weight(self) -> Tensor:
        """A copy, laid out as `nn.Linear` has it."""
        plain: Tensor = self._weight.to_dense()
        return plain

    def forward(self, inputs: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs.to(self._dtype), self._weight, self.bias, "none", [], ""
        )
        return result
