"""Turns of a conversation from a transformers model in this process. Importing it loads torch."""

import json
import operator
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from glassboard.explain.llm.chat import TIMED_OUT, Call, Message, WriterFailed
from glassboard.players import precision
from glassboard.players.dagger.decoder import Decoder

FILES = ["model*.safetensors*", "*config.json", "tokenizer.*", "special_tokens_map.json", "*.jinja"]
MAX_TOKENS = 220
_CHUNK = 64
"""Prompt tokens read in one step, so that the deadline and other models get a look in."""

Step = Callable[[], list[int]]


@dataclass(frozen=True)
class Loaded:
    model: Any
    tokenizer: Any


def load(folder: Path, device: str) -> Loaded:
    """Always in bfloat16: three billion parameters in float32 would fill a Space's memory."""
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
    precision.speed_up(model.eval().requires_grad_(False), torch.bfloat16, device, rows=8)
    return Loaded(model.to(device), AutoTokenizer.from_pretrained(folder))


class LocalChat:
    """One conversation, decoded greedily. Each turn reads only what the last did not."""

    def __init__(
        self, loaded: Loaded, seconds: float, take_turn: Callable[[Step], list[int]]
    ) -> None:
        self._tokenizer = loaded.tokenizer
        self._decoder = Decoder(loaded.model)
        self._deadline = time.monotonic() + seconds
        self._take_turn = take_turn
        self._read: list[int] = []
        ends = loaded.model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id}

    def reply(
        self, messages: list[Message], tools: list[Message], *, last: bool
    ) -> Generator[str | Call, None, None]:
        text = self._tokenizer.apply_chat_template(
            [_written(message) for message in messages],
            tools=[tool["function"] for tool in tools] or None,
            enable_thinking=False,
            add_generation_prompt=True,
            tokenize=False,
        )
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        known = sum(takewhile(bool, map(operator.eq, self._read, ids)))
        for end in range(known + _CHUNK, len(ids), _CHUNK):
            self._next(ids[:end])
        written: list[int] = []
        told = ""
        while len(written) < MAX_TOKENS and (token := self._next(ids + written)) not in self._ends:
            written.append(token)
            # A character can span tokens, so wait until it is whole.
            if not (text := self._decode(written)).endswith("\ufffd"):
                yield text[len(told) :]
                told = text

    def _decode(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False))

    def _next(self, ids: list[int]) -> int:
        if time.monotonic() > self._deadline:
            raise WriterFailed(TIMED_OUT)
        self._read = ids
        return self._take_turn(partial(self._decoder.continuation, ids, []))[0]


def _written(message: Message) -> Message:
    """SmolLM3's template drops structured tool calls, so they go into the text."""
    calls = [
        {"name": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
        for call in message.get("tool_calls", [])
    ]
    tagged = [f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in calls]
    content = "\n".join(filter(None, [message["content"], *tagged]))
    return {"role": message["role"], "content": content}
