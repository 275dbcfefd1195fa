"""A stopwatch, and the rates of bare matrix products that bound a model's speed on this CPU."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import torch
from torch import nn

from glassboard.players import precision
from glassboard.players.laya.rough import Int8
from glassboard.runtime import devices

T = TypeVar("T")

Figures = dict[str, float]

_MATRICES, _INPUTS, _OUTPUTS = 32, 1024, 6144


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def timed_in_turn(work: Callable[[], T]) -> tuple[float, T]:
    """On the thread that Glassboard's heavy models use, so that neither side slows the other."""
    return devices.take_heavy_turn(partial(timed, work))


def weights_per_second(rows: int, dtype: torch.dtype) -> float:
    """The best rate through products with `rows` inputs, of matrices too large for the caches."""
    products = devices.apart(partial(_products, rows, dtype))
    best = min(timed_in_turn(lambda: [run().shape for run in products])[0] for _ in range(9))
    return _MATRICES * _INPUTS * _OUTPUTS / best


def _products(rows: int, dtype: torch.dtype) -> list[Callable[[], torch.Tensor]]:
    layers = nn.ModuleList(nn.Linear(_INPUTS, _OUTPUTS, bias=False) for _ in range(_MATRICES))
    if dtype == torch.int8:
        digits = torch.randint(256, (rows, _INPUTS), dtype=torch.uint8)
        return [partial(Int8(layer, torch.ones(_INPUTS)).first, digits) for layer in layers]
    precision.speed_up(layers, dtype, "cpu", max(rows, 8))
    inputs = torch.randn(rows, _INPUTS, dtype=dtype)
    return [partial(layer, inputs) for layer in layers]
