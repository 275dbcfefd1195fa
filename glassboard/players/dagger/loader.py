"""Loads a base language model and merges a PEFT adapter into it."""

from pathlib import Path

import torch
from peft import PeftModel
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from glassboard.players import precision
from glassboard.players.dagger.player import DRAFT_TOKENS, DaggerPlayer


def load(adapter: Path, base: Path, device: str, exact: bool = False) -> DaggerPlayer:
    with torch.device("meta"):
        size = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(base)).num_parameters()
    dtype = torch.float32 if exact else precision.dtype_for(size, device)
    model = AutoModelForCausalLM.from_pretrained(base, dtype=dtype)
    # Merged on the CPU, then moved: on ZeroGPU, peft cannot read an adapter straight to CUDA.
    adapted = PeftModel.from_pretrained(model, str(adapter), torch_device="cpu")
    merged = adapted.merge_and_unload().eval().requires_grad_(False)
    precision.speed_up(merged, dtype, device, rows=DRAFT_TOKENS + 1)

    tokenizer = AutoTokenizer.from_pretrained(base)
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_truncation()
    backend.no_padding()
    ends = merged.generation_config.eos_token_id
    end_tokens = set(ends if isinstance(ends, list) else [ends]) - {None}
    return DaggerPlayer(merged.to(device), backend, end_tokens, precision.notes_on(dtype))
