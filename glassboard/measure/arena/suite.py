"""Reads test positions: Lichess's puzzle CSV, EPD, or games, of which each gives one position."""

import csv
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from glassboard.errors import InputError
from glassboard.game import export, rules
from glassboard.game.notation import parse_move, quoted
from glassboard.game.read import MAX_BYTES, checked_game, continued, decode, read
from glassboard.game.record import Game

_COLUMNS = ("puzzleid", "fen", "moves", "rating", "deviation", "popularity", "plays", "themes")
"""The order of Lichess's columns, for a file without headings."""
_CSV = re.compile(r'"?[\w ]*"?([,;\t])(?:.*\1)? *"?(?i:fen\b|[1-8pnbrqk]+/[1-8pnbrqk]+/)')
_COMPRESSED = (b"\x28\xb5\x2f\xfd", b"\x1f\x8b", b"BZh", b"PK\x03\x04")
_OPENING_PLIES = 10
_MOST_NOTES = 10


@dataclass(frozen=True)
class Puzzle:
    """The end of `game` is the position to solve. A bare position has no answer of its own."""

    game: Game
    solution: list[str] = field(default_factory=list)
    """The solver's moves and the replies, in turn."""
    best: list[str] = field(default_factory=list)
    avoid: list[str] = field(default_factory=list)
    rating: int | None = None
    themes: list[str] = field(default_factory=list)


def read_suite(source: str | bytes, limit: int | None = None) -> tuple[list[Puzzle], list[str]]:
    """The first `limit` puzzles, and notes on those that could not be read.

    With a limit, only the first 5 MB are looked at, so the head of a huge file is enough.
    """
    if limit is not None and limit < 1:
        raise InputError("The limit must be at least 1.")
    if isinstance(source, bytes) and source.startswith(_COMPRESSED):
        raise InputError("This file is compressed. Unpack it first, with `zstd -d` for Lichess's.")
    too_large = InputError("The file is larger than 5 MB. Give a limit that its first 5 MB meet.")
    if (cut := len(source) > MAX_BYTES) and not limit:
        raise too_large
    lines = decode(source[:MAX_BYTES]).lstrip("\ufeff \r\n").splitlines()[: -1 if cut else None]
    notes: list[str] = []
    table = _CSV.match(lines[0][:1000]) if lines else None
    found = _rows(lines, table[1], notes) if table else _positions("\n".join(lines), notes)
    puzzles = list(islice(found, limit))
    if not puzzles:
        raise InputError(" ".join(["The file has no position to solve.", *notes[:1]]))
    if cut and len(puzzles) != limit:
        raise too_large
    more = len(notes) - _MOST_NOTES
    return puzzles, notes[:_MOST_NOTES] + [f"{more:,} more notes are not shown."] * (more > 0)


def _rows(lines: list[str], delimiter: str, notes: list[str]) -> Iterator[Puzzle]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        first = next(rows)
        headings = [cell.strip().lower() for cell in first]
        headed = "fen" in headings
        if headed and "moves" not in headings:
            raise InputError("A puzzle CSV needs the columns FEN and Moves, as Lichess's has.")
        for row in rows if headed else chain([first], rows):
            try:
                if any(row):
                    yield _lichess(dict(zip(headings if headed else _COLUMNS, row, strict=False)))
            except InputError as error:
                notes.append(f"Line {rows.line_num} was left out. {error}")
    except csv.Error as error:
        raise InputError(f"Line {rows.line_num} is not CSV: {error}.") from None


def _lichess(row: dict[str, str]) -> Puzzle:
    """Lichess gives the position before the opponent's move, and that move first."""
    start = checked_game(row.get("fen", ""))
    moves = continued(start, row.get("moves", "").split()).moves
    if len(moves) < 2:
        raise InputError("It needs the opponent's move and at least one in answer.")
    if history := row.get("historyuci", "").split():
        played = continued(Game(), history)
        if played.board().epd() != start.board().epd():
            raise InputError("Its history does not lead to its FEN.")
        start = played
    rules.require_unfinished(start.after(moves[0]).board())
    rating = row.get("rating", "").strip()
    if rating and not re.fullmatch(r"[0-9]{1,4}", rating):
        raise InputError(f"{quoted(rating)} is not a rating.")
    themes = row.get("themes", "").split()
    return Puzzle(
        start.after(moves[0]), moves[1:], rating=int(rating) if rating else None, themes=themes
    )


def _positions(text: str, notes: list[str]) -> Iterator[Puzzle]:
    reading = read(text)
    notes += reading.notes
    for number, game in enumerate(reading.games, 1):
        try:
            yield _from_game(game) if game.moves else _from_epd(game)
        except InputError as error:
            notes.append(f"Position {number} was left out. {error}")


def _from_game(game: Game) -> Puzzle:
    """One position a game, since positions of the same game are not independent evidence.

    An unfinished game stands for its last position. In a finished one the moves seed the choice.
    """
    plies = len(game.moves)
    if export.result(game) != "*":
        first = min(_OPENING_PLIES, plies - 1) if game.from_start else 0
        plies = random.Random(" ".join(game.moves)).randrange(first, plies)
    chosen = Game(game.fen, game.moves[:plies])
    rules.require_unfinished(chosen.board())
    return Puzzle(chosen)


def _from_epd(game: Game) -> Puzzle:
    rules.require_unfinished(board := game.board())

    def moves(operation: str) -> list[str]:
        written = game.headers.get(operation, "").replace(",", " ").split()
        return [parse_move(board, move).uci() for move in written]

    # A suite numbers its positions within each theme, as in "Undermine.001".
    theme = game.headers.get("id", "").rstrip("0123456789").rstrip(" .#-_")
    return Puzzle(Game(game.fen), [], moves("bm"), moves("am"), themes=[theme] if theme else [])
