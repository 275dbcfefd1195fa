"""From a match's games to its figures: wins, draws and losses, Elo differences and ratings.

A game's `Round` tag is its series, pair and game, as in `1.7.2`. The player that a series is about
has White in the first game of each pair.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from glassboard.game.record import Game
from glassboard.measure.arena import intervals
from glassboard.measure.arena.entrants import anchor
from glassboard.measure.arena.intervals import Elo

_WHITES_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


@dataclass(frozen=True)
class Pair:
    """One opening played with each colour."""

    points: tuple[float, float]
    anchor: int | None
    """The opponent's rating, if it is an anchor."""


@dataclass(frozen=True)
class Tally:
    """One player's results against one opponent, over whole pairs."""

    wins: int
    draws: int
    losses: int
    difference: Elo


@dataclass(frozen=True)
class Anchored:
    """The games against one anchor, which searched `nodes` for each move."""

    elo: int
    nodes: int
    tally: Tally


@dataclass(frozen=True)
class Rating:
    """A rating on the scale of `UCI_Elo` in the version `stockfish`."""

    entrant: str
    weights: str
    stockfish: str
    elo: Elo
    anchors: list[Anchored]

    @property
    def games(self) -> int:
        return sum(one.tally.wins + one.tally.draws + one.tally.losses for one in self.anchors)


def pairs(games: Mapping[str, Game], series: int, for_opponent: bool = False) -> dict[int, Pair]:
    """The whole pairs of a series, by number."""
    found = {}
    for round_, game in games.items():
        stem, _, leg = round_.rpartition(".")
        if leg == "1" and stem.startswith(f"{series}.") and (other := games.get(f"{stem}.2")):
            white, black = (other, game) if for_opponent else (game, other)
            points = _points(white), 1 - _points(black)
            rated = white.headers.get("BlackElo")
            found[int(stem.partition(".")[2])] = Pair(points, int(rated) if rated else None)
    return found


def tally(played: list[Pair]) -> Tally:
    points = [point for pair in played for point in pair.points]
    difference = intervals.elo({0: _scores(played)})
    return Tally(points.count(1), points.count(0.5), points.count(0), difference)


def rating(played: list[Pair], entrant: str, weights: str, stockfish: str) -> Rating:
    groups = _by_anchor(played)
    anchors = [Anchored(elo, anchor(elo).nodes or 0, tally(groups[elo])) for elo in sorted(groups)]
    return Rating(entrant, weights, stockfish, performance(played), anchors)


def performance(played: list[Pair]) -> Elo:
    """The rating that best explains pairs played against anchors."""
    return intervals.elo({elo: _scores(group) for elo, group in _by_anchor(played).items()})


def _by_anchor(played: list[Pair]) -> dict[int, list[Pair]]:
    groups = defaultdict(list)
    for pair in played:
        if pair.anchor:
            groups[pair.anchor].append(pair)
    return groups


def _scores(played: list[Pair]) -> list[float]:
    return [sum(pair.points) / 2 for pair in played]


def _points(game: Game) -> float:
    return _WHITES_POINTS[game.headers["Result"]]
