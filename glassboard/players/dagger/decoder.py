"""Greedy decoding over a key-value cache that can be wound back. It knows nothing of chess."""

import time
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache


class Decoder:
    """One text being written by a causal language model. Not for sharing between threads."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._cache = DynamicCache()
        self._read: list[int] = []
        self.pass_seconds = 0.0
        """How long a pass has lately taken, the prompt's apart."""

    def continuation(self, ids: list[int], draft: list[int]) -> list[int]:
        """The model's next tokens after `ids`: as much of `draft` as it agrees with, and one more.

        A pass is bound by reading the weights, so a short draft is checked almost for free.
        """
        chosen = self.predictions(ids, draft)
        return chosen[: _shared_length(chosen, draft) + 1]

    def predictions(self, ids: list[int], along: list[int]) -> list[int]:
        """The likeliest token after `ids`, and after each further token of `along`."""
        # On a CPU, `argmax` takes three times as long.
        return self._logits(ids + along, len(along) + 1).max(-1).indices.tolist()

    def choose(self, texts: list[list[int]]) -> int:
        """Decode greedily where only `texts` may be written, and give the index of the result."""
        left = list(range(len(texts)))
        while len(left) > 1:
            fork = min(_shared_length(texts[left[0]], texts[index]) for index in left[1:])
            if any(len(texts[index]) == fork for index in left):
                break
            logits = self._logits(texts[left[0]][:fork], 1)[0]
            tokens = [texts[index][fork] for index in left]
            best = tokens[int(logits[tokens].argmax())]
            left = [index for index in left if texts[index][fork] == best]
        return left[0]

    @torch.inference_mode()
    def _logits(self, ids: list[int], count: int) -> Tensor:
        """(count, vocabulary): the predictions after each of the last `count` of `ids`."""
        started = time.monotonic()
        kept = min(_shared_length(self._read, ids), len(ids) - count)
        if kept < len(self._read):
            self._cache.crop(kept - len(self._read))
        unread = torch.tensor([ids[kept:]], device=self._model.device)
        output = self._model(unread, cache=self._cache, logits_to_keep=count)
        logits: Tensor = output.logits[0].cpu()
        self._read = list(ids)
        if kept:
            seconds = time.monotonic() - started
            self.pass_seconds = (2 * (self.pass_seconds or seconds) + seconds) / 3
        return logits


def _shared_length(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
