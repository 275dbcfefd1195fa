"""The one training loop: Muon for the hidden matrices, AdamW for the rest, and checkpoints."""

import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from torch import Tensor, nn

from training import store
from training.progress import Progress

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Losses = dict[str, Tensor]
"""Named parts of the loss, already weighted. Their sum is what is minimised."""

_SECONDS_BETWEEN_CHECKPOINTS = 30
_WARM_UP = 0.02
_COOL_DOWN = 0.6


class Stages:
    """A model's training as a chain of stages, each with its own checkpoint.

    A checkpoint's name is a digest of the inputs and of every stage up to it. So the same
    command resumes, and a changed one starts again from the first stage that differs.
    """

    def __init__(self, folder: Path, *inputs: object) -> None:
        self._folder = folder
        self._history = store.digest(*inputs)

    def next(self, title: str, *settings: object) -> Path:
        """Add a stage to the chain, and name its file."""
        self._history = store.digest(self._history, title, settings)
        return self._folder / f"{title.lower().replace(' ', '-')}-{self._history}"

    def train(
        self,
        title: str,
        model: nn.Module,
        losses: Callable[[random.Random], Losses],
        *,
        steps: int,
        rate: float,
    ) -> None:
        """Train `model` in place. `losses` draws its batch with the generator that it is given.

        That generator is seeded by the step, so a resumed run ends with the same weights.
        """
        path = self.next(title, steps, rate)
        model.to(DEVICE).train()
        optimisers = _optimisers(model)
        done = _restore(path, model, optimisers) if path.exists() else 0
        progress, saved = Progress(title, steps, done=done), -float("inf")
        for step in range(done, steps):
            with mixed_precision():
                parts = losses(random.Random(f"{path.name} {step}"))
            torch.stack(list(parts.values())).sum().backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate * _schedule(step, steps)
                optimiser.step()
            model.zero_grad()
            if step + 1 == steps or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                _save(path, step + 1, model, optimisers)
                saved = time.monotonic()
            progress.advance(**{name: part.item() for name, part in parts.items()})
        model.eval()


def mixed_precision() -> AbstractContextManager[object]:
    """bf16 where the hardware has it; elsewhere it would be emulated, and slower than fp32."""
    if DEVICE.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


def _optimisers(model: nn.Module) -> list[torch.optim.Optimizer]:
    """Output heads, known by "head" in their names, stay with AdamW as Muon's authors advise."""
    hidden = {
        layer.weight: None
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and "head" not in name and layer.weight.requires_grad
    }
    rest = [weight for weight in model.parameters() if weight not in hidden]
    return [
        torch.optim.Muon(
            list(hidden), momentum=0.9, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def _schedule(step: int, steps: int) -> float:
    return min(1.0, (step + 1) / (_WARM_UP * steps), (steps - step) / (_COOL_DOWN * steps))


def _save(path: Path, done: int, model: nn.Module, optimisers: list[torch.optim.Optimizer]) -> None:
    states = [optimiser.state_dict() for optimiser in optimisers]
    with store.whole(path) as scratch:
        torch.save({"done": done, "model": model.state_dict(), "optimisers": states}, scratch)


def _restore(path: Path, model: nn.Module, optimisers: list[torch.optim.Optimizer]) -> int:
    checkpoint = torch.load(path, map_location=DEVICE)
    model.load_state_dict(checkpoint["model"])
    for optimiser, state in zip(optimisers, checkpoint["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    return int(checkpoint["done"])
