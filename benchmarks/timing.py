"""A stopwatch, and the rates of bare matrix products that bound a model's speed on this CPU."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import torch
from torch import nn

from glassboard.players import precision
from glassboard.players.laya.rough import Int8

T = TypeVar("T")

Figures = dict[str, float]

_MATRICES, _INPUTS, _OUTPUTS = 32, 1024, 6144


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def weights_per_second(rows: int, dtype: torch.dtype) -> float:
    """The best rate through products with `rows` inputs, of matrices too large for the caches."""
    layers = nn.ModuleList(nn.Linear(_INPUTS, _OUTPUTS, bias=False) for _ in range(_MATRICES))
    products: list[Callable[[], object]]
    if dtype == torch.int8:
        levels = torch.randint(-127, 128, (rows, _INPUTS), dtype=dtype)
        rough = (Int8(layer.get_parameter("weight").data, torch.ones(_INPUTS)) for layer in layers)
        products = [partial(matrix.times, levels) for matrix in rough]
    else:
        precision.speed_up(layers, dtype, "cpu", max(rows, 8))
        inputs = torch.randn(rows, _INPUTS, dtype=dtype)
        products = [partial(layer, inputs) for layer in layers]
    best = min(sum(timed(product)[0] for product in products) for _ in range(5))
    return _MATRICES * _INPUTS * _OUTPUTS / best
