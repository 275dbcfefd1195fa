"""Finds the fastest way to run a Laya network on this CPU that still gives its own answers.

How much rounding a network bears depends on its weights, so they are tried at load.
"""

from collections.abc import Callable
from functools import partial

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
_MARGIN = 1 / 3
"""A few probes understate the errors, so they must keep within this share of the limits."""


def fastest_faithful(
    build: Callable[[], Network], new_judge: Callable[[Scorer], Judge]
) -> tuple[Scorer, torch.dtype]:
    """A scorer and the lowest format that it uses. `build` makes the network in float32."""
    fast = {torch.int8: int8_is_fast(), torch.bfloat16: precision.bfloat16_is_fast()}
    for dtype in filter(fast.get, fast):
        survey = Survey(build())
        wanted = _probe(new_judge(survey))
        scorer = survey.anchored(dtype)
        if fidelity.compare_chances(_probe(new_judge(scorer)), wanted, _MARGIN).ok:
            return scorer, dtype
        del survey, scorer  # Before the next is built beside them.
    return partial(cores.share_out, build()), torch.float32


class Survey:
    """Answers exactly, one position at a time, noting in which channels its moves differ."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._squares: dict[nn.Module, Tensor] = {}

    def __call__(self, sequences: list[Sequence]) -> list[list[float]]:
        shared = shared_columns(sequences[0])

        def multiply(linear: nn.Module, inputs: Tensor) -> Tensor:
            differences = inputs[1:, -shared:] - inputs[0, -shared:]
            squares = nn.functional.normalize(differences, dim=-1).square().sum((0, 1))
            self._squares[linear] = squares + self._squares.get(linear, 0)
            return plainly(linear, inputs)

        return self._network.forward(sequences, multiply)

    def anchored(self, dtype: torch.dtype) -> Anchored:
        """Round the network in place, whatever that does to its answers."""
        for layer in [*self._network.layers, *self._network.head]:
            for name, linear in list(layer.named_children()):
                if (squares := self._squares.pop(linear, None)) is not None:
                    rough = Int8(linear, squares) if dtype == torch.int8 else Bfloat16(linear)
                    setattr(layer, name, rough)
        return Anchored(self._network)


def _probe(judge: Judge) -> list[float]:
    chances = []
    for fen in _PROBES:
        sheet = judge.sheet(chess.Board(fen))
        moves = list(sheet.questions)[:: len(sheet.questions) // _MOVES_EACH]
        judge.answer_now([(sheet, move) for move in moves[:_MOVES_EACH]])
        chances += [answer.win_chance for answer in sheet.answers.values()]
    return chances
