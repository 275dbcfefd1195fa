"""Loads a base language model and merges a PEFT adapter into it."""

from pathlib import Path

import torch
from peft import PeftModel
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from glassboard.players import precision
from glassboard.players.dagger.player import DaggerPlayer


def load(adapter: Path, base: Path, device: str) -> DaggerPlayer:
    with torch.device("meta"):
        size = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(base)).num_parameters()
    model = AutoModelForCausalLM.from_pretrained(base, dtype=precision.dtype_for(size, device))
    # Merged on the CPU, then moved: on ZeroGPU, peft cannot read an adapter straight to CUDA.
    adapted = PeftModel.from_pretrained(model, str(adapter), torch_device="cpu")
    merged = adapted.merge_and_unload().eval().requires_grad_(False).to(device)

    tokenizer = AutoTokenizer.from_pretrained(base)
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_truncation()
    backend.no_padding()
    ends = merged.generation_config.eos_token_id
    end_tokens = set(ends if isinstance(ends, list) else [ends]) - {None}
    return DaggerPlayer(merged, backend, end_tokens)
