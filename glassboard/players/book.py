"""The opening book: our own main lines, or the host's Polyglot file."""

import random
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

import chess
import chess.polyglot

from glassboard.errors import ModelUnavailable
from glassboard.game.record import Game
from glassboard.paths import ASSETS
from glassboard.players.thought import Thought

_UNNAMED = "Opening book"


def book_move(game: Game, polyglot: Path | None) -> Thought | None:
    """A random book move, tagged as one, or `None` once the game is out of book."""
    board = game.board()
    choices = _from_polyglot(board, polyglot) if polyglot else _main_lines().get(board.epd())
    if not choices:
        return None
    move, name = random.choice(choices)
    return Thought(move, notes=["From the opening book: the model was not asked."], book=name)


def _from_polyglot(board: chess.Board, path: Path) -> list[tuple[str, str]]:
    try:
        with chess.polyglot.open_reader(path) as reader:
            return [(reader.weighted_choice(board).move.uci(), _UNNAMED)]
    except IndexError:
        return []
    except OSError as error:
        raise ModelUnavailable("The opening book is not a Polyglot file. Turn it off.") from error


@cache
def _main_lines() -> dict[str, list[tuple[str, str]]]:
    """By position, so that transpositions are found: each line's next move and its name."""
    book = defaultdict(list)
    lines = tomllib.loads((ASSETS / "openings.toml").read_text(encoding="utf-8"))
    for name, line in lines.items():
        board, reached = chess.Board(), False
        for san in line.split():
            reached = reached or san.startswith("*")
            position = board.epd()
            move = board.push_san(san.removeprefix("*"))
            book[position].append((move.uci(), name if reached else _UNNAMED))
    return dict(book)
