"""Lichess's win-chance scale and its labels for bad moves. Every score is the mover's."""

import math
from typing import Literal

from chess.engine import Score

Label = Literal["inaccuracy", "mistake", "blunder"]

_SLOPE = 0.00368208
_LOSSES: tuple[tuple[float, Label], ...] = (
    (0.15, "blunder"),
    (0.10, "mistake"),
    (0.05, "inaccuracy"),
)


def win_chance(score: Score) -> float:
    """The expected score from 0 to 1: a dead draw is 0.5 and a forced mate is 1."""
    lead = score.score(mate_score=100_000)
    return float(lead > 0) if score.is_mate() else 1 / (1 + math.exp(-_SLOPE * lead))


def centipawns(chance: float) -> int:
    """The inverse of `win_chance`, kept within twenty pawns."""
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return max(-2000, min(2000, round(math.log(chance / (1 - chance)) / _SLOPE)))


def loss(best: Score, played: Score) -> float:
    """The win chance given up by a move that scores `played` where `best` was on offer."""
    return max(0.0, win_chance(best) - win_chance(played))


def label(best: Score, played: Score) -> Label | None:
    """Grade a move against the best one. A slower mate, given or suffered, gets no label."""
    if played >= best:
        return None
    if best.is_mate() and played.is_mate():
        return "blunder" if loss(best, played) else None
    if (left := played.score()) is not None and best.is_mate():
        return _grade_mate(left)
    if (before := best.score()) is not None and played.is_mate():
        return _grade_mate(-before)
    return next((name for least, name in _LOSSES if loss(best, played) >= least), None)


def _grade_mate(winners_lead: int) -> Label:
    """A mate lost or allowed matters less when the game is decided anyway."""
    if winners_lead > 999:
        return "inaccuracy"
    return "mistake" if winners_lead > 700 else "blunder"
