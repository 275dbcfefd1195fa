"""The `laya` package's decision model, run for its level probabilities and nothing else.

It gives that package's numbers with less work: sequences lie end to end with no padding, and the
last layer is computed at the markers alone. T is the number of tokens in a batch, D the width.
"""

from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

import torch
from laya.common import QTYPES
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from glassboard.players.laya.encoding import Sequence

TYPICAL_BATCH_TOKENS = 420

Runs = list[tuple[int, int]]
"""The batch as runs of sequences of equal length: how many, and how long."""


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

        places = torch.arange(max_len)
        self.window = nn.Buffer((places[:, None] - places).abs() <= encoder.config.sliding_window)
        self.kinds = sorted(set(encoder.config.layer_types))
        tables = [encoder.rotary_emb(torch.empty(0), places[None], kind) for kind in self.kinds]
        # (kind, place, half a head, cosine and sine)
        self.turns = nn.Buffer(
            torch.stack([torch.stack(table, -1)[0].chunk(2, 1)[0] for table in tables])
        )

    @torch.inference_mode()
    def forward(self, batch: list[Sequence]) -> list[list[float]]:
        """Each sequence's probabilities over the levels."""
        order = sorted(range(len(batch)), key=lambda index: len(batch[index].ids))
        lengths = [len(batch[index].ids) for index in order]
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        device = self.window.device
        ids = torch.tensor([id_ for index in order for id_ in batch[index].ids], device=device)
        starts = accumulate(lengths, initial=0)
        markers = torch.tensor(
            [
                [start + m for m in batch[i].markers]
                for i, start in zip(order, starts, strict=False)
            ],
            device=device,
        )
        places = torch.cat([torch.arange(length, device=device) for length in lengths])
        turns = dict(zip(self.kinds, torch.view_as_complex(self.turns[:, places]), strict=True))

        hidden = self.embeddings(ids)
        for layer in self.layers:
            hidden = layer(hidden, runs, turns[layer.kind], self.window)
        hidden = self.final_norm(hidden) + self.question_type
        for layer in self.head[:-1]:
            hidden = layer(hidden, runs, None)
        hidden = self.head[-1](hidden, runs, markers.flatten()) if self.head else hidden[markers]
        levels = self.scorer(hidden).view(markers.shape).softmax(-1)
        return levels[torch.tensor(order).argsort()].tolist()  # type: ignore[no-any-return]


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

    def forward(self, hidden: Tensor, runs: Runs, turns: Tensor, window: Tensor) -> Tensor:
        """(T, D) to (T, D). `turns` is (T, half a head), complex."""
        qkv = self.qkv(self.attention_norm(hidden)).view(len(hidden), 3, -1, self.head_width)
        pairs = torch.view_as_complex(qkv[:, :2].float().unflatten(-1, (-1, 2)))
        turned = torch.view_as_real(pairs * turns[:, None, None]).flatten(-2).to(qkv.dtype)
        mask = window if self.kind == "sliding_attention" else None
        hidden += self.out(_attend(turned[:, 0], turned[:, 1], qkv[:, 2], runs, runs, mask))
        signal, gate = self.up(self.mlp_norm(hidden)).chunk(2, -1)
        hidden += self.down(self.activation(signal) * gate)
        return hidden


class _HeadLayer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention, width = layer.self_attn, layer.self_attn.embed_dim
        self.heads: int = attention.num_heads
        self.attention_norm, self.mlp_norm = layer.norm1, layer.norm2
        self.query = _linear(attention.in_proj_weight[:width], attention.in_proj_bias[:width])
        self.key_value = _linear(attention.in_proj_weight[width:], attention.in_proj_bias[width:])
        self.out, self.up, self.down = attention.out_proj, layer.linear1, layer.linear2

    def forward(self, hidden: Tensor, runs: Runs, only: Tensor | None) -> Tensor:
        """(T, D) to (T, D), or to the rows in `only`, which has as many from each sequence."""
        normed = self.attention_norm(hidden)
        keys, values = self.key_value(normed).view(len(hidden), 2, self.heads, -1).unbind(1)
        query_runs = runs
        if only is not None:
            hidden, normed = hidden[only], normed[only]
            each = len(only) // sum(count for count, _ in runs)
            query_runs = [(count, each) for count, _ in runs]
        queries = self.query(normed).view(len(hidden), self.heads, -1)
        hidden += self.out(_attend(queries, keys, values, query_runs, runs, None))
        hidden += self.down(self.up(self.mlp_norm(hidden)).relu_())
        return hidden


def _attend(
    queries: Tensor, keys: Tensor, values: Tensor, query_runs: Runs, runs: Runs, mask: Tensor | None
) -> Tensor:
    """Attention within each sequence, from three (tokens, heads, head width) to (tokens, D)."""
    parts = (_by_run(queries, query_runs), _by_run(keys, runs), _by_run(values, runs))
    results = []
    for query, key, value in zip(*parts, strict=True):
        length = key.shape[2]
        reach = None if mask is None else mask[:length, :length]
        attended = scaled_dot_product_attention(query, key, value, attn_mask=reach)
        results.append(attended.transpose(1, 2).flatten(0, 1).flatten(1))
    return torch.cat(results)


def _by_run(tokens: Tensor, runs: Runs) -> Iterator[Tensor]:
    parts = tokens.split([count * length for count, length in runs])
    return (part.unflatten(0, run).transpose(1, 2) for part, run in zip(parts, runs, strict=True))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    linear.weight, linear.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())
    return linear
