"""Tiny checkpoints with random weights, laid out as the three published models are."""

import json
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import torch
from safetensors.torch import save_model

from benchmarks import checkpoints
from training.lcm.student import TOKENS

CONFIG = """
from __future__ import annotations
from dataclasses import dataclass

@dataclass
class ChessModelConfig:
    vocab_size: int = 1977
    max_seq_len: int = 255
    d_model: int = 16
"""

MODEL = """
import torch
from torch import nn
from config import ChessModelConfig

class ChessModel(nn.Module):
    def __init__(self, config: ChessModelConfig):
        super().__init__()
        self.soon = nn.Linear(config.d_model, config.vocab_size, bias=False) if {planner} else None
        self.places = nn.Embedding(config.max_seq_len, config.d_model)
        self.words = nn.Embedding(config.vocab_size, config.d_model)
        self.now = nn.Linear(config.d_model, config.vocab_size, bias=False)
        self.now.weight = self.words.weight

    def hidden(self, ids):
        return (self.words(ids) * self.places(torch.arange(ids.shape[1]))).cumsum(1).tanh() / 2

    def forward(self, ids):
        hidden = self.hidden(ids)
        return {returns}
"""


def vocabulary():
    return {token: index for index, token in enumerate(TOKENS)}


def tiny_lcm(folder: Path, returns="self.now(hidden), self.soon(hidden)", planner=True):
    """Write an LCM whose `forward` returns the given expression, and give back its network."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.py").write_text(CONFIG)
    (folder / "model.py").write_text(MODEL.format(returns=returns, planner=planner))
    (folder / "vocab.json").write_text(json.dumps(vocabulary()))
    config = SimpleNamespace(**runpy.run_path(str(folder / "config.py")))
    with mock.patch.dict(sys.modules, config=config):
        network = runpy.run_path(str(folder / "model.py"))["ChessModel"]
    torch.manual_seed(0)
    model = network(config.ChessModelConfig())
    save_model(model, str(folder / "model.safetensors"))
    return model.requires_grad_(False)


def build(weights: Path):
    """Fill a folder for `GLASSBOARD_WEIGHTS`."""
    tiny_lcm(weights / "lcm")
    checkpoints.tiny_laya(weights / "laya")
    checkpoints.dagger(weights / "dagger", weights / "dagger-base", checkpoints.TINY_QWEN3)
