"""Loads a base language model and merges a PEFT adapter into it."""

import os
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from glassboard.players import allocator, precision
from glassboard.players.dagger.player import DRAFT_TOKENS, DaggerPlayer
from glassboard.players.tokens import bare_tokenizer


def load(adapter: Path, base: Path, device: str, exact: bool = False) -> DaggerPlayer:
    if not torch.cuda.is_available():
        # For CUDA's sake, transformers otherwise copies the cache for each query head that shares
        # it, in every pass that checks a draft.
        os.environ.setdefault("TRANSFORMERS_SDPA_FORCE_GQA", "1")
    model = _base_model(base, device, exact)
    dtype = model.dtype
    # Merged on the CPU, then moved: on ZeroGPU, peft cannot read an adapter straight to CUDA.
    model = PeftModel.from_pretrained(model, str(adapter), torch_device="cpu").merge_and_unload()
    allocator.give_back()  # Packing copies the output matrix, which is when memory peaks.
    precision.speed_up(model.eval().requires_grad_(False), dtype, device, rows=DRAFT_TOKENS + 1)

    tokenizer = bare_tokenizer(AutoTokenizer.from_pretrained(base))
    ends = GenerationConfig.from_pretrained(base).eos_token_id
    end_tokens = set(ends if isinstance(ends, list) else [ends]) - {None}
    return DaggerPlayer(model.to(device), tokenizer, end_tokens, precision.notes_on(dtype))


def _base_model(folder: Path, device: str, exact: bool) -> Any:
    """Read, not mapped: a mapped file would stay in memory beside the repacked weights."""
    config = AutoConfig.from_pretrained(folder)
    with torch.device("meta"):
        outline = AutoModelForCausalLM.from_config(config)
    dtype = torch.float32 if exact else precision.dtype_for(outline.num_parameters(), device)
    weights: dict[str, torch.Tensor] = {}
    for shard in folder.glob("model*.safetensors"):
        weights |= load_file(shard, backend="pread")
    model, report = type(outline).from_pretrained(
        None, config=config, state_dict=weights, dtype=dtype, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError(f"{folder} lacks {len(report['missing_keys'])} of the model's tensors")
    return model
