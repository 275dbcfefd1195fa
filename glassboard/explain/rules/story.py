"""What a line achieves by force: mate, a promotion or material, and by which tactics."""

from dataclasses import dataclass
from functools import cached_property

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.rules import words
from glassboard.explain.rules.play import Play
from glassboard.explain.rules.preparation import preparation, sacrificed
from glassboard.explain.rules.tactics import Tactic, blow, helpless_defender

_PLANNED_MATE = 4
"""In a mate of more moves than this, what each move prepares is detail."""
_PAWN_PLIES = 4
"""A single pawn won later than this, or not by force, is an accident of the line."""


@dataclass(frozen=True)
class Story:
    """What the side that moves at ply `start` of `play` achieves, counted from the board `base`."""

    play: Play
    start: int
    base: chess.Board

    @property
    def hero(self) -> chess.Color:
        return self.play.boards[self.start].turn

    @property
    def plies(self) -> range:
        """The hero's plies."""
        return range(self.start, len(self.play.moves), 2)

    @property
    def mates(self) -> bool:
        end = self.play.boards[-1]
        return end.turn != self.hero and end.is_checkmate()

    @property
    def gain(self) -> int:
        return geo.lead(self.play.boards[-1], self.hero) - geo.lead(self.base, self.hero)

    @cached_property
    def promotion(self) -> int | None:
        """The ply of a promotion whose new piece outlives the line."""
        moves = self.play.moves
        made = (ply for ply in self.plies if moves[ply].promotion)
        return next((p for p in made if self.play.fate(moves[p].to_square, p + 1) is None), None)

    @property
    def spoils(self) -> str:
        """The material won, "the queen for a rook", less any pawns picked up beside a piece."""
        change = words.surplus(self.play.boards[-1], self.hero)
        change.subtract(words.surplus(self.base, self.hero))
        if change[chess.PAWN] > 0 and self.gain - change[chess.PAWN] >= 2:
            del change[chess.PAWN]
        return words.bargain(change) or "material"

    @cached_property
    def hanging(self) -> chess.Square | None:
        """The undefended piece that the first move takes, if that is a gain and is kept."""
        board, square = self.play.boards[self.start], self.play.takes(self.start)
        if square is None or self.play.boards[self.start + 1].attackers(not self.hero, square):
            return None
        at_once = Story(self.play.until(self.start + 1), self.start, self.base).gain
        kept = self.mates or self.gain >= max(2, at_once - 2)
        return square if geo.value(board, square) > 1 and at_once > 1 and kept else None

    @cached_property
    def blows(self) -> dict[int, Tactic]:
        return {ply: tactic for ply in self.plies if (tactic := blow(self.play, ply))}

    @cached_property
    def tactics(self) -> dict[int, Tactic]:
        """By ply, the blows and what prepares them."""
        if self.mates and len(self.plies) > _PLANNED_MATE:
            return self.blows
        found = {ply: self.blows.get(ply) or preparation(self.play, ply) for ply in self.plies}
        return {ply: tactic for ply, tactic in found.items() if tactic}

    @cached_property
    def pinned(self) -> dict[int, str]:
        """The first ply that works only because a defender is pinned, with a sentence on that."""
        found = ((ply, helpless_defender(self.play, ply)) for ply in self.plies)
        return next(({ply: text} for ply, text in found if text), {})

    @property
    def means(self) -> str | None:
        """The one tactic to name: in a mate the sacrifice, else the blow before its preparation."""
        names = [tactic.name for tactic in self.blows.values()]
        if self.mates:
            given = (sacrificed(self.play, ply) for ply in self.plies)
            names = [f"a {name} sacrifice" for name in given if name] + names
        else:
            names += ["a pin" for _ in self.pinned] + [t.name for t in self.tactics.values()]
        return next(iter(names), None)


def story(play: Play, start: int, base: chess.Board) -> Story | None:
    """The story of `play`, cut where the winnings are safe; `None` if it wins nothing."""
    if start >= len(play.moves):
        return None
    whole = Story(play, start, base)
    if whole.mates:
        return whole
    if whole.gain <= 0 or play.drawn or play.boards[-1].is_checkmate():
        return None
    slack = int(whole.gain >= 2)
    parts = [Story(play.until(stop), start, base) for stop in range(start + 1, len(play.boards))]
    for index, part in enumerate(parts[:-1]):
        stop = len(part.play.moves)
        retaken = play.takes(stop) == play.moves[stop - 1].to_square
        # After each of the hero's later moves, the winnings must still be there.
        kept = all(later.gain >= part.gain - slack for later in parts[index + index % 2 :: 2])
        level = part.gain > slack and abs(part.gain - whole.gain) <= slack
        enough = part.gain >= 3 and (whole.promotion or 0) > stop + 1
        if kept and not retaken and (level or enough):
            whole = part
            break
    direct = play.is_forcing(start) and len(whole.play.moves) - start <= _PAWN_PLIES
    return whole if whole.gain > 1 or direct or whole.means else None
