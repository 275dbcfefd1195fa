"""One position from a FEN as people paste it: repaired where that is safe, otherwise refused."""

import re
from urllib.parse import unquote

import chess

from glassboard.errors import InputError
from glassboard.game.notation import DASHES, quoted
from glassboard.game.rules import side_name

_GAP = r"(?:[\s_+,]|%20){1,20}+"
_END = r"(?![A-Za-z0-9/-]|[.…](?![ \t]*+$))"
_NONE = f"[-{DASHES}]"

FEN = (
    r"(?P<placement>[A-Za-z0-9]{1,20}+(?:(?:/|%2[fF])[A-Za-z0-9]{1,20}+){3,20}+)/?"
    rf"(?:{_GAP}(?P<turn>(?i:white|black|w|b))(?i: to (?:move|play))?{_END}"
    rf"(?:{_GAP}(?P<castling>[KQkqA-Ha-h]{{1,4}}|{_NONE}){_END}"
    rf"(?:{_GAP}(?P<passant>[a-h][36]|{_NONE}){_END})?)?"
    rf"(?:{_GAP}(?P<clock>[0-9]{{1,5}}){_END}(?:{_GAP}(?P<fullmove>[0-9]{{1,5}}){_END})?)?)?"
)
"""A pattern for a FEN, loose enough to catch a broken one. Only the placement is required."""

CHESS960 = "This is Chess960. The models know only standard chess."

_FEN = re.compile(FEN, re.MULTILINE)
_FAULTS = {
    chess.STATUS_EMPTY_BOARD: "the board is empty",
    chess.STATUS_TOO_MANY_KINGS: "a side has more than one king",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.STATUS_TOO_MUCH_MATERIAL: "a side has more pieces or pawns than a game can give it",
    chess.STATUS_IMPOSSIBLE_CHECK: "no legal move could have given this check",
}


def read_position(text: str) -> tuple[chess.Board, list[str]]:
    """A valid board, and a note for everything that was assumed or dropped to make it so."""
    text = text.strip()
    fields = _FEN.match(text)
    if not fields:
        raise InputError(f"{quoted(text)} is not a FEN.")
    if rest := text[fields.end() :].strip():
        raise InputError(f"The FEN has {quoted(rest)} where it should have a field or end.")
    board = _place(unquote(fields["placement"]))
    board.halfmove_clock = int(fields["clock"] or 0)
    board.fullmove_number = max(1, int(fields["fullmove"] or 1))
    notes = [
        *_set_turn(board, fields["turn"]),
        *_set_castling(board, fields["castling"]),
        *_set_en_passant(board, fields["passant"]),
    ]
    if not board.is_valid():
        raise InputError(f"This position is impossible: {_fault(board)}.")
    return board, notes


def _place(placement: str) -> chess.Board:
    ranks = placement.split("/")
    if len(ranks) != 8:
        raise InputError(f"A FEN has 8 ranks, and this one has {len(ranks)}.")
    if stray := re.search(r"[^pnbrqkPNBRQK1-8/]", placement):
        raise InputError(f"The FEN has {quoted(stray[0])}, which is not a piece or a count.")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        if (width := sum(int(c) if c.isdigit() else 1 for c in rank)) != 8:
            raise InputError(f"Rank {number} of the FEN, {quoted(rank)}, has {width} squares.")
    board = chess.Board(None)
    board.set_board_fen(re.sub(r"\d\d+", lambda run: str(sum(map(int, run[0]))), placement))
    return board


def _set_turn(board: chess.Board, field: str | None) -> list[str]:
    if field:
        board.turn = field[0] in "wW"
        return []
    board.turn = not board.was_into_check()
    return [f"The FEN does not say whose move it is. {side_name(board.turn)} was assumed."]


def _set_castling(board: chess.Board, field: str | None) -> list[str]:
    if field is None:
        board.castling_rights = chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
        if not board.castling_rights:
            return []
        rights = board.castling_xfen()
        return [f"The FEN gives no castling rights. {rights} was assumed from the pieces."]
    if not field.isalpha():
        return []
    try:
        board.set_castling_fen("".join(sorted(set(field))))
    except ValueError:
        raise InputError(f"The FEN's castling rights, {quoted(field)}, make no sense.") from None
    possible = board.clean_castling_rights()
    if possible == board.castling_rights:
        return []
    if _is_chess960(board, field):
        raise InputError(CHESS960)
    board.castling_rights = possible
    kept = f"only {board.castling_xfen()}" if possible else "none"
    return [f"Of the castling rights {field}, {kept} can hold here. The rest were dropped."]


def _is_chess960(board: chess.Board, field: str) -> bool:
    """Rights named by file are Chess960's own; so is a shuffled starting array."""
    return bool(set(field) - set("KQkq")) or chess.BaseBoard.chess960_pos(board) is not None


def _set_en_passant(board: chess.Board, field: str | None) -> list[str]:
    if field not in chess.SQUARE_NAMES:
        return []
    board.ep_square = chess.parse_square(field)
    if not board.status() & (chess.STATUS_INVALID_EP_SQUARE | chess.STATUS_IMPOSSIBLE_CHECK):
        return []
    board.ep_square = None
    return [f"No pawn can just have passed {field}, so that en passant square was dropped."]


def _fault(board: chess.Board) -> str:
    status = board.status()
    kingless = [side_name(c) for c in chess.COLORS if not board.pieces_mask(chess.KING, c)]
    if board.occupied and kingless:
        return f"the king is missing for {' and '.join(kingless)}"
    if status & chess.STATUS_OPPOSITE_CHECK and not status & chess.STATUS_TOO_MANY_KINGS:
        return f"{side_name(not board.turn)} is in check, but it is {side_name(board.turn)}'s move"
    return next(words for flag, words in _FAULTS.items() if status & flag)
