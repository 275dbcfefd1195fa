"""A tokenizer that reads a question in about 40 tokens: two for the move and one for each piece.

It drops the fixed words, and marks each piece with its colour and with the side to move. It knows
no chess: every token restates a part of the text.
"""

from collections.abc import Iterator
from itertools import product

import chess
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from training.embedding import Traits, move_traits, square_traits
from training.moves import MOVES, mirrored

SPECIAL = {name: f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}

_REWRITES = [
    # An option needs no words: its marker's place says which level it is.
    (r"^ level .*", ""),
    # score question: white plays exd8=Q# (pawn e7-d8, takes rook, promotes to queen, check). Win...
    (r"#.*\Kcheck", "mate"),
    (r"^score question: |\)\. Win chance.*|, promotes to \w+", ""),
    (r" plays [^ =]+|[+#](?= \()", ""),
    (r" \(|(?<=[a-z]) (?=[a-h][1-8]-)", ":"),
    (r"-[a-h][1-8]\K", " and"),
    (r", (takes )?(?=[a-z])", ":"),
    # {"to_move": "white", "white": "Kg1 Pf2", "black": "Kg8", "castling": "-", "en_passant": "-"}
    (r'(?=[KQRBNP][a-h][1-8].*"black":)', "W"),
    (r'(?<!W)(?=[KQRBNP][a-h][1-8].*"castling")', "B"),
    (r'(?<=^\{"to_move": "white.{1,300})(?=[WB][KQRBNP][a-h][1-8])', "w"),
    (r"(?<=[ \"])(?=[WB][KQRBNP][a-h][1-8])", "b"),
    (r'^\{"to_move": "\w+"|"(white|black)":|"castling".*|[",]', ""),
]


def piece_token(mover: chess.Color, letter: str, square: chess.Square) -> str:
    """Such as `wBQd8`: White is to move, and Black's queen is on d8."""
    return f"{'bw'[mover]}{'BW'[letter.isupper()]}{letter.upper()}{chess.SQUARE_NAMES[square]}"


def move_token(mover: chess.Color, kind: chess.PieceType, move: chess.Move) -> str:
    """Such as `white:knight:g1-f3`, or `black=Q:pawn:e2-e1`."""
    promotion = f"={chess.piece_symbol(move.promotion).upper()}" if move.promotion else ""
    path = f"{chess.SQUARE_NAMES[move.from_square]}-{chess.SQUARE_NAMES[move.to_square]}"
    return f"{chess.COLOR_NAMES[mover]}{promotion}:{chess.piece_name(kind)}:{path}"


def vocabulary() -> dict[str, Traits]:
    """Every token with its traits. Traits are seen from the mover's side of the board, so a
    position and its colour-mirror image train the same vectors."""
    tokens: dict[str, Traits] = {token: [token] for token in SPECIAL.values()}
    for taken, check in product(["", *chess.PIECE_NAMES[1:6]], ["", "check", "mate"]):
        tokens[":".join(filter(None, ["and", taken, check]))] = [("takes", taken), ("gives", check)]
    for letter, square in product("KQRBNPkqrbnp", chess.SQUARES):
        traits = [letter, letter.isupper(), (letter, square), *square_traits("on", square)]
        tokens[piece_token(chess.WHITE, letter, square)] = traits
        tokens[piece_token(chess.BLACK, letter.swapcase(), chess.square_mirror(square))] = traits
    for kind, move in _whites_moves():
        traits = [kind, (kind, "from", move.from_square), (kind, "to", move.to_square)]
        traits += move_traits(move)
        tokens[move_token(chess.WHITE, kind, move)] = traits
        tokens[move_token(chess.BLACK, kind, mirrored(move))] = traits
    return tokens


def build() -> PreTrainedTokenizerFast:
    ids = {token: number for number, token in enumerate(vocabulary())}
    tokenizer = Tokenizer(models.WordLevel(ids, SPECIAL["unk"]))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(pattern), text) for pattern, text in _REWRITES]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    named = {f"{name}_token": token for name, token in SPECIAL.items()}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **named)


def _whites_moves() -> Iterator[tuple[chess.PieceType, chess.Move]]:
    for kind, move in product(chess.PIECE_TYPES, map(chess.Move.from_uci, MOVES)):
        start, end = move.from_square, move.to_square
        board = chess.BaseBoard.empty()
        board.set_piece_at(start, chess.Piece(kind, chess.WHITE))
        reaches = end in board.attacks(start)
        if kind == chess.PAWN:
            reaches |= end - start == 8 or (end - start == 16 and start // 8 == 1)
        if kind == chess.KING:
            reaches |= move.uci() in ("e1g1", "e1c1")
        if reaches and bool(move.promotion) == (kind == chess.PAWN and end // 8 == 7):
            yield kind, move
