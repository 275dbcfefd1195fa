"""A streaming client for OpenAI-compatible chat endpoints.

It sends the key that it was given and no other, and follows no redirect. `InferenceClient` would
fall back on `HF_TOKEN`, and refuses even a local server under `HF_HUB_OFFLINE`.
"""

import json
import logging
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

import httpx2

from glassboard.explain.llm.chat import NONSENSE, TIMED_OUT, Call, Message, WriterFailed

SECONDS = 120.0
"""For all the turns of one explanation."""
SILENCE_SECONDS = 60.0
_MAX_BYTES = 4_000_000
_MAX_TOKENS = 4000
"""Room for a reasoning model's hidden thoughts."""

_REFUSALS = {
    401: "The language model's server did not accept the key or sign-in.",
    403: "The language model's server did not accept the key or sign-in.",
    402: "The language model's account is out of credit.",
    404: "The language model's server does not know that model or address.",
    429: "The language model is getting too many requests. Try again in a minute.",
}

_log = logging.getLogger(__name__)


@dataclass
class Endpoint:
    """One conversation with `model` at `url`, the address that ends in `/v1` or the like."""

    url: str = field(repr=False)
    model: str | None
    key: str | None = field(repr=False)
    _deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)
    _plain: bool = False
    """The server has refused tools or a token limit, as some do, so neither is sent any more."""

    def reply(
        self, messages: list[Message], tools: list[Message], *, last: bool
    ) -> Generator[str | Call, None, None]:
        body: Message = {"messages": messages, "stream": True}
        if self.model:
            body["model"] = self.model
        options: Message = {"max_tokens": _MAX_TOKENS}
        if tools:
            options |= {"tools": tools} | ({"tool_choice": "none"} if last else {})
        try:
            with self._post(body if self._plain else body | options) as response:
                if response.status_code not in (400, 422) or self._plain:
                    yield from self._read(response)
                    return
            self._plain = True
            with self._post(body) as response:
                yield from self._read(response)
        except httpx2.TimeoutException:
            raise WriterFailed(TIMED_OUT) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            _log.warning("The LLM endpoint failed: %s", type(error).__name__)
            raise WriterFailed("The language model's server could not be reached.") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise WriterFailed(NONSENSE) from None

    def _post(self, body: Message) -> Any:
        address = httpx2.URL(self.url)
        path = address.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        return httpx2.stream(
            "POST",
            address.copy_with(path=path),
            json=body,
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            timeout=min(SILENCE_SECONDS, self._seconds_left()),
        )

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise WriterFailed(TIMED_OUT)
        return left

    def _read(self, response: httpx2.Response) -> Iterator[str | Call]:
        if (status := response.status_code) != 200:
            other = f"The language model's server answered with an error (HTTP {status})."
            raise WriterFailed(_REFUSALS.get(status, other))
        calls: list[Message] = []
        finished = False
        for event in self._events(response):
            if finished := finished or event == b"[DONE]":
                break
            for choice in json.loads(event)["choices"][:1]:
                delta = choice.get("delta") or {}
                if text := delta.get("content"):
                    yield str(text)
                for part in delta.get("tool_calls") or []:
                    _merge(calls, part)
                finished = bool(choice.get("finish_reason"))
        if not finished:
            raise WriterFailed(NONSENSE)
        for number, call in enumerate(calls):
            name = call["id"] or f"call_{number}"
            yield Call(name, call["name"], call["arguments"], call.get("extra_content"))

    def _events(self, response: httpx2.Response) -> Iterator[bytes]:
        """The data of each server-sent event. A server that drips or floods is cut off."""
        pending, received = bytearray(), 0
        for chunk in response.iter_bytes():
            self._seconds_left()
            if (received := received + len(chunk)) > _MAX_BYTES:
                raise WriterFailed(NONSENSE)
            pending += chunk
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                yield from (bytes(line[5:].strip()) for line in lines if line.startswith(b"data:"))


def _merge(calls: list[Message], part: Message) -> None:
    """Add a piece of a streamed tool call. A name starts one; not every server numbers them."""
    function = part.get("function") or {}
    known = [call for call in calls if call["index"] == part.get("index")]
    if function.get("name") and not (known and part.get("id") and known[-1]["id"] == part["id"]):
        name = str(function["name"])
        calls.append({"index": part.get("index"), "id": part.get("id"), "name": name})
        known = calls[-1:]
    arguments = function.get("arguments") or ""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    known[-1]["arguments"] = known[-1].get("arguments", "") + text
    if "extra_content" in part:
        known[-1]["extra_content"] = part["extra_content"]
