"""Chooses the number format that a network runs in, and the fastest matrix product for it."""

import time
from functools import cache

import torch
from torch import Tensor, nn

from glassboard.settings import settings

_SMALL = 50_000_000
"""A network with fewer parameters gains too little from rounding, and stays in float32."""
_SMALL_MATRIX = 250_000
"""Below this many weights, calling oneDNN costs more than it saves."""


def dtype_for(parameters: int, device: str) -> torch.dtype:
    """float32 or bfloat16, by the host's setting or else by size and processor."""
    if (chosen := settings().precision) != "auto":
        return torch.float32 if chosen == "float32" else torch.bfloat16
    if parameters < _SMALL:
        return torch.float32
    return torch.bfloat16 if device != "cpu" or bfloat16_is_fast() else torch.float32


def notes_on(dtype: torch.dtype) -> list[str]:
    """What to say beside a move that was computed in `dtype`."""
    return [] if dtype == torch.float32 else [f"Computed in {str(dtype).removeprefix('torch.')}."]


def speed_up(network: nn.Module, dtype: torch.dtype, device: str, rows: int) -> None:
    """Run every linear layer in `dtype`, tuned for about `rows` tokens a pass. For inference only.

    The other layers keep their format, so a float32 network keeps a float32 residual stream.
    """
    for name, child in list(network.named_children()):
        if isinstance(child, nn.Linear):
            setattr(network, name, _product(child, dtype, device, rows))
        else:
            speed_up(child, dtype, device, rows)


@cache
def bfloat16_is_fast() -> bool:
    """Timed, because a processor without the instructions for it is several times slower."""

    def seconds(dtype: torch.dtype) -> float:
        linear, inputs = _product(nn.Linear(1024, 1024), dtype, "cpu", 64), torch.ones(64, 1024)
        times = []
        for _ in range(12):
            started = time.thread_time()
            linear(inputs)
            times.append(time.thread_time() - started)
        return min(times)

    with torch.no_grad(), torch.random.fork_rng([]):
        return seconds(torch.bfloat16) < seconds(torch.float32)


def _product(linear: nn.Linear, dtype: torch.dtype, device: str, rows: int) -> nn.Module:
    packable = (
        device == "cpu"
        and linear.weight.numel() >= _SMALL_MATRIX
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        and (dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )
    if packable:
        return _Packed(linear, dtype, rows)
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

    def __init__(self, linear: nn.Linear, dtype: torch.dtype, rows: int) -> None:
        super().__init__()
        self._dtype = dtype
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.data.to(dtype), rows)
        self._bias = None if linear.bias is None else linear.bias.data.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs.to(self._dtype), self._weight, self._bias, "none", [], ""
        )
        return product
