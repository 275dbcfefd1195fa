"""Finds how much of a Laya network can run in bfloat16 on a CPU and still give its own answers.

ModernBERT's first layers magnify rounding errors, by how much depending on the weights. So the
weights themselves are tried at load, and as many leading layers as they need stay in float32.
"""

import copy
from collections.abc import Callable

import chess
import torch
from torch import nn

from glassboard.players import fidelity, precision
from glassboard.players.laya.judge import Judge
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, Network

_EXACT_LAYERS = (0, 6, 14)
_MOVES_EACH = 4
_PROBES = (
    "r1bqkb1r/pp3ppp/2np1n2/4p3/3NP3/2N5/PPP1BPPP/R1BQK2R w KQkq - 0 7",
    "2rq1rk1/pb3ppp/1p2pn2/8/2BP4/P4N2/1Q3PPP/2R2RK1 b - - 3 18",
    "r4rk1/ppp2ppp/2n5/3q2B1/3P2b1/2P2N2/P4PPP/R2Q1RK1 w - - 1 13",
    "8/2k2p2/1p4p1/1P1n3p/3K3P/3B2P1/5P2/8 b - - 5 44",
)
_MARGIN = 0.7
"""A few probes understate the errors, so they must keep within this share of the limits."""


def lower_safely(network: Network, new_judge: Callable[[], Judge]) -> torch.dtype:
    """Lower a float32 `network` as far as its answers allow, and give the lowest format used."""
    layers, lowered = [*network.layers, *network.head], []
    for layer in layers:
        lowered.append(copy.deepcopy(layer))
        precision.speed_up(lowered[-1], torch.bfloat16, "cpu", TYPICAL_BATCH_TOKENS)
        precision.speed_up(layer, torch.float32, "cpu", TYPICAL_BATCH_TOKENS)
    depth = len(network.layers)

    def keep_exact(count: int) -> None:
        mixed = layers[:count] + lowered[count:]
        network.layers, network.head = nn.ModuleList(mixed[:depth]), nn.ModuleList(mixed[depth:])

    wanted = _probe(new_judge())
    for count in (count for count in _EXACT_LAYERS if count < depth):
        keep_exact(count)
        errors = [
            abs(ours - theirs) for ours, theirs in zip(_probe(new_judge()), wanted, strict=True)
        ]
        if fidelity.win_chances_hold([error / _MARGIN for error in errors]):
            return torch.bfloat16
    keep_exact(len(layers))
    return torch.float32


def _probe(judge: Judge) -> list[float]:
    chances = []
    for fen in _PROBES:
        sheet = judge.sheet(chess.Board(fen))
        judge.answer_now([(sheet, move) for move in list(sheet.questions)[:_MOVES_EACH]])
        chances += [answer.win_chance for answer in sheet.answers.values()]
    return chances
