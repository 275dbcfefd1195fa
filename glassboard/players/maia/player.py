"""Maia's move: one pass of its policy network, with no search."""

from collections.abc import Iterator
from pathlib import Path

from glassboard.game.record import Game
from glassboard.players import policy
from glassboard.players.maia import planes
from glassboard.players.maia.network import Network
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import Thought


class MaiaPlayer:
    def __init__(self, weights: Path) -> None:
        self._network = Network(weights)

    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        board = game.board()
        logits = self._network(planes.encode(board))
        legal = {m.uci(): float(logits[planes.logit_place(board, m)]) for m in board.legal_moves}
        yield policy.choose(legal, options.temperature)
