"""A command's source: text in its arguments, a file, or standard input."""

import os.path
import re
import sys
from pathlib import Path

from glassboard.errors import InputError
from glassboard.game.read import MAX_BYTES

_FILE_NAME = re.compile(r"[^\n]*\.(?:pgn|fen|epd|txt)", re.IGNORECASE)


def read_source(words: list[str]) -> str | bytes:
    """No more of a file is read than it takes to see that it is past the limit."""
    text = " ".join(words)
    if not words and sys.stdin.isatty():
        raise InputError("Give a position or a game: as text, as a file, or on standard input.")
    if not words or text == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    # Unlike `Path.exists`, this says no to a game that is too long to be a file's name.
    is_file = os.path.exists(text)  # noqa: PTH110
    if not is_file and ("://" in text or not _FILE_NAME.fullmatch(text)):
        return text
    try:
        with Path(text).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        hint = " Give one file at a time." if len(words) > 1 else ""
        raise InputError(f"Cannot read {text[:200]}: {error.strerror}.{hint}") from None
