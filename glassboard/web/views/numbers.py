"""Chances and verdicts in words and bars."""

import chess

from glassboard.game.rules import side_name
from glassboard.game.scale import Label
from glassboard.web.html import Content, Html, el

GLYPHS: dict[Label, str] = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


def percent(share: float | None) -> str:
    """A share as a percentage. Only certainty is written as 0% or 100%."""
    if share is None:
        return "–"
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def chance(win_chance: float, mate: int | None) -> str:
    """One side's prospects: its win chance, or the moves to a forced mate."""
    if not mate:
        return percent(win_chance)
    return f"mate in {mate}" if mate > 0 else f"mated in {-mate}"


def for_white(win_chance: float, color: chess.Color) -> float:
    """White's win chance, given that of `color`."""
    return win_chance if color == chess.WHITE else 1 - win_chance


def win_chance_of(color: chess.Color) -> str:
    return f"{side_name(color)}'s win chance"


def prospects(color: chess.Color, win_chance: float, mate: int | None) -> str:
    """A score that says whose it is, such as "Black's win chance 41%" or "White mates in 3"."""
    if not mate:
        return f"{win_chance_of(color)} {percent(win_chance)}"
    return f"{side_name(color if mate > 0 else not color)} mates in {abs(mate)}"


def bar(share: float, text: Content, style: str = "") -> Html:
    return el(f"span.bar.{style}", text, style=f"--share:{share:.3f}")


def glyph(label: Label | None) -> Html | None:
    return el(f"b.{label}", GLYPHS[label], title=label.capitalize()) if label else None
