"""What the loop needs of a language model. Messages are in the shape of OpenAI's chat API."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Protocol

from glassboard.errors import ModelUnavailable

Message = dict[str, Any]

TIMED_OUT = "The language model took too long."
NONSENSE = "The language model's reply could not be used."


class WriterFailed(ModelUnavailable):
    """The model gave no usable reply. The message holds no address, key or server's text."""


@dataclass(frozen=True)
class Call:
    """A tool call as the model wrote it."""

    id: str
    name: str
    arguments: str
    extra: Any = None
    """Gemini signs its calls and wants the signature back."""


class Chat(Protocol):
    def reply(
        self, messages: list[Message], tools: list[Message], *, last: bool
    ) -> Generator[str | Call, None, None]:
        """The next turn, piece by piece. On the `last` one the model should call no tool.

        Raises `WriterFailed`, also when the time for the whole conversation has run out.
        """
