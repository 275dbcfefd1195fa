"""Laya's part of `speed`: the recipe and `api.think` take turns, a position at a time."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch import Tensor

from benchmarks.recipes import LayaRecipe
from benchmarks.timing import Figures, timed, timed_in_turn, weights_per_second
from glassboard import api
from glassboard.game.record import Game
from glassboard.players.laya.encoding import Sequence
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, Network
from glassboard.runtime import devices

_LEGAL_MOVES = (40, 30, 18, 8)
"""The cap must hold the first whole. The others leave more and more time to search."""
_ATTENDING_LAYERS, _HEADS, _HEAD_WIDTH = 29, 16, 64


@dataclass
class _Work:
    """Lists, because several threads add to them."""

    lengths: list[int] = field(default_factory=list)
    products: list[tuple[torch.dtype, int]] = field(default_factory=list)
    """Each one's format, and its number of multiplications."""


def laya(games: list[Game], weights: Path) -> Figures:
    recipe = devices.apart(partial(LayaRecipe, weights / "laya", devices.accelerator()))
    ours, theirs, thoughts = 0.0, 0.0, []
    with _counting() as work:
        for moves in _LEGAL_MOVES:
            game = next(game for game in games if game.board().legal_moves.count() == moves)
            theirs += timed_in_turn(partial(recipe.win_chances, game.board()))[0]
            seconds, thought = timed(partial(api.think, game, "laya"))
            ours += seconds
            thoughts.append(thought)

    moves, tokens = len(work.lengths), statistics.mean(work.lengths)
    rate, recipe_rate = moves / ours, sum(_LEGAL_MOVES) / theirs
    figures = {
        "moves a second": rate,
        "recipe's moves a second": recipe_rate,
        "ratio": rate / recipe_rate,
        "moves scored of 40": len(thoughts[0].candidates),
        "seconds for those": thoughts[0].seconds,
        "tokens a move": tokens,
    }
    bare = {"attention": _attention_seconds(round(tokens))}
    for dtype in dict(work.products):
        count = sum(size for kind, size in work.products if kind == dtype) / moves
        best = TYPICAL_BATCH_TOKENS * weights_per_second(TYPICAL_BATCH_TOKENS, dtype)
        bare[f"{dtype} products".removeprefix("torch.")] = count / best
    bound = 1 / sum(bare.values())
    return {
        **figures,
        **{f"milliseconds a move in bare {name}": 1000 * each for name, each in bare.items()},
        "ratio at the CPU's bound": bound / recipe_rate,
        "share of the CPU's bound": rate / bound,
    }


def _attention_seconds(tokens: int) -> float:
    """The best time that torch's fused kernel takes for one move, with no mask."""
    moves = 4
    parts = devices.apart(partial(torch.randn, 3, moves, _HEADS, tokens, _HEAD_WIDTH))
    attend = partial(torch.nn.functional.scaled_dot_product_attention, *parts)
    return _ATTENDING_LAYERS * min(timed_in_turn(attend)[0] for _ in range(50)) / moves


@contextmanager
def _counting() -> Iterator[_Work]:
    """Note the sequences that reach any of our networks, and their products on the CPU."""
    work, forward = _Work(), Network.forward

    def counted(network: Network, sequences: list[Sequence], *rest: Any, **named: Any) -> Any:
        work.lengths.extend(len(one.ids) for one in sequences)
        return forward(network, sequences, *rest, **named)

    def watch(library: object, name: str) -> Any:
        operator = getattr(library, name)

        def watched(inputs: Tensor, *rest: Any) -> Any:
            product = operator(inputs, *rest)
            dtype = inputs.dtype if inputs.is_floating_point() else torch.int8
            work.products.append((dtype, inputs.numel() * product.shape[-1]))
            return product

        return mock.patch.object(library, name, watched)

    with (
        mock.patch.object(Network, "forward", counted),
        watch(torch.ops.onednn, "qlinear_pointwise"),
        watch(torch.ops.mkldnn, "_linear_pointwise"),
    ):
        yield work


def without_trial() -> Any:
    """While this holds, Laya loads in the fastest formats, as for weights that bear them."""
    return mock.patch("glassboard.players.laya.rounding.is_faithful", return_value=True)
