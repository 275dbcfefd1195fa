"""Figures in words, the same in the terminal and on the page."""

from dataclasses import dataclass

from glassboard.measure.arena.intervals import Elo, Estimate
from glassboard.measure.arena.puzzles import Metrics


@dataclass(frozen=True)
class Figure:
    value: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


METRICS = {
    "solved": "Puzzles solved",
    "top_1": "Stockfish's move first",
    "top_3": "Stockfish's move in its top three",
    "centipawn_loss": "Centipawn loss",
    "win_chance_error": "Win-chance error, in points",
    "blunders": "Blunders",
    "illegal": "Illegal moves",
}


def elo_figure(elo: Elo, signed: bool = False) -> Figure:
    value, low, high = (f"{n or 0:{'+' * signed}d}" for n in (elo.value, elo.low, elo.high))
    if elo.value is None:
        return Figure(f"below {high}" if elo.low is None else f"above {low}")
    return Figure(value, f"{low} to {high}")


def share_figure(share: Estimate, unit: str = "%", scale: int = 100) -> Figure:
    digits = int(scale * share.value < 9.95)
    value, low, high = (f"{scale * n:.{digits}f}" for n in (share.value, share.low, share.high))
    return Figure(value + unit, f"{low} to {high}")


def metric_figure(metrics: Metrics, name: str) -> Figure | None:
    if (estimate := getattr(metrics, name)) is None:
        return None
    if name == "centipawn_loss":
        return share_figure(estimate, "", 1)
    return share_figure(estimate, "" if name == "win_chance_error" else "%")
