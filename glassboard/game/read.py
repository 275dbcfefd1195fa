"""The one door for positions and games from outside: any text or file in, valid games out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import charset_normalizer

from glassboard.errors import InputError
from glassboard.game.drafts import TOO_LONG, Draft, drafts
from glassboard.game.notation import parse_move, quoted
from glassboard.game.position import read_position
from glassboard.game.record import MAX_PLIES, Game
from glassboard.game.replay import replay, require_standard

MAX_BYTES = 5 * 1024 * 1024
MAX_GAMES = 100_000
TOO_LARGE = "The input is larger than the limit of 5 MB. Split the file."

_MAX_NOTES = 100
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*")
_NOT_CHESS = "Not a FEN or a game. Paste a FEN, a PGN, an analysis link or a list of moves."
_ONLY_A_LINK = (
    "This link holds no position, and links are never fetched. Copy the PGN or FEN from its page."
)


@dataclass(frozen=True)
class Reading:
    games: list[Game]
    """Never empty. A lone position is a game without moves."""
    notes: list[str]
    """What was assumed or left out, and each game that was refused with its cause."""


def read(source: str | bytes) -> Reading:
    """Every game in a FEN, EPD, analysis link, PGN or list of moves.

    A faulty game among others becomes a note. If no game can be read, `InputError` gives the cause.
    """
    games: list[Game] = []
    refusals: list[tuple[int, str]] = []
    remarks: dict[str, list[int]] = {}
    skipped: list[str] = []
    for number, draft in enumerate(_games(source, skipped), 1):
        try:
            game, notes = replay(draft)
        except InputError as error:
            refusals.append((number, str(error)))
            continue
        games.append(game)
        for note in notes:
            remarks.setdefault(note, []).append(number)
    count = len(games) + len(refusals)
    if not games:
        cause = refusals[0][1]
        raise InputError(
            cause if count == 1 else f"None of the {count} games can be read. Game 1: {cause}"
        )
    notes = [f"Game {number} was left out. {cause}" for number, cause in refusals]
    notes += [note if count == 1 else f"{_which(at)}: {note}" for note, at in remarks.items()]
    return Reading(games, _capped([*notes, *skipped]))


def read_first(source: str | bytes) -> Reading:
    """Only the first game, at a cost that does not depend on what follows it.

    A fault in that game raises `InputError`: another game never takes its place.
    """
    skipped: list[str] = []
    game, notes = replay(next(_games(source, skipped)))
    return Reading([game], _capped([*notes, *skipped]))


def checked_game(fen: object, moves: object = (), headers: object = None) -> Game:
    """A game from values that may be anything, such as the state that a browser sends back."""
    headers = {} if headers is None else headers
    if not isinstance(fen, str) or not isinstance(moves, list | tuple) or not _are_tags(headers):
        raise InputError("A game is a FEN, a list of moves and a table of PGN tags.")
    assert isinstance(headers, dict)
    if len(fen) + sum(len(name) + len(value) for name, value in headers.items()) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    require_standard(headers)
    return continued(Game(read_position(fen)[0].fen(), [], dict(headers)), moves)


def continued(game: Game, moves: Iterable[object]) -> Game:
    """`game` after more moves from outside, each in SAN or UCI."""
    moves = list(moves)
    if len(game.moves) + len(moves) > MAX_PLIES:
        raise InputError(TOO_LONG)
    board = game.board()
    played = []
    for text in moves:
        if not isinstance(text, str):
            raise InputError("Each move must be text, such as e2e4 or Nf3.")
        move = parse_move(board, text)
        board.push(move)
        played.append(move.uci())
    return game.after(*played)


def _are_tags(headers: object) -> bool:
    return isinstance(headers, dict) and all(
        isinstance(name, str) and _TAG_NAME.fullmatch(name) and isinstance(value, str)
        for name, value in headers.items()
    )


def _games(source: str | bytes, skipped: list[str]) -> Iterator[Draft]:
    """At least one draft of a game. A note on each stretch of prose goes into `skipped`."""
    found = has_link = False
    for count, draft in enumerate(drafts(decode(source))):
        if count == MAX_GAMES:
            raise InputError(f"The input has more than the limit of {MAX_GAMES:,} games.")
        if draft.is_game:
            found = True
            yield draft
        else:
            has_link |= draft.has_link
            prose = f"{quoted(' '.join(draft.words[:40]))} is not part of a game and was skipped."
            skipped.append(prose if draft.words else str(draft.fault))
    if not found:
        raise InputError(_ONLY_A_LINK if has_link else _NOT_CHESS)


def decode(source: str | bytes) -> str:
    """A source as text, if it is within the size limit."""
    if not isinstance(source, str | bytes):
        raise InputError(_NOT_CHESS)
    if len(source) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    if isinstance(source, str):
        return source
    return str(charset_normalizer.from_bytes(source, cp_isolation=_ENCODINGS, threshold=1).best())


def _which(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"Game {numbers[0]}"
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"Games {', '.join(map(str, numbers[:5]))}{more}"


def _capped(notes: list[str]) -> list[str]:
    if len(notes) <= _MAX_NOTES:
        return notes
    return [*notes[:_MAX_NOTES], f"{len(notes) - _MAX_NOTES:,} more notes are not shown."]
