"""Finds the fastest way to run a Laya network on this CPU that still gives its own answers.

How much rounding a network bears depends on its weights, so they are tried at load.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import chess
import torch
from torch import Tensor, nn

from glassboard.players import cores, fidelity, precision
from glassboard.players.laya.anchor import Anchored
from glassboard.players.laya.batch import shared_columns
from glassboard.players.laya.encoding import Sequence
from glassboard.players.laya.judge import Judge, Scorer
from glassboard.players.laya.network import Network, plainly
from glassboard.players.laya.rough import Bfloat16, Int8, int8_is_fast

_MOVES_EACH = 6
_PROBES = (
    "r1bqkb1r/pp3ppp/2np1n2/4p3/3NP3/2N5/PPP1BPPP/R1BQK2R w KQkq - 0 7",
    "2rq1rk1/pb3ppp/1p2pn2/8/2BP4/P4N2/1Q3PPP/2R2RK1 b - - 3 18",
    "r4rk1/ppp2ppp/2n5/3q2B1/3P2b1/2P2N2/P4PPP/R2Q1RK1 w - - 1 13",
    "8/2k2p2/1p4p1/1P1n3p/3K3P/3B2P1/5P2/8 b - - 5 44",
)
_SHARE_OF_MEAN_LIMIT, _SHARE_OF_WORST_LIMIT = 1 / 15, 1 / 3
"""Errors have a long tail: the worst of some hundred moves can be 45 times the probes' mean."""
_LATE_LAYERS = 1 / 3
"""Few layers follow these to amplify their errors, so they bear coarser rounding."""


class Formats(NamedTuple):
    """What the differences are rounded to, in the early layers and in the late ones."""

    early: torch.dtype
    late: torch.dtype


def fastest_faithful(
    build: Callable[[], Network], new_judge: Callable[[Scorer], Judge]
) -> tuple[Scorer, torch.dtype]:
    """A scorer and the lowest format that it uses. `build` makes the network in float32."""
    network, squares = build(), dict[str, Tensor]()
    if ladder := fast_formats():
        wanted = _probe(new_judge(partial(survey, network, squares)))
    for formats in ladder:
        scorer = rounded(network, squares, formats)
        if is_faithful(_probe(new_judge(scorer)), wanted):
            return scorer, formats.late
        del scorer, network  # Before the next is built beside them.
        network = build()
    return partial(cores.share_out, network), torch.float32


def fast_formats() -> list[Formats]:
    """What is worth trying on this processor, fastest first."""
    fast = {torch.int8: int8_is_fast(), torch.bfloat16: precision.bfloat16_is_fast()}
    usable = [dtype for dtype in fast if fast[dtype]]
    return [Formats(early, usable[0]) for early in usable]


def is_faithful(ours: list[float], wanted: list[float]) -> bool:
    return fidelity.compare_chances(ours, wanted, _SHARE_OF_MEAN_LIMIT, _SHARE_OF_WORST_LIMIT).ok


def survey(
    network: Network, squares: dict[str, Tensor], sequences: list[Sequence]
) -> list[list[float]]:
    """Answer one position exactly, adding to `squares` how its moves differ in each channel."""
    shared = shared_columns(sequences[0])
    names = {module: name for name, module in network.named_modules()}

    def multiply(linear: nn.Module, inputs: Tensor) -> Tensor:
        differences = nn.functional.normalize(inputs[1:, -shared:] - inputs[0, -shared:], dim=-1)
        squares[names[linear]] = differences.square().sum((0, 1)) + squares.get(names[linear], 0)
        return plainly(linear, inputs)

    return network.forward(sequences, multiply)


def rounded(network: Network, squares: dict[str, Tensor], formats: Formats) -> Anchored:
    """Round the layers that `survey` met, in place, whatever that does to the answers."""
    for index, name in enumerate(squares):
        dtype = formats.late if index >= (1 - _LATE_LAYERS) * len(squares) else formats.early
        linear = network.get_submodule(name)
        rough = Int8(linear, squares[name]) if dtype == torch.int8 else Bfloat16(linear)
        network.set_submodule(name, rough)
    return Anchored(network)


def _probe(judge: Judge) -> list[float]:
    chances = []
    for fen in _PROBES:
        sheet = judge.sheet(chess.Board(fen))
        moves = list(sheet.questions)[:: len(sheet.questions) // _MOVES_EACH]
        judge.answer_now([(sheet, move) for move in moves[:_MOVES_EACH]])
        chances += [answer.win_chance for answer in sheet.answers.values()]
    return chances
