"""Loads a Laya chess checkpoint in its published layout."""

import json
from pathlib import Path
from typing import Any

from laya.common import build_model, uses_parallel_layout
from safetensors.torch import load_file

from glassboard.errors import ModelUnavailable
from glassboard.players import precision
from glassboard.players.laya import question
from glassboard.players.laya.encoding import Encoder
from glassboard.players.laya.judge import Judge
from glassboard.players.laya.network import Network
from glassboard.players.laya.player import LayaPlayer


def read_config(folder: Path) -> dict[str, Any]:
    """`rl_agent_config.json` and `chess_meta.json` as one table."""
    config: dict[str, Any] = {}
    for name in ("rl_agent_config.json", "chess_meta.json"):
        config |= json.loads((folder / name).read_bytes())
    if config["state_format"] != question.STATE_FORMAT:
        raise ModelUnavailable(
            f"It reads positions as {config['state_format']!r}, "
            f"and only {question.STATE_FORMAT!r} is known."
        )
    if uses_parallel_layout(config):
        raise ModelUnavailable("It was trained with the parallel option layout, which is not read.")
    return config


def decision_model(folder: Path) -> Any:
    """The `laya` package's own `DecisionModel`, in float32 on the CPU."""
    model = build_model(read_config(folder), str(folder / "encoder"), pretrained=False)
    model.float().load_state_dict(load_file(folder / "model.safetensors"), strict=True)
    return model.eval().requires_grad_(False)


def load(folder: Path, device: str) -> LayaPlayer:
    config = read_config(folder)
    model = decision_model(folder)
    if model.encoder.config.model_type != "modernbert":
        raise ModelUnavailable("Its encoder is not a ModernBERT.")
    network = Network(model, config["max_len"])
    precision.lower_encoder(network, [network.layers, network.head], device)
    encoder = Encoder(
        folder / "tokenizer", config["crit"], config["max_len"], config["head_max_len"]
    )
    return LayaPlayer(Judge(network, encoder, config["ins_template"]), config["crit"])
