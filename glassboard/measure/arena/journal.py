"""A match's PGN file, which is also its whole state: each game is on disk before it is counted."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from filelock import Timeout

from glassboard.errors import InputError
from glassboard.game import export
from glassboard.game.read import read_first
from glassboard.game.record import Game
from glassboard.measure.arena.locks import lock_for

_EVENT = "Glassboard match"
_OPENING = f'[Event "{_EVENT}"]'.encode()
_START = re.compile(rb'(?=^\[Event ")', re.MULTILINE)
_END = re.compile(rb"\s(?:1-0|0-1|1/2-1/2)[ \t]*(?:\r?\n|\Z)")


@dataclass(frozen=True)
class Journal:
    games: dict[str, Game]
    """By their `Round` tag."""
    conditions: str
    file: BinaryIO

    def add(self, game: Game, comments: dict[int, str]) -> None:
        game = replace(
            game, headers={"Event": _EVENT, **game.headers, "Conditions": self.conditions}
        )
        annotations = {ply: export.Annotation(text) for ply, text in comments.items()}
        self.file.write(f"{export.pgn(game, annotations)}\n".encode())
        self.file.flush()
        os.fsync(self.file.fileno())
        self.games[game.headers["Round"]] = game


@contextmanager
def journal(path: Path, conditions: str) -> Iterator[Journal]:
    """Open or create the file of a match played under `conditions`, for this process alone.

    A game that a kill cut short is taken off the end. Any other file is refused and left as it is.
    """
    lock = lock_for(path, timeout=0)
    try:
        file = path.open("a+b")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    with file:
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another match is writing to {path}.") from None
        try:
            yield Journal(_recover(file, path, conditions), conditions, file)
        finally:
            lock.release()


def _recover(file: BinaryIO, path: Path, conditions: str) -> dict[str, Game]:
    file.seek(0)
    content = file.read()
    foreign = InputError(f"{path} holds something other than this match. Name another PGN file.")
    whole = max((found.end() for found in _END.finditer(content)), default=0)
    kept, torn = content[:whole], content[whole:]
    # After a power cut, what had not reached the disk may read as zeros.
    if not _OPENING.startswith(torn.strip(b"\0\r\n\t ")[: len(_OPENING)]):
        raise foreign
    games: dict[str, Game] = {}
    for text in _START.split(kept.removeprefix(b"\xef\xbb\xbf")):
        if not text.strip():
            continue
        if not text.startswith(_OPENING) or not _END.search(text):
            raise foreign
        try:
            game = read_first(text.decode(errors="replace")).games[0]
        except InputError as error:
            raise InputError(f"Game {len(games) + 1} of {path} is damaged. {error}") from None
        if (theirs := game.headers.get("Conditions")) != conditions:
            raise InputError(
                f"{path} holds a match played under other conditions ({theirs}), "
                f"and this one is {conditions}. Name another PGN file."
            )
        games.setdefault(game.headers.get("Round", ""), game)
    if torn != b"\n":
        file.truncate(whole)
        if kept:
            file.write(b"\n" if kept.endswith(b"\n") else b"\n\n")
    return games
