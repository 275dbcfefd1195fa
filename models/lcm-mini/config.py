"""The network's shape. This file is copied into the checkpoint beside model.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ChessModelConfig:
    vocab_size: int = 1977
    width: int = 128
    layers: int = 7
    attention_every: int = 3
    """Layers 0, 3, 6 and so on are attention; the others are gated convolutions."""
    query_heads: int = 4
    key_value_heads: int = 2
    feed_forward: int = 192
    kernel: int = 4
    rope_base: float = 1000.0
