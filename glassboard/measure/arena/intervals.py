"""Means and Elo ratings with 95% intervals. It knows nothing of chess but the Elo curve.

Every interval is a score interval: it holds each mean that the sample does not reject, given the
variance of the likeliest distribution that has that mean. For yes-or-no data this is Wilson's
interval. Unlike "mean plus or minus two errors", it does not collapse when all results are alike.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964
_FARTHEST_ELO = 3000
_HALVINGS = 36


@dataclass(frozen=True)
class Estimate:
    """A mean of `count` values, with its 95% interval."""

    value: float
    low: float
    high: float
    count: int


@dataclass(frozen=True)
class Elo:
    """A rating or a difference. A score of 0% or 100% gives one bound, and `None` for the rest."""

    value: int | None
    low: int | None
    high: int | None


def mean(values: Sequence[float], most: float = 1.0) -> Estimate | None:
    """The mean of independent `values` that lie between 0 and `most`, if there are any."""
    if not values:
        return None
    shares = np.array(values, dtype=float) / most
    centre = float(shares.mean())
    low = _crossing(lambda trial: _surprise([(shares, trial)]) - _Z, 0, centre)
    high = _crossing(lambda trial: _surprise([(shares, trial)]) + _Z, centre, 1)
    value, low, high = (round(most * share, 5) for share in (centre, low, high))
    return Estimate(value, low, high, len(values))


def elo(pairs: Mapping[int, Sequence[float]]) -> Elo:
    """The rating that explains `pairs`: by opponent's rating, each pair's score from 0 to 1.

    The two games of an opening are not independent, so the pair is the unit.
    """
    samples = {rating: np.array(scores, dtype=float) for rating, scores in pairs.items()}

    def surprise(trial: float) -> float:
        return _surprise([(scores, expected(trial - other)) for other, scores in samples.items()])

    def rating_at(level: float) -> int:
        ends = min(samples) - _FARTHEST_ELO, max(samples) + _FARTHEST_ELO
        return round(_crossing(lambda trial: surprise(trial) - level, *ends))

    scored = any(scores.max() > 0 for scores in samples.values())
    conceded = any(scores.min() < 1 for scores in samples.values())
    return Elo(
        rating_at(0) if scored and conceded else None,
        rating_at(_Z) if scored else None,
        rating_at(-_Z) if conceded else None,
    )


def expected(difference: float) -> float:
    """The score that a player expects who is `difference` Elo stronger."""
    return 1 / (1 + math.pow(10, -difference / 400))


def _surprise(samples: list[tuple[NDArray[np.float64], float]]) -> float:
    """How many standard errors the samples lie above the means that are supposed for them."""
    excess = sum(float((values - supposed).sum()) for values, supposed in samples)
    variance = sum(_variance(values, supposed) for values, supposed in samples)
    return excess / math.sqrt(variance) if variance else 0.0


def _variance(values: NDArray[np.float64], supposed: float) -> float:
    """The variance of the sum, under the likeliest distribution on [0, 1] with that mean.

    That distribution weighs each value by 1 / (1 + tilt * gap) and puts what is left on 0 or 1.
    Its variance works out as the mean gap over the tilt.
    """
    gaps = values - supposed
    excess = float(gaps.sum())
    if abs(excess) < 1e-6 or not 0 < supposed < 1:
        return float((gaps**2).sum())
    steepest = 1 / supposed if excess > 0 else 1 / (supposed - 1)
    tilt = _crossing(lambda t: float((gaps / (1 + t * gaps)).sum()), *sorted((0, steepest)))
    return excess / tilt


def _crossing(falling: Callable[[float], float], low: float, high: float) -> float:
    """Where a falling function crosses zero, or the nearer end if it does not."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > 0 else (low, middle)
    return (low + high) / 2
