"""Questions about the board at the end of a game, or some moves on from there.

`moves` are in SAN or UCI, as a list or one text, with or without move numbers. A bad call raises
`InputError`, saying what would have been right.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import chess

from glassboard.errors import InputError
from glassboard.explain import geometry as geo
from glassboard.explain.motifs import MOTIFS, Finding, find
from glassboard.game import rules
from glassboard.game.notation import parse_move
from glassboard.game.record import Game

MAX_MOVES = 200

_MOVE_NUMBER = re.compile(r"(?<![^\s,])\d*(?:\.+|…)")


@dataclass(frozen=True)
class Placed:
    """A piece on a square, in words: "white", "knight", "f3"."""

    color: str
    piece: str
    square: str


@dataclass(frozen=True)
class Position:
    fen: str
    turn: str
    pieces: list[Placed]
    """White's and then Black's, from the king down."""
    check: bool
    outcome: str | None


@dataclass(frozen=True)
class LegalMove:
    move: str
    san: str


@dataclass(frozen=True)
class Control:
    """Who bears on a square. On an empty one, pieces of both colours count as attackers."""

    square: str
    occupant: Placed | None
    attackers: list[Placed]
    defenders: list[Placed]
    pinned: list[Placed]
    """Pieces that would attack or defend, were they not pinned to their king."""


def get_piece_positions(game: Game, moves: Sequence[str] = ()) -> Position:
    """Where every piece stands after `moves`."""
    board = board_after(game, moves)
    ended = rules.outcome(board)
    pieces = [
        _placed(board, square)
        for color in chess.COLORS
        for kind in reversed(chess.PIECE_TYPES)
        for square in board.pieces(kind, color)
    ]
    outcome = rules.describe(ended) if ended else None
    return Position(board.fen(), chess.COLOR_NAMES[board.turn], pieces, board.is_check(), outcome)


def check_motif(
    game: Game,
    moves: Sequence[str] = (),
    motifs: Sequence[str] | None = None,
    square: str | None = None,
) -> list[Finding]:
    """The patterns after `moves`: all of them, or those of `motifs` and those touching `square`."""
    asked = motifs.split(",") if isinstance(motifs, str) else motifs or []
    names = dict.fromkeys(_motif(name) for name in asked if name.strip())
    only = chess.square_name(_square(square)) if square else None
    found = find(board_after(game, moves), names or None)
    return [finding for finding in found if only is None or only in finding.squares]


def get_legal_moves(
    game: Game, moves: Sequence[str] = (), square: str | None = None
) -> list[LegalMove]:
    """The legal moves after `moves`: all of them, or those of the piece on `square`."""
    board = board_after(game, moves)
    movers = chess.BB_SQUARES[_square(square)] if square else chess.BB_ALL
    if not movers & board.occupied_co[board.turn]:
        side = rules.side_name(board.turn)
        raise InputError(f"{side} is to move there, and has no piece on {square}.")
    legal = [LegalMove(move.uci(), board.san(move)) for move in board.generate_legal_moves(movers)]
    return sorted(legal, key=lambda move: move.san)


def get_attackers(game: Game, square: str, moves: Sequence[str] = ()) -> Control:
    """The attackers and defenders of `square` after `moves`."""
    board = board_after(game, moves)
    target = _square(square)
    occupant = _placed(board, target) if board.piece_at(target) else None
    control = Control(chess.square_name(target), occupant, [], [], [])
    for color in chess.COLORS:
        free = geo.guards(board, color, target)
        role = control.defenders if board.color_at(target) == color else control.attackers
        for piece in board.attackers(color, target):
            (role if piece in free else control.pinned).append(_placed(board, piece))
    return control


def board_after(game: Game, moves: Sequence[str]) -> chess.Board:
    """The board after `moves`, played from the end of `game`."""
    text = moves if isinstance(moves, str) else " ".join(moves)
    if len(text) > 20 * MAX_MOVES or len(words := _words(text)) > MAX_MOVES:
        raise InputError(f"That line is too long: give at most {MAX_MOVES} moves.")
    board = game.board()
    for index, word in enumerate(words):
        try:
            board.push(parse_move(board, word))
        except InputError as error:
            place = f"after {' '.join(words[:index])}" if index else "first"
            legal = ", ".join(sorted(board.san(move) for move in board.legal_moves)) or "none"
            raise InputError(
                f"{error} Moves start from the position under discussion and alternate between the "
                f"sides. {rules.side_name(board.turn)} is to move {place}; legal moves: {legal}."
            ) from None
    return board


def _words(text: str) -> list[str]:
    return _MOVE_NUMBER.sub(" ", text.replace("e.p.", " ")).replace(",", " ").split()


def _motif(name: str) -> str:
    spelt = re.sub(r"[\s-]+", "_", name.strip().lower())
    if spelt not in MOTIFS:
        raise InputError(f"There is no motif {name[:40]!r}. Choose from {', '.join(MOTIFS)}.")
    return spelt


def _square(name: str) -> chess.Square:
    try:
        return chess.parse_square(name.strip().lower())
    except ValueError:
        raise InputError(f"{name[:40]!r} is not a square. Give one from a1 to h8.") from None


def _placed(board: chess.Board, square: chess.Square) -> Placed:
    color = chess.COLOR_NAMES[geo.owner(board, square)]
    return Placed(color, geo.kind_name(board, square), chess.square_name(square))
