"""Questions as token ids, equal to `laya.common.build_sequence`'s but assembled from parts.

That function tokenises the ten options and the state again for every move.
"""

from dataclasses import dataclass
from pathlib import Path

from laya.common import build_head
from transformers import PreTrainedTokenizerFast

from glassboard.players.tokens import bare_tokenizer


@dataclass(frozen=True)
class Sequence:
    ids: list[int]
    markers: list[int]
    """Where each level's marker token stands."""


class Encoder:
    """Safe to share between threads, and across a fork: it holds no lock."""

    def __init__(self, folder: Path, levels: list[str], max_len: int, head_max_len: int) -> None:
        # Naming the class passes over a missing or unknown `tokenizer_class`.
        tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
        blank = {"t": "score", "ins": "", "crit": levels}
        head, markers, _ = build_head(tokenizer, blank, head_max_len)
        self._question_room = max(8, head_max_len - len(head[markers[0] : -1]))
        self._opening, self._closing = head[0], head[-1]
        self._options = head[markers[0] - 1 :]
        self._offsets = [marker - markers[0] + 1 for marker in markers]
        self._max_len = max_len
        self._tokenizer = bare_tokenizer(tokenizer)

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def sequence(self, question: str, state_tokens: list[int]) -> Sequence:
        asked = [self._opening, *self.tokens(f"score question: {question}")[: self._question_room]]
        ids = (asked + self._options + state_tokens)[: self._max_len - 1]
        return Sequence([*ids, self._closing], [len(asked) + offset for offset in self._offsets])
