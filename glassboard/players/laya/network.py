"""The `laya` package's decision model, run for its level probabilities and nothing else.

It gives that package's numbers with less work: the last layer is computed at the markers alone.
B is the number of sequences in a batch, L its columns, D the width.
"""

from collections.abc import Callable
from typing import Any

import torch
from laya.common import QTYPES
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from glassboard.players.laya.batch import Batch
from glassboard.players.laya.encoding import Sequence

TYPICAL_BATCH_TOKENS = 420
_SLIDING = "sliding_attention"

Multiply = Callable[[nn.Module, Tensor], Tensor]
"""Applies a linear layer to every column of a batch."""


def plainly(linear: nn.Module, inputs: Tensor) -> Tensor:
    product: Tensor = linear(inputs)
    return product


class Network(nn.Module):
    def __init__(self, model: Any, max_len: int) -> None:
        """Take over the parts of a loaded `DecisionModel` with a ModernBERT encoder."""
        super().__init__()
        encoder = model.encoder
        self.embeddings = encoder.embeddings
        self.layers = nn.ModuleList(_EncoderLayer(layer) for layer in encoder.layers)
        self.final_norm = encoder.final_norm
        self.question_type = nn.Buffer(model.type_emb.weight[QTYPES["score"]].detach())
        self.head = nn.ModuleList(map(_HeadLayer, model.head.layers if model.head else ()))
        self.scorer = model.scorer

        self.window: int = encoder.config.sliding_window
        self.kinds = sorted(set(encoder.config.layer_types))
        places = torch.arange(max_len)[None]
        tables = [encoder.rotary_emb(torch.empty(0), places, kind) for kind in self.kinds]
        # (kind, place, half a head, cosine and sine)
        self.turns = nn.Buffer(
            torch.stack([torch.stack(table, -1)[0].chunk(2, 1)[0] for table in tables])
        )

    @torch.inference_mode()
    def forward(self, sequences: list[Sequence], multiply: Multiply = plainly) -> list[list[float]]:
        """Each sequence's probabilities over the levels."""
        batch, levels = Batch.of(sequences, self.turns.device), len(sequences[0].markers)
        turns = torch.view_as_complex(self.turns[:, batch.places])
        everywhere = batch.real[:, None, None]
        seen = dict.fromkeys(self.kinds, everywhere)
        if _SLIDING in seen:
            places = batch.places[:, None].short()
            distances = (places[..., None] - places[:, :, None]).abs_()
            seen[_SLIDING] = everywhere & (distances <= self.window)

        hidden = self.embeddings(batch.ids)
        for layer in self.layers:
            hidden = layer(hidden, turns[self.kinds.index(layer.kind)], seen[layer.kind], multiply)
        hidden = self.final_norm(hidden) + self.question_type
        for layer in self.head:
            hidden = layer(hidden, everywhere, multiply, levels if layer is self.head[-1] else None)
        return self.scorer(hidden[:, :levels])[..., 0].softmax(-1).tolist()  # type: ignore[no-any-return]


class _EncoderLayer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.kind: str = layer.attention_type
        self.head_width: int = layer.attn.head_dim
        self.attention_norm, self.mlp_norm = layer.attn_norm, layer.mlp_norm
        self.qkv, self.out = layer.attn.Wqkv, layer.attn.Wo
        self.up, self.activation, self.down = layer.mlp.Wi, layer.mlp.act, layer.mlp.Wo

        # RoPE pairs a head's first half with its second. With each pair side by side in both
        # queries and keys, attention is unchanged and RoPE is one complex multiplication.
        rows = torch.arange(self.qkv.out_features).view(3, -1, 2, self.head_width // 2)
        paired = torch.cat([rows[:2].transpose(-1, -2).flatten(), rows[2].flatten()])
        for parameter in self.qkv.parameters():
            parameter.data = parameter.data[paired]

    def forward(self, hidden: Tensor, turns: Tensor, seen: Tensor, multiply: Multiply) -> Tensor:
        """(B, L, D) to (B, L, D). `turns` is (B, L, half a head), complex."""
        qkv = multiply(self.qkv, self.attention_norm(hidden)).unflatten(2, (3, -1, self.head_width))
        pairs = torch.view_as_complex(qkv[:, :, :2].float().unflatten(-1, (-1, 2)))
        turned = torch.view_as_real(pairs.mul_(turns[:, :, None, None])).flatten(-2).to(qkv.dtype)
        hidden += multiply(self.out, _attend(turned[:, :, 0], turned[:, :, 1], qkv[:, :, 2], seen))
        signal, gate = multiply(self.up, self.mlp_norm(hidden)).chunk(2, -1)
        hidden += multiply(self.down, self.activation(signal).mul_(gate))
        return hidden


class _HeadLayer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention, width = layer.self_attn, layer.self_attn.embed_dim
        self.heads: int = attention.num_heads
        self.attention_norm, self.mlp_norm = layer.norm1, layer.norm2
        self.query = linear_of(attention.in_proj_weight[:width], attention.in_proj_bias[:width])
        self.key_value = linear_of(attention.in_proj_weight[width:], attention.in_proj_bias[width:])
        self.out, self.up, self.down = attention.out_proj, layer.linear1, layer.linear2

    def forward(self, hidden: Tensor, seen: Tensor, multiply: Multiply, only: int | None) -> Tensor:
        """(B, L, D) to (B, L, D), or to the first `only` columns."""
        normed = self.attention_norm(hidden)
        keys, values = multiply(self.key_value, normed).unflatten(2, (2, self.heads, -1)).unbind(2)
        if only is not None:
            hidden, normed, multiply = hidden[:, :only], normed[:, :only], plainly
        queries = multiply(self.query, normed).unflatten(2, (self.heads, -1))
        hidden += multiply(self.out, _attend(queries, keys, values, seen))
        hidden += multiply(self.down, multiply(self.up, self.mlp_norm(hidden)).relu_())
        return hidden


def _attend(queries: Tensor, keys: Tensor, values: Tensor, seen: Tensor) -> Tensor:
    """From three (B, columns, heads, head width) to (B, the queries' columns, D)."""
    queries, keys, values = (part.transpose(1, 2) for part in (queries, keys, values))
    return scaled_dot_product_attention(queries, keys, values, seen).transpose(1, 2).flatten(2)


def linear_of(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    """A frozen layer with its own copy of these."""
    linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = nn.Parameter(weight.clone())
    if bias is not None:
        linear.bias = nn.Parameter(bias.clone())
    return linear.requires_grad_(False)
