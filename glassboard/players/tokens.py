"""The tokenizer that players use."""

from typing import Any

from tokenizers import Tokenizer


def bare_tokenizer(loaded: Any) -> Tokenizer:
    """A copy of what a transformers tokenizer wraps, less any saved truncation or padding."""
    tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
