"""The games of a match: which are due, and how one is played."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

import chess

from glassboard.game import rules
from glassboard.game.record import Game
from glassboard.measure.arena.entrants import Entrant, anchor, is_anchor, needed_help
from glassboard.measure.arena.tally import Pair, pairs, performance

ANCHORS = (1350, 1500, 1750, 2000, 2250, 2500)
LONGEST_GAME = 600

_FIRST_ANCHOR = 1500
_FIRST_STAGE = 4


@dataclass(frozen=True)
class Series:
    """One player's pairs against one opponent, or with none against the anchors that suit it."""

    number: int
    player: Entrant
    opponent: Entrant | None


@dataclass(frozen=True)
class Fixture:
    round: str
    white: Entrant
    black: Entrant
    opening: Game


def due(series: Series, openings: list[Game], played: Mapping[str, Game]) -> Iterator[Fixture]:
    """The games that are still to play and can be played now.

    Against anchors the pairs come in stages, each as long as all before it and against the anchor
    nearest to the rating so far. Only whole stages decide, so a resumed match chooses the same.
    """
    done = pairs(played, series.number)
    start, end = 0, len(openings) if series.opponent else _FIRST_STAGE
    while end < len(openings) and all(number + 1 in done for number in range(end)):
        start, end = end, 2 * end
    opponent = series.opponent or _nearest([done[number + 1] for number in range(start)])
    for number, opening in enumerate(openings[start:end], start + 1):
        for leg, sides in enumerate([(series.player, opponent), (opponent, series.player)], 1):
            if (round_ := f"{series.number}.{number}.{leg}") not in played:
                yield Fixture(round_, *sides, opening)


def _nearest(earlier: list[Pair]) -> Entrant:
    if not earlier:
        return anchor(_FIRST_ANCHOR)
    so_far = performance(earlier)
    # Someone who has won every game is probably well above the lower bound.
    guess = so_far.value or (so_far.low + 400 if so_far.low else 0)
    return anchor(min(ANCHORS, key=lambda elo: abs(elo - guess)))


def play(fixture: Fixture) -> tuple[Game, dict[int, str]]:
    """The finished game, and by ply whatever shaped a move besides its player."""
    game, board = fixture.opening, fixture.opening.board()
    sides = {chess.WHITE: fixture.white, chess.BLACK: fixture.black}
    comments = {len(game.moves) - 1: "The given opening ends here."} if game.moves else {}
    helped = dict.fromkeys(sides, 0)
    said: dict[chess.Color, list[str]] = {}
    while not (ended := rules.outcome(board)) and len(game.moves) < LONGEST_GAME:
        thought = sides[board.turn].move(game)
        helped[board.turn] += needed_help(thought)
        if thought.notes and (needed_help(thought) or thought.notes != said.get(board.turn)):
            comments[len(game.moves)] = " ".join(thought.notes)
        said[board.turn] = thought.notes
        game = game.after(thought.move)
        board.push_uci(thought.move)

    headers = {
        **game.headers,
        "Date": date.today().strftime("%Y.%m.%d"),
        "Round": fixture.round,
        "Result": ended.result() if ended else "1/2-1/2",
        "Termination": "normal" if ended else "adjudication",
    }
    for color, player in sides.items():
        side = rules.side_name(color)
        headers[side] = player.name
        if is_anchor(player):
            headers[f"{side}Elo"] = str(player.elo)
        if helped[color]:
            headers[f"{side}AidedMoves"] = str(helped[color])
    return replace(game, headers=headers), comments
