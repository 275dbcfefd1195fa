"""Loads a Laya chess checkpoint in its published layout."""

import json
import math
from functools import partial
from pathlib import Path
from typing import Any

import torch
from laya.common import build_model, uses_parallel_layout
from safetensors import safe_open
from safetensors.torch import load_file

from glassboard.errors import ModelUnavailable
from glassboard.players import precision
from glassboard.players.laya import question
from glassboard.players.laya.encoding import Encoder
from glassboard.players.laya.judge import Judge
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, Network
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


def load(folder: Path, device: str, exact: bool = False) -> LayaPlayer:
    config = read_config(folder)
    limits = config["max_len"], config["head_max_len"]
    encoder = Encoder(folder / "tokenizer", config["crit"], *limits)
    new_judge = partial(Judge, encoder=encoder, template=config["ins_template"])
    build, size = partial(_network, folder, device), _parameters(folder)

    by_trial = not exact and device == "cpu" and precision.is_free_to_round(size)
    if by_trial:
        from glassboard.players.laya.rounding import fastest_faithful  # Loads Numba: 150 MB.

        scorer, dtype = fastest_faithful(partial(build, torch.float32), new_judge)
    else:
        dtype = torch.float32 if exact else precision.dtype_for(size, device)
        if dtype == torch.bfloat16 and device != "cpu":
            dtype = torch.float16  # As its author runs it on a GPU.
        scorer = build(dtype)
    return LayaPlayer(new_judge(scorer), config["crit"], precision.notes_on(dtype, by_trial))


def _parameters(folder: Path) -> int:
    with safe_open(folder / "model.safetensors", "pt") as weights:
        names = weights.keys()
        return sum(math.prod(weights.get_slice(name).get_shape()) for name in names)


def _network(folder: Path, device: str, dtype: torch.dtype) -> Network:
    model = decision_model(folder)
    if model.encoder.config.model_type != "modernbert":
        raise ModelUnavailable("Its encoder is not a ModernBERT.")
    network = Network(model, read_config(folder)["max_len"])
    del model  # So that each float32 matrix is freed as it is replaced.
    for layers in (network.layers, network.head):
        precision.speed_up(layers, dtype, device, TYPICAL_BATCH_TOKENS)
    return network.to(device)
