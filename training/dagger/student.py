"""The language model in training: its losses, its adapter, and what it writes."""

import copy
import random
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import Qwen3Config, Qwen3ForCausalLM

from training.batch import alike, padded, preferences, sequences
from training.dagger import tokenizer
from training.dagger.tokenizer import END, FIRST_MOVE, prompt_ids
from training.dagger.traces import CANDIDATES, REPLIES, Example
from training.embedding import TraitEmbedding
from training.labels import Position
from training.loop import DEVICE, Losses, mixed_precision

_WIDTH = 128
_PIECES_PER_PRETRAINING_BATCH = 3600
_PIECES_PER_TRACE_BATCH = 1200
_LONGEST_TRACE = CANDIDATES * (3 + REPLIES) + 3
_PROJECTIONS = [f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")]


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = tokenizer.build()
        config = Qwen3Config(
            vocab_size=len(self.tokenizer),
            hidden_size=_WIDTH,
            intermediate_size=256,
            num_hidden_layers=4,
            num_attention_heads=4,
            num_key_value_heads=4,
            head_dim=32,
            initializer_range=0.05,
            max_position_embeddings=512,
            rope_parameters={"rope_type": "default", "rope_theta": 1e6},
            tie_word_embeddings=True,
            eos_token_id=END,
            pad_token_id=END,
        )
        self.network: Any = Qwen3ForCausalLM(config)
        self.network.set_attn_implementation("eager")
        self.embedding = TraitEmbedding(tokenizer.vocabulary().values(), _WIDTH, spread=0.03)
        self.adapted: Any = None

    def pretraining_losses(self, positions: Sequence[Position], rng: random.Random) -> Losses:
        """The stand-in for Qwen's pretraining: only the first candidate, but of many prompts."""
        batch = alike(positions, lambda p: p.piece_count, _PIECES_PER_PRETRAINING_BATCH, rng)
        prompts = [prompt_ids(position.fen) for position in batch]
        hidden, table = self._read(sequences(prompts, END))
        return _first_move_losses(hidden, table, prompts, batch)

    def trace_losses(self, examples: Sequence[Example], rng: random.Random) -> Losses:
        """Cross-entropy on the trace alone, with the prompt masked."""
        batch = alike(examples, lambda e: e.position.piece_count, _PIECES_PER_TRACE_BATCH, rng)
        prompts = [prompt_ids(example.position.fen) for example in batch]
        traces = self.tokenizer([example.text for example in batch])["input_ids"]
        pairs = list(zip(prompts, traces, strict=True))
        hidden, table = self._read(sequences([prompt + trace for prompt, trace in pairs], END))
        wanted = sequences([[-1] * (len(p) - 1) + [*trace, END] for p, trace in pairs], -1)
        trace = functional.cross_entropy(hidden[wanted >= 0] @ table.T, wanted[wanted >= 0])
        first = _first_move_losses(hidden, table, prompts, [example.position for example in batch])
        return {"trace": 3 * trace, **first}

    def save_base(self, folder: Path) -> None:
        self.network.model.embed_tokens.weight.data = self.embedding.table().detach()
        copy.deepcopy(self.network).half().save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def add_adapter(self) -> None:
        """Freeze everything learnt so far. Only a LoRA trains from here on."""
        self.requires_grad_(False)
        config = LoraConfig(r=16, lora_alpha=32, target_modules=_PROJECTIONS, task_type="CAUSAL_LM")
        self.adapted = get_peft_model(self.network, config)

    def save_adapter(self, folder: Path) -> None:
        self.adapted.save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink()

    @torch.no_grad()
    def write(self, positions: Sequence[Position]) -> dict[Position, str]:
        """Each position's trace, decoded greedily."""
        written: dict[Position, str] = {}
        ordered = sorted(positions, key=lambda position: position.piece_count)
        for _, group in groupby(ordered, key=lambda position: position.piece_count):
            batch = list(group)
            prompts = padded([prompt_ids(position.fen) for position in batch])
            with mixed_precision():
                ids = self.network.generate(
                    prompts, attention_mask=prompts > END, max_new_tokens=_LONGEST_TRACE
                )
            texts = self.tokenizer.decode(ids[:, prompts.shape[1] :], skip_special_tokens=True)
            written |= dict(zip(batch, texts, strict=True))
        return written

    def _read(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        table = self.embedding.table()
        output = self.network.model(inputs_embeds=functional.embedding(ids, table), use_cache=False)
        return output.last_hidden_state, table


def _first_move_losses(
    hidden: Tensor, table: Tensor, prompts: list[list[int]], positions: Sequence[Position]
) -> Losses:
    """The first candidate should be one that Stockfish likes, and above all a legal one."""
    ends = torch.tensor([len(prompt) - 1 for prompt in prompts], device=DEVICE)
    logits = hidden[torch.arange(len(ends), device=DEVICE), ends] @ table.T
    moves, legal, shares = preferences(positions)
    given = logits.float().log_softmax(-1).gather(1, moves + FIRST_MOVE)
    evenly = legal / legal.sum(-1, keepdim=True)
    return {
        "first move": -((0.8 * shares + 0.2 * evenly) * given).sum(-1).mean(),
        "legal": -given.masked_fill(~legal, -torch.inf).logsumexp(-1).mean(),
    }
