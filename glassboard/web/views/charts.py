"""The win-chance graph of a game, and small column charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from glassboard.game.scale import Label
from glassboard.web.html import Html, el
from glassboard.web.views.moves import go_to
from glassboard.web.views.numbers import percent


@dataclass(frozen=True)
class Point:
    """A game after one ply."""

    white_chance: float
    name: str
    label: Label | None = None


def win_graph(
    points: Sequence[Point], plies: int, current: int, go: Callable[[int], dict[str, Any]] = go_to
) -> Html:
    """White's win chance from the root on. `points` may stop short of the game's `plies`."""
    outline = " ".join(f"{ply},{100 - 100 * p.white_chance:.1f}" for ply, p in enumerate(points))
    strips = (
        el(
            "rect.strip",
            el("title", f"{point.name}: White's win chance {percent(point.white_chance)}"),
            x=ply - 0.5,
            width=1,
            height=100,
            **go(ply),
        )
        for ply, point in enumerate(points)
    )
    dots = (
        el(f"path.dot.{point.label}", d=f"M{ply},{100 - 100 * point.white_chance:.1f}h0")
        for ply, point in enumerate(points)
        if point.label
    )
    return el(
        "svg.graph",
        el("rect.black-share", width=len(points) - 1, height=100),
        el("polygon.white-share", points=f"0,100 {outline} {len(points) - 1},100"),
        el("path.middle", d=f"M0,50H{plies}"),
        el("path.cursor", d=f"M{current},0V100"),
        dots,
        strips,
        viewBox=f"0 0 {plies} 100",
        preserveAspectRatio="none",
        role="img",
        aria_label="White's win chance through the game",
    )


def columns(shares: Mapping[str, float], tallest: float, style: str = "") -> Html:
    """One column for each named share, full height at `tallest`."""
    readings = [f"{name}: {percent(share)}" for name, share in shares.items()]
    bars = (
        el("span", style=f"--share:{share / (tallest or 1):.3f}", title=reading)
        for share, reading in zip(shares.values(), readings, strict=True)
    )
    return el(f"div.columns.{style}", bars, role="img", aria_label=", ".join(readings))
