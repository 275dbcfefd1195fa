"""Which writers a caller may use, and with whose key.

A caller picks a writer by name and nothing else: every address and model comes from the host.
"""

import threading
import time
from collections import deque
from collections.abc import Generator
from dataclasses import replace

import huggingface_hub

from glassboard.errors import InputError
from glassboard.explain.answer import Caller, Writer, WriterChoice
from glassboard.explain.llm import local, loop
from glassboard.explain.llm.chat import WriterFailed
from glassboard.explain.llm.endpoint import Endpoint
from glassboard.explain.llm.loop import Progress
from glassboard.explain.llm.prompt import Brief
from glassboard.settings import settings

ROUTER = "https://router.huggingface.co/v1"
"""The only address that a Hugging Face token is ever sent to."""

RULES = WriterChoice("rules", "Rule-based", "Answers at once, with no key or download.", True)

_spent: deque[float] = deque()
_spending = threading.Lock()


def writers(caller: Caller) -> list[WriterChoice]:
    """Every writer, with the one that "auto" stands for marked."""
    choices = [_endpoint(caller), _hugging_face(caller), _local()]
    first = next((choice for choice in choices if choice.available and choice.automatic), RULES)
    return [replace(choice, automatic=choice is first) for choice in [RULES, *choices]]


def choose(writer: str, caller: Caller) -> WriterChoice:
    if writer == "rules":
        return RULES
    choices = writers(caller)
    for choice in choices:
        if choice.id == writer or (writer == "auto" and choice.automatic):
            return choice
    raise InputError(f"Choose a writer from auto, {', '.join(choice.id for choice in choices)}.")


def model(writer: Writer) -> str | None:
    host = settings()
    names = {"endpoint": host.llm_model, "huggingface": host.hf_llm, "local": local.name()}
    return names.get(writer)


def write(choice: WriterChoice, caller: Caller, brief: Brief) -> Generator[Progress, None, None]:
    """Run the loop with an LLM that `choose` gave this caller."""
    host = settings()
    if not choice.available:
        raise WriterFailed(choice.note)
    if choice.id == "local":
        return local.write(brief)
    if choice.id == "huggingface":
        return loop.write(Endpoint(ROUTER, host.hf_llm, _token(caller)), brief)
    if not caller.host and _keyed():
        _spend(host.llm_calls_per_hour)
    key = host.llm_key.get_secret_value().strip() if host.llm_key else None
    return loop.write(Endpoint(str(host.llm_url).strip(), host.llm_model, key), brief)


def _endpoint(caller: Caller) -> WriterChoice:
    host = settings()
    choice = WriterChoice("endpoint", host.llm_model or "The host's LLM", "", False, True)
    if not host.llm_url:
        return replace(choice, note="No endpoint is set up (GLASSBOARD_LLM_URL).")
    if caller.host or not _keyed():
        return replace(choice, note="The host's endpoint.", available=True)
    if not host.llm_share_key:
        return replace(choice, note="The host's key is not shared (GLASSBOARD_LLM_SHARE_KEY).")
    note = f"On the host's key: {host.llm_calls_per_hour} answers an hour among all visitors."
    return replace(choice, note=note, available=True)


def _keyed() -> bool:
    """A password or query in the address counts as a key."""
    host = settings()
    return bool(host.llm_key) or any(mark in (host.llm_url or "") for mark in "@?")


def _hugging_face(caller: Caller) -> WriterChoice:
    label = f"{settings().hf_llm} on Hugging Face"
    if huggingface_hub.is_offline_mode():
        return WriterChoice("huggingface", label, "Hugging Face is off (HF_HUB_OFFLINE).", False)
    if not _token(caller):
        return WriterChoice("huggingface", label, "Sign in with Hugging Face to use it.", False)
    # A token that merely lies on the host's machine is spent only on request.
    note = "Uses your Inference Providers credit."
    return WriterChoice("huggingface", label, note, True, automatic=bool(caller.hf_token))


def _token(caller: Caller) -> str | None:
    return caller.hf_token or (huggingface_hub.get_token() if caller.host else None)


def _local() -> WriterChoice:
    if not (name := local.name()):
        return WriterChoice("local", "In-process LLM", "The host has turned it off.", False)
    if settings().zero_gpu:
        note = "Uses one of your ZeroGPU calls." if local.on_gpu() else f"{name} did not load."
        return WriterChoice("local", name, note, local.on_gpu(), automatic=True)
    speed = "Runs on the GPU." if local.on_gpu() else "Takes a minute or more on this CPU."
    note = f"{speed} {local.download() or ''}".strip()
    return WriterChoice("local", name, note, True, automatic=local.on_gpu())


def _spend(limit: int) -> None:
    """One limit for all visitors together, since a visitor can always pose as another."""
    now = time.monotonic()
    with _spending:
        while _spent and _spent[0] <= now - 3600:
            _spent.popleft()
        if len(_spent) >= limit:
            minutes = int(_spent[0] + 3600 - now) // 60 + 1
            raise WriterFailed(f"This hour's LLM answers are used up. Try again in {minutes} min.")
        _spent.append(now)
