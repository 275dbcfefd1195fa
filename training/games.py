"""The games of PGN files, split once and for all into training games and held-out ones."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn

from glassboard.errors import InputError

HELD_OUT_ONE_IN = 20

_WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}


@dataclass(frozen=True)
class Played:
    """A game of standard chess from the initial position."""

    moves: tuple[str, ...]
    winner: chess.Color | None

    @property
    def held_out(self) -> bool:
        """Decided by the moves alone, so a game falls on the same side in every file."""
        return zlib.crc32(" ".join(self.moves).encode()) % HELD_OUT_ONE_IN == 0


def read(paths: Iterable[Path]) -> tuple[list[Played], list[Played]]:
    """The distinct games of these files: those to train on, and those held out."""
    found = [game for path in paths for game in _games(path)]
    usable = [game for game in found if game]
    if skipped := len(found) - len(usable):
        print(f"Skipped {skipped} games: variants, set-up positions, illegal moves or no moves.")
    games = list(dict.fromkeys(usable))
    if not games:
        raise InputError("There is no standard game from the initial position to train on.")
    if training := [game for game in games if not game.held_out]:
        return training, [game for game in games if game.held_out]
    return games, []


def _games(path: Path) -> Iterator[Played | None]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as text:
            while game := chess.pgn.read_game(text, Visitor=_Builder):
                yield _played(game)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _played(game: chess.pgn.Game) -> Played | None:
    moves = list(game.mainline_moves())
    if game.errors or not moves or not all(moves):
        return None
    root = game.board()
    if root.uci_variant != "chess" or root.chess960 or root.fen() != chess.STARTING_FEN:
        return None
    return Played(tuple(move.uci() for move in moves), _WINNERS.get(game.headers["Result"]))


class _Builder(chess.pgn.GameBuilder[chess.pgn.Game]):
    """Reads the main line only, and keeps errors without logging them."""

    def begin_variation(self) -> chess.pgn.SkipType:  # type: ignore[override]
        return chess.pgn.SKIP

    def end_variation(self) -> None:
        pass

    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)
