"""Takes `<think>` and `<tool_call>` blocks out of streamed text, where small models write them."""

import json
import re
from collections.abc import Iterable, Iterator

from glassboard.explain.llm.chat import NONSENSE, Call, WriterFailed

_OPENERS = ("<think>", "<tool_call>")
_OPEN = re.compile("|".join(_OPENERS))
_MAX_BLOCK = 40_000


def untagged(pieces: Iterable[str | Call]) -> Iterator[str | Call]:
    """The same stream without thoughts, and with written tool calls as `Call`s."""
    held, closer, count = "", "", 0
    for piece in pieces:
        if isinstance(piece, Call):
            yield piece
            continue
        held += piece
        while True:
            if not closer and (opened := _OPEN.search(held)):
                yield held[: opened.start()]
                held, closer = held[opened.end() :], opened[0].replace("<", "</")
            elif closer and closer in held:
                block, _, held = held.partition(closer)
                if closer == "</tool_call>":
                    yield _call(block, count := count + 1)
                closer = ""
            else:
                break
        if not closer:
            cut = held.rfind("<")
            cut = cut if cut >= 0 and any(o.startswith(held[cut:]) for o in _OPENERS) else len(held)
            yield held[:cut]
            held = held[cut:]
        elif len(held) > _MAX_BLOCK:
            raise WriterFailed(NONSENSE)
    if closer == "</tool_call>":
        yield _call(held, count + 1)


def _call(block: str, number: int) -> Call:
    try:
        written = json.loads(block)
        arguments = written.get("arguments", {})
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return Call(f"written_{number}", str(written["name"]), text)
    except (ValueError, KeyError, AttributeError, RecursionError):
        return Call(f"written_{number}", "unreadable", block.strip())
