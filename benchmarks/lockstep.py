"""Lets many threads decode with one model at nearly the cost of one.

Decoding on a CPU is bound by reading the weights. Each thread runs the product's own code; where
they reach a linear layer, their inputs are multiplied together in one pass over its weights.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")
Product = Callable[[Tensor], Tensor]


class Lockstep:
    def __init__(self, model: nn.Module) -> None:
        self._lock = threading.Lock()
        self._running = 0
        self._waiting: list[tuple[Product, Tensor, Future[Tensor]]] = []
        for name, layer in model.named_modules():
            if name.endswith(("_proj", "lm_head")):
                layer.forward = partial(self._forward, layer.forward)

    def run(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        self._running = len(tasks)
        with ThreadPoolExecutor(len(tasks)) as threads:
            return list(threads.map(self._run, tasks))

    def _run(self, task: Callable[[], T]) -> T:
        try:
            return task()
        finally:
            with self._lock:
                self._running -= 1
                self._release()

    def _forward(self, layer: Product, inputs: Tensor) -> Tensor:
        result: Future[Tensor] = Future()
        with self._lock:
            self._waiting.append((layer, inputs, result))
            self._release()
        return result.result()

    def _release(self) -> None:
        """Every pass meets the layers in one order, so a full house waits at one layer."""
        if not self._waiting or len(self._waiting) < self._running:
            return
        layers, inputs, results = zip(*self._waiting, strict=True)
        self._waiting = []
        outputs = layers[0](torch.cat(inputs, 1))
        parts = outputs.split([tensor.shape[1] for tensor in inputs], 1)
        for result, part in zip(results, parts, strict=True):
            result.set_result(part)
