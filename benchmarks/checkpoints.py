"""Stand-in checkpoints in the published layouts: tiny ones for tests, real-size ones for timing.

They have the published models' shapes and none of their knowledge of chess.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import torch
from laya.common import DecisionModel, render_options
from peft import LoraConfig, get_peft_model
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import (
    ModernBertConfig,
    ModernBertModel,
    PreTrainedTokenizerFast,
    Qwen3Config,
    Qwen3ForCausalLM,
)

from glassboard.players.dagger import trace
from glassboard.players.laya import question
from training.laya.network import LEVEL_NAMES, TEMPLATE, write

QWEN3_1_7B: dict[str, Any] = {
    "vocab_size": 151_936,
    "hidden_size": 2048,
    "intermediate_size": 6144,
    "num_hidden_layers": 28,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
}
TINY_QWEN3: dict[str, Any] = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "initializer_range": 0.2,
}

_PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
# Like Qwen's tokenizer, this makes every digit a token, so that a move takes four.
_WORDS = Regex(r"[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+")


def write_laya(folder: Path, model: Any, tokenizer: Any) -> None:
    """Save a `DecisionModel` as LayaChess is published."""
    write(model, folder)
    tokenizer.save_pretrained(folder / "tokenizer")


def tiny_laya(folder: Path) -> None:
    torch.manual_seed(0)
    texts = render_options({"t": "score", "crit": LEVEL_NAMES})
    for board in random_boards(60):
        move = next(iter(board.legal_moves))
        texts += [question.state(board), question.question(board, move, TEMPLATE)]
    names = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "cls", "sep", "mask")}
    tokenizer = _train_tokenizer(texts, pre_tokenizers.ByteLevel(add_prefix_space=False), names)
    config = ModernBertConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.2,
        pad_token_id=0,
        bos_token_id=1,
        cls_token_id=1,
        eos_token_id=2,
        sep_token_id=2,
    )
    model = DecisionModel(ModernBertModel(config))
    model.scorer[-1].weight.data *= 10  # Otherwise every move scores alike.
    write_laya(folder, model, tokenizer)


def dagger(adapter: Path, base: Path, shape: dict[str, Any]) -> None:
    """A random Qwen3 of `shape`, and a random rank-32 adapter on its seven projections."""
    torch.manual_seed(0)
    texts = []
    for board in random_boards(60):
        move = next(iter(board.legal_moves))
        texts.append(f"{trace.prompt(board)} {move}: +0.25 (line: {move} ) ; best move: {move}")
        texts.append(f" {move}: -1.50 (line: {move} ) ;")
    split = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(_WORDS, "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer = _train_tokenizer(texts, split, {"eos_token": "<|im_end|>"})
    config = Qwen3Config(
        **{"vocab_size": len(tokenizer), **shape},
        tie_word_embeddings=True,
        rope_parameters={"rope_type": "default", "rope_theta": 1e6},
        eos_token_id=tokenizer.eos_token_id,
    )
    model = Qwen3ForCausalLM._from_config(config, dtype=torch.bfloat16)
    model.save_pretrained(base)
    tokenizer.save_pretrained(base)
    lora = LoraConfig(
        r=32,
        lora_alpha=64,
        target_modules=_PROJECTIONS,
        init_lora_weights=False,
        task_type="CAUSAL_LM",
    )
    get_peft_model(model, lora).save_pretrained(str(adapter), save_embedding_layers=False)


def random_boards(count: int, seed: int = 0) -> Iterator[chess.Board]:
    """Unfinished positions from games of random moves, with their history."""
    rng = random.Random(seed)
    for _ in range(count):
        board = chess.Board()
        for _ in range(rng.randrange(120)):
            board.push(rng.choice(list(board.legal_moves)))
            if board.is_game_over(claim_draw=False):
                board.pop()
        yield board


def _train_tokenizer(texts: list[str], split: Any, special: dict[str, str]) -> Any:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = split
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=600,
        special_tokens=list(special.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)
