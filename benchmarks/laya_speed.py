"""Laya's part of `speed`: the recipe and `api.think` take turns, a position at a time."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from benchmarks.recipes import LayaRecipe
from benchmarks.timing import Figures, timed, timed_in_turn, weights_per_second
from glassboard import api
from glassboard.game.record import Game
from glassboard.players.laya.batch import shared_columns
from glassboard.players.laya.encoding import Sequence
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, Multiply, Network, plainly
from glassboard.runtime import devices

_MATRIX_WEIGHTS = 358e6
"""Those that every token passes through."""
_LEGAL_MOVES = (40, 30, 18, 8)
"""The cap must hold the first whole. The others leave more and more time to search."""


def laya(games: list[Game], weights: Path) -> Figures:
    recipe = devices.apart(partial(LayaRecipe, weights / "laya", devices.accelerator()))
    ours, theirs, thoughts = 0.0, 0.0, []
    with _counting() as counts:
        for moves in _LEGAL_MOVES:
            game = next(game for game in games if game.board().legal_moves.count() == moves)
            theirs += timed_in_turn(partial(recipe.win_chances, game.board()))[0]
            seconds, thought = timed(partial(api.think, game, "laya"))
            ours += seconds
            thoughts.append(thought)

    notes = " ".join(thoughts[0].notes)
    lowest = next((name for name in ("int8", "bfloat16") if name in notes), "float32")
    low = counts["differences"] if "partly" in notes else counts["tokens"]
    bound = _bare_seconds(low, getattr(torch, lowest))
    full = counts["tokens"] - low
    bound += _bare_seconds(*((3 * full, torch.int8) if lowest == "int8" else (full, torch.float32)))
    rate, recipe_rate = counts["moves"] / ours, sum(_LEGAL_MOVES) / theirs
    return {
        "moves a second": rate,
        "recipe's moves a second": recipe_rate,
        "ratio": rate / recipe_rate,
        "moves scored of 40": len(thoughts[0].candidates),
        "tokens a move": counts["tokens"] / counts["moves"],
        f"share of tokens rounded to {lowest}": low / counts["tokens"],
        "share of the CPU's bound": bound / ours,
    }


def _bare_seconds(tokens: int, dtype: torch.dtype) -> float:
    rate = TYPICAL_BATCH_TOKENS * weights_per_second(TYPICAL_BATCH_TOKENS, dtype)
    return tokens * _MATRIX_WEIGHTS / rate


@contextmanager
def _counting() -> Iterator[Counter[str]]:
    """Count the moves and tokens that reach any network, and the tokens taken as differences."""
    counts: Counter[str] = Counter()
    forward, counting = Network.forward, threading.Lock()

    def counted(network: Network, sequences: list[Sequence], multiply: Multiply = plainly) -> Any:
        with counting:
            counts.update(moves=len(sequences), tokens=sum(len(one.ids) for one in sequences))
            if multiply.__name__ == "multiply":
                counts["differences"] += sum(shared_columns(one) for one in sequences)
        return forward(network, sequences, multiply)

    with mock.patch.object(Network, "forward", counted):
        yield counts
