"""Finds the next-move and token-order heads of a network whose names are not known in advance."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from glassboard.errors import ModelUnavailable


class Heads(nn.Module):
    """The next-move head is tied to the embedding; the other matrix of that shape is the planner.

    Which output is which is found by flipping the planner's sign and seeing what changes.
    """

    def __init__(self, model: nn.Module, vocabulary_size: int) -> None:
        super().__init__()
        self.model = model
        tables = (module.weight for module in model.modules() if isinstance(module, nn.Embedding))
        embedding = next(table for table in tables if len(table) >= vocabulary_size)
        self._width = len(embedding)
        others = [
            p for p in model.parameters() if p.shape == embedding.shape and p is not embedding
        ]
        planner = next((p for p in others if not torch.equal(p, embedding)), None)

        probe = torch.tensor([[1, vocabulary_size - 1]])
        before = after = self._outputs(probe)
        if planner is not None:
            planner.neg_()
            after = self._outputs(probe)
            planner.neg_()
        changed = [not torch.allclose(a, b, atol=1e-5) for a, b in zip(before, after, strict=True)]
        if all(changed):
            raise ModelUnavailable("Its network gives no next-move scores.")
        self._next = changed.index(False)
        self._plan = changed.index(True) if any(changed) else None

        # Where `forward` leaves the planner out, the hidden state is recovered from the
        # next-move scores, provided that they are the embedding times that state.
        self.to_plan: Tensor | None
        self.register_buffer("to_plan", None)
        if planner is not None and self._plan is None:
            inverse, scores = torch.linalg.pinv(embedding), before[self._next]
            if torch.allclose(embedding @ (inverse @ scores), scores, atol=1e-2):
                self.to_plan = planner @ inverse

    @torch.inference_mode()
    def forward(self, ids: list[int]) -> tuple[Tensor, Tensor | None]:
        """The next-move and the token-order scores after `ids`, each (vocabulary,)."""
        outputs = self._outputs(torch.tensor([ids], device=next(self.parameters()).device))
        scores = outputs[self._next]
        if self._plan is not None:
            return scores, outputs[self._plan]
        return scores, None if self.to_plan is None else self.to_plan @ scores

    def _outputs(self, ids: Tensor) -> list[Tensor]:
        result = self.model(ids)
        if isinstance(result, Mapping):
            result = list(result.values())
        return [
            part.reshape(-1, self._width)[-1].float()
            for part in (result if isinstance(result, tuple | list) else [result])
            if isinstance(part, Tensor) and part.shape[-1:] == (self._width,)
        ]
