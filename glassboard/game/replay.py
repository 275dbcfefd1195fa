"""A draft played out on a board: each word must be a legal move, and each move number must fit."""

import re

import chess

from glassboard.errors import InputError
from glassboard.game.drafts import Draft, Number
from glassboard.game.notation import move_number, parse_move, quoted, spellings
from glassboard.game.position import CHESS960, read_position
from glassboard.game.record import Game
from glassboard.game.rules import side_name

_STANDARD = {"", "standard", "chess", "normal", "classical", "fromposition", "oddschess"}
_CHESS960 = re.compile("960|fischer|freestyle")
_ROOT_TAGS = ("FEN", "SetUp", "hmvc", "fmvn")
_CASELESS = re.compile(r"[nrqk]|bx?[bd-h][1-8]|.+[A-H][1-8]")


def replay(draft: Draft) -> tuple[Game, list[str]]:
    """The game, and notes on what was assumed or left out. Any fault raises `InputError`."""
    require_standard(draft.headers)
    if draft.fault:
        raise InputError(draft.fault)
    board, fen, notes = _root(draft.headers)
    if draft.bare_fen and draft.words and not spellings(draft.words[0]):
        raise InputError(f"{quoted(draft.words[0])} after the FEN is not a FEN field or a move.")
    # Numbers without moves after a FEN belong to a numbered list of positions.
    moves = _play(board, draft) if draft.words or not draft.bare_fen else []
    headers = {name: value for name, value in draft.headers.items() if name not in _ROOT_TAGS}
    return Game(fen, moves, headers), [*notes, *draft.notes]


def require_standard(headers: dict[str, str]) -> None:
    """Raise `InputError` if the tags name another game than standard chess."""
    variant = re.sub(r"[\W_]", "", headers.get("Variant", "").lower())
    if _CHESS960.search(variant):
        raise InputError(CHESS960)
    if variant not in _STANDARD:
        name = quoted(headers["Variant"])
        raise InputError(f"This is the variant {name}. The models know only standard chess.")


def _root(headers: dict[str, str]) -> tuple[chess.Board, str, list[str]]:
    if not headers.get("FEN", "").strip(" ?"):
        return chess.Board(), chess.STARTING_FEN, []
    board, notes = read_position(headers["FEN"])
    if re.fullmatch(r"[0-9]{1,5}", headers.get("hmvc", "")):
        board.halfmove_clock = int(headers["hmvc"])
    if re.fullmatch(r"[1-9][0-9]{0,4}", headers.get("fmvn", "")):
        board.fullmove_number = int(headers["fmvn"])
    return board, board.fen(), notes


def _play(board: chess.Board, draft: Draft) -> list[str]:
    numbers = draft.numbers[::-1]
    # Diagrams are often saved as move 1 whatever their text says, and the other way round.
    shift = 0
    if numbers and "FEN" in draft.headers:
        shift = numbers[-1].count - (board.ply() + numbers[-1].ply) // 2 - 1
    moves = []
    for ply, word in enumerate([*draft.words, None]):
        while numbers and numbers[-1].ply == ply:
            _check_number(board, numbers.pop(), shift)
        if word is None:
            break
        move = parse_move(board, word)
        if word[0] in "bB" and len(spellings(word)) > 1:
            _check_pawn_or_bishop(board, word, move, draft.words)
        if claim := _false_claim(board, word, move):
            draft.notes[f"{quoted(f'{move_number(board)} {word}')} {claim}."] = None
        moves.append(move.uci())
        board.push(move)
    return moves


def _false_claim(board: chess.Board, word: str, move: chess.Move) -> str | None:
    """A legal move with the wrong marks is the usual sign of a slip earlier in the text."""
    if "x" in word and not board.is_capture(move):
        return "is written as a capture but takes nothing"
    if "#" in word and not board.gives_checkmate(move):
        return "is written as mate but is not"
    return None


def _check_number(board: chess.Board, number: Number, shift: int) -> None:
    due = board.fullmove_number + shift
    if number.count == due and not (number.for_black and board.turn == chess.WHITE):
        return
    written = f"{number.count}{'...' if number.for_black else '.'}"
    if number.ply:
        advice = "A move is missing or repeated there."
    elif board.fen() == chess.STARTING_FEN:
        advice = "Give the game from move 1, or put the FEN of its first position before it."
    else:
        advice = "Check the side to move in the FEN."
    raise InputError(
        f"The text has “{written}” where {side_name(board.turn)}'s move {due} is due. {advice}"
    )


def _check_pawn_or_bishop(
    board: chess.Board, word: str, move: chess.Move, words: list[str]
) -> None:
    """`bxc3` is a pawn's move where pieces have capitals, and may be a bishop's where none do."""
    where = f"{move_number(board)} {word}"
    if board.piece_type_at(move.from_square) == chess.BISHOP:
        if word[0] == "b" and _has_capitals(words):
            raise InputError(f"{quoted(where)} is not legal for a pawn. A bishop is a capital B.")
        return
    bishops = board.generate_legal_moves(board.bishops, chess.BB_SQUARES[move.to_square])
    could_be_bishop = spellings(word)[1] == f"B{chess.square_name(move.to_square)}"
    if could_be_bishop and (rival := next(bishops, None)) and _ignores_case(words):
        raise InputError(
            f"{quoted(where)} could be the pawn or the bishop. Write {move.uci()} or {rival.uci()}."
        )


def _has_capitals(words: list[str]) -> bool:
    return any(word[0] in "KQRN" for word in words) and not _ignores_case(words)


def _ignores_case(words: list[str]) -> bool:
    """Whether any move has a small piece letter or a capital file."""
    return any(_CASELESS.match(word) for word in words)
