"""The decision model's shape, and how it is written out in LayaChess's layout."""

import json
from pathlib import Path

from laya.common import DecisionModel
from safetensors.torch import save_file
from torch import nn
from transformers import ModernBertConfig, ModernBertModel

from glassboard.players.laya.question import STATE_FORMAT
from training.embedding import TraitEmbedding
from training.laya import tokenizer

WIDTH = 128
LAYERS = 5
LEVELS = 10
LEVEL_NAMES = [f"{10 * level}-{10 * level + 10}%" for level in range(LEVELS)]
TEMPLATE = "{side} plays {san} ({piece} {frm}-{to}{extra}). Win chance for {side}?"
MAX_LEN = 512
HEAD_MAX_LEN = 192


def build() -> DecisionModel:
    words = tokenizer.build()
    config = ModernBertConfig(
        vocab_size=len(words),
        hidden_size=WIDTH,
        intermediate_size=192,
        num_hidden_layers=LAYERS,
        num_attention_heads=4,
        hidden_activation="silu",
        initializer_range=0.05,
        layer_types=["full_attention"] * LAYERS,
        # The order of the pieces means nothing, so a vast base leaves most of each head unturned.
        rope_parameters={"full_attention": {"rope_type": "default", "rope_theta": 1e12}},
        pad_token_id=words.pad_token_id,
        cls_token_id=words.cls_token_id,
        sep_token_id=words.sep_token_id,
        bos_token_id=words.cls_token_id,
        eos_token_id=words.sep_token_id,
    )
    encoder = ModernBertModel(config)
    # On sequences this short, a CPU trains twice as fast without the fused attention kernel.
    encoder.set_attn_implementation("eager")
    encoder.set_input_embeddings(TraitEmbedding(tokenizer.vocabulary().values(), WIDTH, spread=0.1))
    return DecisionModel(encoder, head_layers=0, n_act=1)


def save(model: DecisionModel, folder: Path) -> None:
    encoder = model.encoder
    encoder.set_input_embeddings(
        nn.Embedding.from_pretrained(encoder.get_input_embeddings().table())
    )
    write(model, folder)


def write(model: DecisionModel, folder: Path) -> None:
    """Everything of a checkpoint but its tokenizer."""
    model.encoder.config.save_pretrained(folder / "encoder")
    weights = {name: weight.half().contiguous() for name, weight in model.state_dict().items()}
    save_file(weights, folder / "model.safetensors")
    files = {
        "rl_agent_config.json": {
            "encoder": "encoder",
            "head_layers": len(model.head.layers) if model.head else 0,
            "act_costs": {"escalate": 0.5} if model.act_head[-1].out_features > 1 else {},
            "max_len": MAX_LEN,
            "head_max_len": HEAD_MAX_LEN,
        },
        "chess_meta.json": {
            "n_levels": LEVELS,
            "crit": LEVEL_NAMES,
            "ins_template": TEMPLATE,
            "state_format": STATE_FORMAT,
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content, indent=2) + "\n")
