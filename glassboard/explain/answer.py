"""What the `explain` and `check_text` verbs take and give."""

from dataclasses import dataclass, field
from typing import Literal

from glassboard.explain.tree import Rollout

Writer = Literal["rules", "endpoint", "huggingface", "local"]


@dataclass(frozen=True)
class Span:
    """A move or square named in a sentence, at `sentence[start:end]`."""

    start: int
    end: int
    move: str | None
    squares: list[str]
    fen: str
    """The position that is meant; for a move, the one after it."""
    line: list[str] | None
    """The moves from the explained position to `fen`. None for a threat or an earlier move."""


@dataclass(frozen=True)
class Sentence:
    """A sentence and the checker's verdict. `ok` means that nothing in it was found false."""

    sentence: str
    ok: bool = True
    reason: str = ""
    spans: list[Span] = field(default_factory=list)
    paragraph: int = 0


@dataclass(frozen=True)
class ToolCall:
    """A question that the LLM put to the board, with its arguments as the LLM wrote them."""

    name: str
    arguments: str
    result: str
    ok: bool


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the conversation. The first explanation has an empty question."""

    question: str
    answer: str


@dataclass(frozen=True)
class Explanation:
    """Everything known so far; each one in a stream replaces the one before."""

    text: str
    """The LLM's checked sentences, or the rule-based text while there are none."""
    rollout: Rollout
    writer: Writer
    """Who wrote `text`."""
    rules: list[Sentence]
    model: str | None = None
    """The LLM that was asked, if any."""
    sentences: list[Sentence] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    mended: int = 0
    dropped: int = 0
    status: str = ""
    notes: list[str] = field(default_factory=list)
    done: bool = False


@dataclass(frozen=True)
class Caller:
    """Who is asking. The default, an anonymous visitor, may spend nothing of the host's."""

    host: bool = False
    hf_token: str | None = field(default=None, repr=False)


VISITOR = Caller()
HOST = Caller(host=True)


@dataclass(frozen=True)
class WriterChoice:
    """One entry of a writer menu. `note` says what choosing it costs, or why it cannot be had."""

    id: Writer
    label: str
    note: str
    available: bool
    automatic: bool = False
