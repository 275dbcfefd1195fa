"""How often people of each rating would play each move, as the nine Maia networks predict it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import chess

from glassboard.engine.opinion import Verdict
from glassboard.errors import ModelUnavailable
from glassboard.game.notation import san
from glassboard.game.record import Game
from glassboard.game.scale import Label
from glassboard.runtime import roster
from glassboard.runtime.thinking import predict

RATINGS = range(1100, 2000, 100)

_SHOWN_SHARE = 0.05
_TEMPTING_SHARE = 0.10
_MOST_MOVES = 8

Shares = dict[int, dict[str, float]]
"""Each move's probability, by rating."""


@dataclass(frozen=True)
class Trend:
    move: str
    san: str
    shares: list[float]
    """One for each of the ratings."""
    loss: float
    label: Label | None
    tempting: bool
    """A mistake or a blunder that at least one player in ten would choose at some rating."""


@dataclass(frozen=True)
class Popularity:
    ratings: list[int]
    moves: list[Trend]
    """The most popular first. Stockfish's choice is always among them."""


def shares(game: Game) -> Shares:
    """What each Maia network predicts. One that cannot be had just now is left out."""
    found: Shares = {}
    for rating in RATINGS:
        model = f"maia-{rating}"
        if roster.seat(model).status.state == "ready" or not roster.serving():
            with suppress(ModelUnavailable):
                candidates = predict(game, model).candidates
                found[rating] = {one.move: one.probability or 0.0 for one in candidates}
    return found


def popularity(
    board: chess.Board, by_rating: Shares, verdicts: Mapping[str, Verdict]
) -> Popularity:
    """The moves worth a line on a chart. `verdicts` are Stockfish's on every move, best first."""
    curves = {move: [table.get(move, 0.0) for table in by_rating.values()] for move in verdicts}
    ranked = sorted(curves, key=lambda move: max(curves[move]), reverse=True)
    shown = [move for move in ranked[:_MOST_MOVES] if max(curves[move]) >= _SHOWN_SHARE]
    trends = []
    for move in dict.fromkeys([*shown, next(iter(verdicts))]):
        loss, label = verdicts[move].loss, verdicts[move].label
        tempting = label in ("mistake", "blunder") and max(curves[move]) >= _TEMPTING_SHARE
        trends.append(Trend(move, san(board, move), curves[move], loss, label, tempting))
    return Popularity(list(by_rating), trends)
