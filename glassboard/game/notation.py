"""Single moves and lines: read as people write them, and written as chess books do."""

import re
from collections.abc import Iterable
from functools import lru_cache

import chess

from glassboard.errors import InputError
from glassboard.game.rules import describe, side_name

DASHES = "‐‑‒–—―−"
GLYPHS = "!?+#=±∓⩲⩱∞□†‡‼⁇⁈⁉→↑⇆⨀"
"""Marks that may follow a move. None of them changes which move it is."""

_PLAIN = str.maketrans(
    "♔♕♖♗♘♙♚♛♜♝♞♟×:" + DASHES, "KQRBNPKQRBNPxx" + "-" * len(DASHES), " \t\ufe0e\ufe0f"
)
_LONGEST = 40
_NUMBER = re.compile(r"^\d+[.…]+")
_MARKS = re.compile(rf"(?:e\.?p\.?|[{GLYPHS}/.-])+$")
_CASTLING = re.compile(r"[0O]-?[0O](-?[0O])?", re.IGNORECASE)
# A capital file letter before a small one is another language's piece: Dxe5 is not dxe5.
_FOREIGN = re.compile(r"[AC-H][a-hx]")
_MOVE = re.compile(r"([nrqkp]|B)?([a-h]?[1-8]?)[-x]?([a-h][1-8])(?:[=/(]?([nbrq])\)?)?")
_NULL_MOVES = ("--", "Z0", "0000", "@@@@", "null", "pass")


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """The legal move that `text` names, in SAN, UCI or long algebraic. Castling is `e1g1`.

    Figurines, small letters, zeros for castling, a move number and marks such as `!?` are all
    read. A small `b` is a pawn wherever a pawn can make the move, and otherwise a bishop.
    """
    for spelling in spellings(text):
        try:
            return board.parse_san(spelling)
        except chess.AmbiguousMoveError:
            raise _refusal(board, text, _ambiguity(board, spelling)) from None
        except ValueError:
            continue
    raise _refusal(board, text, _fault(board, text))


def spellings(text: str) -> tuple[str, ...]:
    """What `text` may stand for, in python-chess's SAN; nothing if it is not shaped like a move."""
    return _spellings(text) if len(text) <= _LONGEST else ()


@lru_cache(maxsize=16_384)
def _spellings(text: str) -> tuple[str, ...]:
    word = _MARKS.sub("", _NUMBER.sub("", text.strip().translate(_PLAIN)))
    if castling := _CASTLING.fullmatch(word):
        return ("O-O-O" if castling[1] else "O-O",)
    if _FOREIGN.match(word):
        return ()
    small = word.lower()
    readings = [small]
    if small.startswith("b"):
        bishop = "B" + small[1:]
        if word == bishop and len(word) > 2:
            readings = [bishop]
        elif not small[1:2].isdigit():
            readings.append(bishop)
    found = []
    for reading in readings:
        if parts := _MOVE.fullmatch(reading):
            piece, origin, target, promotion = parts.groups("")
            found.append(piece.upper().replace("P", "") + origin + target + promotion)
    return tuple(found)


def _fault(board: chess.Board, text: str) -> str:
    if text.strip() in _NULL_MOVES:
        return "is a null move (a pass), which the rules of chess do not allow"
    if not spellings(text):
        return "is not a move. Write moves like e4, Nf3 or g1f3, with the English letters KQRBN"
    if not any(board.legal_moves) and (ended := board.outcome()):
        return f"comes after the end of the game. {describe(ended)}"
    if any(_is_move(board, f"{spelling}q") for spelling in spellings(text)):
        return "does not say what the pawn becomes. Add Q, R, B or N"
    in_check = ", who is in check" if board.is_check() else ""
    return f"is not a legal move for {side_name(board.turn)}{in_check}"


def _ambiguity(board: chess.Board, spelling: str) -> str:
    options = [
        board.san(move)
        for move in board.legal_moves
        if chess.square_name(move.to_square) == spelling[-2:]
        and board.san(move).startswith(spelling[0])
    ]
    return f"is ambiguous. Write {' or '.join(sorted(options))}"


def _is_move(board: chess.Board, spelling: str) -> bool:
    try:
        board.parse_san(spelling)
    except ValueError:
        return False
    return True


def _refusal(board: chess.Board, text: str, fault: str) -> InputError:
    return InputError(f"{quoted(text)} at move {board.fullmove_number} {fault}.")


def quoted(text: str) -> str:
    """Someone's text, made short and printable for a message."""
    return f"“{one_line(text[:_LONGEST]).strip()}{'…' if len(text) > _LONGEST else ''}”"


def one_line(text: str) -> str:
    """`text` with a space for each line break, escape or other character that does not print."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def move_number(board: chess.Board) -> str:
    """What stands before the next move: `12.` for White, `12...` for Black."""
    return f"{board.fullmove_number}{'.' if board.turn else '...'}"


def sans(board: chess.Board, moves: Iterable[str]) -> list[str]:
    """Legal UCI `moves` played from `board`, each in SAN. The board is left as it was."""
    scratch = board.copy(stack=False)
    return [scratch.san_and_push(chess.Move.from_uci(move)) for move in moves]


def san(board: chess.Board, move: str) -> str:
    """One legal UCI move in SAN."""
    return sans(board, [move])[0]


def numbered(board: chess.Board, moves: Iterable[str]) -> str:
    """Legal UCI `moves` as a line: `12... Nf6 13. Bg5 h6`."""
    return board.variation_san(chess.Move.from_uci(move) for move in moves)
