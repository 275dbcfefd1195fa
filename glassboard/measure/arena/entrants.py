"""A model with the limits that it plays under: how it is named, and how it is asked for a move."""

import hashlib
import math
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from glassboard.engine import pool
from glassboard.errors import InputError
from glassboard.game.notation import quoted
from glassboard.game.record import Game
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import DaggerInside, Thought
from glassboard.runtime import roster

_STOCKFISH_NODES = 20_000
_MOST_NODES = 10**9
_RANGES = {
    "elo": (100, 4000),
    "seconds": (0, 3600),
    "nodes": (1, _MOST_NODES),
    "temperature": (0, 2),
}
_APPLIES = {
    "lcm": ("temperature",),
    "maia": ("temperature",),
    "laya": ("seconds", "nodes"),
    "dagger": ("seconds",),
    "stockfish": ("seconds", "nodes", "elo"),
}
_SAMPLED_BLOCKS = 32


@dataclass(frozen=True)
class Entrant:
    """With neither `seconds` nor `nodes`, a network gives its own choice with no search."""

    model: str
    elo: int | None = None
    seconds: float | None = None
    nodes: int | None = None
    temperature: float | None = None

    @property
    def name(self) -> str:
        """What `entrant` reads back, such as `laya:nodes=32`."""
        given = {key: value for key in _RANGES if (value := getattr(self, key))}
        limits = ",".join(f"{key}={value:.10g}" for key, value in given.items())
        return f"{self.model}:{limits}" if limits else self.model

    def move(self, game: Game) -> Thought:
        """Its answer in an unfinished game, computed on this thread and with no cap."""
        seat = roster.seat(self.model)
        player = seat.player()
        is_stockfish = seat.card.kind == "stockfish"
        # Without a count of nodes, Stockfish would stop at the one second that suits the page.
        nodes = self.nodes or (_MOST_NODES if is_stockfish else None)
        searches = bool(self.seconds or self.nodes)
        options = Options(searches, self.temperature or 0.0, self.elo, nodes, owner=self.name)
        thoughts = player.think(game, Clock(time.monotonic() + (self.seconds or math.inf)), options)
        if is_stockfish:
            return next(thoughts)  # Its second thought only adds a score to the same move.
        *_, last = thoughts
        return last


def entrant(text: str, seconds: float | None = None, nodes: int | None = None) -> Entrant:
    """Read `maia-1500`, `stockfish:1500` or `laya:nodes=32,seconds=5`.

    `seconds` and `nodes` are for a model that can use them and names no limit of its own.
    """
    model, _, rest = text.partition(":")
    card = roster.seat(model).card
    applies = _APPLIES[card.kind]
    given: dict[str, float] = {}
    for part in filter(str.strip, rest.lower().split(",")):
        key, _, value = part.rpartition("=")
        if (key := key.strip() or "elo") not in applies:
            takes = ", ".join(f"{name}=" for name in applies)
            raise InputError(f"{card.id} has no setting {quoted(part)}. It takes {takes}.")
        given[key] = _number(key, value)
    shared = {"seconds": seconds, "nodes": nodes}
    checked = {key: _number(key, value) for key, value in shared.items() if value is not None}
    # A Stockfish held to a rating keeps that rating only with enough search: see `anchor`.
    if not given.keys() & {"seconds", "nodes", "elo"}:
        given |= {key: value for key, value in checked.items() if key in applies}
    found = Entrant(
        card.id,
        int(given.get("elo", 0)) or None,
        given.get("seconds") or None,
        int(given.get("nodes", 0)) or None,
        given.get("temperature") or None,
    )
    if card.kind == "stockfish" and not (found.seconds or found.nodes):
        return replace(found, nodes=anchor(found.elo).nodes if found.elo else _STOCKFISH_NODES)
    return found


def anchor(elo: int) -> Entrant:
    """Stockfish at a `UCI_Elo`, with nodes enough to play as that setting means it to.

    A held Stockfish picks its move on reaching a depth that rises with the rating, and ignores
    whatever it searches afterwards. These budgets reach that depth.
    """
    nodes = min(5_000_000, 4000 * 2 ** max(0.0, (elo - 1350) / 125))
    return Entrant("stockfish", elo, nodes=int(round(nodes, -3)))


def is_anchor(one: Entrant) -> bool:
    return one.elo is not None and one == anchor(one.elo)


def needed_help(thought: Thought) -> bool:
    """Whether a model that writes its move failed to write a legal one."""
    return isinstance(thought.inside, DaggerInside) and not thought.inside.unaided


def identify(one: Entrant) -> str:
    """Load the model and say exactly what it is: Stockfish's version, or its weights' mark."""
    seat = roster.seat(one.model)
    seat.player()
    if seat.card.kind == "stockfish":
        version, option = pool.run(lambda engine: (engine.id["name"], engine.options["UCI_Elo"]))
        if one.elo and not (option.min or 0) <= one.elo <= (option.max or 0):
            raise InputError(f"{version} plays from {option.min} to {option.max} Elo.")
        return version
    return _fingerprint(seat.folders[0] / (seat.card.weights.file or _weights(seat.card.kind)))


def _weights(kind: str) -> str:
    return "adapter_model.safetensors" if kind == "dagger" else "model.safetensors"


@cache
def _fingerprint(path: Path) -> str:
    """Tells one checkpoint from another by blocks from all through the file, so it is instant."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for block in range(_SAMPLED_BLOCKS):
            file.seek(size * block // _SAMPLED_BLOCKS)
            digest.update(file.read(4096))
    return digest.hexdigest()[:12]


def _number(key: str, written: str | float) -> float:
    low, high = _RANGES[key]
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"{key} must be a number from {low:,} to {high:,}.")
    return value
