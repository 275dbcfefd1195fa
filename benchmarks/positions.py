"""Writes `assets/positions.pgn`, the positions on which `glassboard rate` scores every model.

Each ends a different game of a weakened Stockfish against itself, so it has a history and no model
was trained on it. Stockfish errs at random: a new file makes the recorded figures incomparable.
"""

import random

from glassboard.game import export, rules
from glassboard.game.record import Game
from glassboard.measure.arena.entrants import Entrant
from glassboard.measure.arena.openings import openings
from glassboard.paths import ASSETS

POSITIONS = 200
PLIES = range(20, 81)
PLAYER = Entrant("stockfish", elo=2200, nodes=2000)


def played_out(game: Game, plies: int) -> Game:
    """The game at `plies`, or else at its last position that offered a choice."""
    last = game
    while not rules.outcome(board := game.board()) and len(game.moves) <= plies:
        last = game if board.legal_moves.count() > 1 else last
        game = game.after(PLAYER.move(game).move)
    return last


def main() -> None:
    lengths = random.Random(0)
    games = (played_out(opening, lengths.choice(PLIES)) for opening in openings(POSITIONS)[0])
    text = "".join(export.pgn(game).partition("\n\n")[2] + "\n" for game in games)
    (ASSETS / "positions.pgn").write_text(text.rstrip() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
