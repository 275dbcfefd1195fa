"""Lichess's accuracy figure, from 0 to 100, for a move and for each side of a game."""

import math
from collections.abc import Sequence
from statistics import fmean, harmonic_mean, pstdev


def move_accuracy(loss: float) -> float:
    """The accuracy of a move that gives up `loss`, a win chance from 0 to 1."""
    return min(100.0, max(0.0, 103.1668 * math.exp(-4.3544 * loss) - 3.1669 + 1))


def weights(win_chances: Sequence[float]) -> list[float]:
    """How much each move counts: more where the game swings.

    `win_chances` are one side's, before the first move and after every move.
    """
    points = [100 * chance for chance in win_chances]
    plies = len(points) - 1
    size = min(8, max(2, plies // 10))
    starts = (max(0, ply + 2 - size) for ply in range(plies))
    return [min(12.0, max(0.5, pstdev(points[start : start + size]))) for start in starts]


def side_accuracy(accuracies: Sequence[float], move_weights: Sequence[float]) -> float:
    """One side's accuracy over its own moves."""
    # A single zero would otherwise bring the harmonic mean to zero.
    harmonic = harmonic_mean([max(1.0, accuracy) for accuracy in accuracies])
    return (harmonic + fmean(accuracies, move_weights)) / 2
