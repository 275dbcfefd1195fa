"""Models as data: reads each `models/<id>/model.toml`. It loads no weights."""

import re
import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from glassboard.errors import InputError

Kind = Literal["lcm", "laya", "dagger", "maia", "stockfish"]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(_Table):
    """Where files come from. With neither `repository` nor `urls` they lie beside `model.toml`."""

    repository: str | None = None
    revision: str | None = None
    folder: str | None = None
    """The subfolder of `GLASSBOARD_WEIGHTS` that replaces a download, if not the default one."""
    file: str | None = None
    urls: list[str] = []
    sha256: str | None = None


class Check(_Table):
    """What a correctly loaded model does, without search, at the end of `source`."""

    name: str
    source: str
    """A FEN or a game."""
    top: list[str] = []
    """UCI moves, one of which must be its choice."""
    min_win_chance: float | None = None
    max_second_win_chance: float | None = None
    max_illegal_probability: float | None = None
    unaided: bool = False
    """Its trace must parse and commit a legal move."""


class Card(_Table):
    """One `model.toml`; `docs/models.md` describes each key."""

    id: str
    folder: Path
    format: Literal[1]
    name: str
    kind: Kind
    summary: str = ""
    caution: str | None = None
    credit: str = ""
    licence: str = ""
    homepage: str | None = None
    miniature: bool = False
    heavy: bool = False
    """Large enough to use a GPU, and to take turns on the CPU."""
    order: int = 50
    weights: Source = Source()
    base: Source = Source()
    figures: dict[str, str] = {}
    checks: list[Check] = []

    @property
    def needs_history(self) -> bool:
        """Whether it can play only a game that goes back to the initial position."""
        return self.kind == "lcm"

    @property
    def uses_torch(self) -> bool:
        return self.kind not in ("maia", "stockfish")

    @model_validator(mode="after")
    def _downloads_are_pinned(self) -> Self:
        weights = self.weights
        pinned = re.fullmatch("[0-9a-f]{40}", weights.revision or "")
        if self.kind == "lcm" and weights.repository and not pinned:
            raise ValueError("an LCM repository holds code, so weights.revision must be a commit")
        if self.kind == "maia" and not weights.file:
            raise ValueError("a Maia network needs weights.file")
        if weights.urls and not (weights.file and weights.sha256):
            raise ValueError("weights.urls needs weights.file and weights.sha256")
        return self


def read_card(folder: Path) -> Card:
    """The card in `folder`, whose name is the model's id."""
    path = folder / "model.toml"
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Card.model_validate({**table, "id": folder.name, "folder": folder})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'card'}: {e['msg']}" for e in error.errors())
        raise InputError(f"{path}: {'; '.join(faults)}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}.") from None


def read_cards(*roots: Path) -> dict[str, Card]:
    """Every card under `roots` by id, in menu order. A later root overrides an earlier one."""
    paths = (path for root in roots for path in root.glob("*/model.toml"))
    cards = {path.parent.name: read_card(path.parent) for path in paths}
    return {card.id: card for card in sorted(cards.values(), key=lambda c: (c.order, c.id))}
