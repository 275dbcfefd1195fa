"""A hybrid of gated causal convolutions and grouped-query attention over a game's moves.

This file is copied into the checkpoint, so it needs nothing but torch.
"""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn import functional

if TYPE_CHECKING:
    from training.lcm.config import ChessModelConfig


class Scaled(nn.Linear):
    """A matrix with learnable row and column multipliers, which weight decay does not shrink."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)
        self.rows = nn.Parameter(torch.ones(outputs, 1))
        self.columns = nn.Parameter(torch.ones(inputs))

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input, self.rows * self.weight * self.columns)


class Attention(nn.Module):
    def __init__(self, config: "ChessModelConfig") -> None:
        super().__init__()
        self.size = config.width // config.query_heads
        self.heads = [config.query_heads, config.key_value_heads, config.key_value_heads]
        self.rope_base = config.rope_base
        self.project = Scaled(config.width, sum(self.heads) * self.size)
        self.output = Scaled(config.width, config.width)

    def forward(self, hidden: Tensor) -> Tensor:
        heads = self.project(hidden).unflatten(-1, (-1, self.size)).transpose(1, 2)
        queries, keys, values = heads.split(self.heads, dim=1)
        keys, values = (part.unsqueeze(2) for part in (self._rotate(keys), values))
        queries = self._rotate(queries * self.size**-0.5).unflatten(1, (self.heads[1], -1))
        scores = queries @ keys.transpose(-1, -2)
        future = torch.full_like(scores[0, 0, 0], -torch.inf).triu(1)
        mixed = (scores + future).softmax(-1) @ values
        result: Tensor = self.output(mixed.permute(0, 3, 1, 2, 4).flatten(2))
        return result

    def _rotate(self, heads: Tensor) -> Tensor:
        pairs = torch.arange(0, self.size, 2, device=heads.device) / self.size
        angles = torch.arange(heads.shape[2], device=heads.device)[:, None] / self.rope_base**pairs
        cos, sin = angles.cos().to(heads.dtype), angles.sin().to(heads.dtype)
        first, second = heads.chunk(2, dim=-1)
        return torch.cat([first * cos - second * sin, first * sin + second * cos], dim=-1)


class GatedConvolution(nn.Module):
    """Each channel mixes its last few values, between an input gate and an output gate."""

    def __init__(self, config: "ChessModelConfig") -> None:
        super().__init__()
        self.project = Scaled(config.width, 3 * config.width)
        self.taps = nn.Parameter(torch.randn(config.kernel, config.width) / config.kernel**0.5)
        self.output = Scaled(config.width, config.width)

    def forward(self, hidden: Tensor) -> Tensor:
        before, after, values = self.project(hidden).chunk(3, dim=-1)
        past = functional.pad(before * values, (0, 0, len(self.taps) - 1, 0))
        taps = self.taps.to(past.dtype)
        mixed = sum(tap * past[:, at : at + hidden.shape[1]] for at, tap in enumerate(taps))
        result: Tensor = self.output(after * mixed)
        return result


class Block(nn.Module):
    def __init__(self, config: "ChessModelConfig", attends: bool) -> None:
        super().__init__()
        self.mixer_norm = nn.RMSNorm(config.width, eps=1e-5)
        self.mixer = Attention(config) if attends else GatedConvolution(config)
        self.feed_norm = nn.RMSNorm(config.width, eps=1e-5)
        self.widen = Scaled(config.width, 2 * config.feed_forward)
        self.narrow = Scaled(config.feed_forward, config.width)

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = hidden + self.mixer(self.mixer_norm(hidden))
        gate, values = self.widen(self.feed_norm(hidden)).chunk(2, dim=-1)
        result: Tensor = hidden + self.narrow(functional.silu(gate) * values)
        return result


class ChessModel(nn.Module):
    def __init__(self, config: "ChessModelConfig") -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocab_size, config.width)
        self.blocks = nn.Sequential(
            *(Block(config, at % config.attention_every == 0) for at in range(config.layers))
        )
        self.norm = nn.RMSNorm(config.width, eps=1e-5)
        self.next_head = nn.Linear(config.width, config.vocab_size, bias=False)
        self.next_head.weight = self.embedding.weight
        self.order_head = nn.Linear(config.width, config.vocab_size, bias=False)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, time) ids to logits of the next token, and of how soon each token comes."""
        hidden = self.norm(self.blocks(self.embedding(ids)))
        return self.next_head(hidden), self.order_head(hidden)
