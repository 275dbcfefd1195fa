"""A sentence as tokens: moves, pieces, the verbs of chess, and the small words that join them."""

import re
from dataclasses import dataclass, field

import chess

from glassboard.explain.checker import pieces
from glassboard.explain.checker.lexicon import LEXICON
from glassboard.explain.checker.pieces import Piece
from glassboard.explain.checker.reading import Step

SAN = (
    r"(?:[KQRBN][a-h]?[1-8]?[-x]?[a-h][1-8]|(?:[a-h][1-8][-x]?|[a-h]x)?[a-h][1-8](?:=?[QRBNqrbn])?"
    r"|[O0]-[O0](?:-[O0])?)[+#]?"
)
_MOVE = re.compile(
    r"(?:(?P<number>\d{1,4})?(?P<dots>\. ?(?:\.\.\.|…)|…|(?(number)\.{1,3}|\.\.\.)) *)?"
    rf"(?P<san>{SAN})(?![\w-])[!?]*"
)
_PARTS = re.compile(r"([KQRBN])?([a-h])??([1-8])?([-x])?([a-h][1-8])=?([QRBNqrbn])?[+#]?")
# One character for one, so that offsets into the sentence stay right.
PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞’–‑×\u00a0*_`", "KQRBNKQRBN'--x    ")
_WORDS = [(kind, re.compile(rf"(?:{words})(?![\w])")) for kind, words in LEXICON.items()]
_OTHER = re.compile(r"(?P<comma>[,()])|(?P<break>[;:—]|- )|(?P<word>[\w'-]+)|.", re.DOTALL)


@dataclass(frozen=True)
class Token:
    kind: str
    start: int = 0
    end: int = 0
    text: str = ""
    """In lower case."""
    relation: str = ""
    piece: Piece = field(default_factory=Piece)
    step: Step | None = None


def tokens(sentence: str) -> list[Token]:
    """The tokens of a sentence, without the adverbs that change nothing."""
    plain = sentence.translate(PLAIN)
    lower = "".join(letter.lower()[0] for letter in plain)
    found: list[Token] = []
    at = 0
    while at < len(plain):
        if plain[at].isspace():
            at += 1
            continue
        token = _token(plain, lower, at)
        at = token.end
        if token.kind != "skip":
            found.append(token)
    return found


def _token(plain: str, lower: str, at: int) -> Token:
    move = _MOVE.match(plain, at)
    if (
        move
        and (move["dots"] or len(move["san"]) > 2)
        and not lower.startswith(" diag", move.end())
    ):
        step = written(move["san"], move.start("san"), move["number"], move["dots"])
        return Token("move", at, move.end(), lower[at : move.end()], step=step)
    for name, pattern in _WORDS:
        if match := pattern.match(lower, at):
            kind, _, relation = name.partition(":")
            return Token(kind, at, match.end(), match[0], relation, _piece(kind, match[0]))
    other = _OTHER.match(lower, at)
    assert other
    return Token(other.lastgroup or "skip", at, other.end(), other[0])


def _piece(kind: str, text: str) -> Piece:
    if kind == "piece":
        return pieces.describe(text)
    if kind == "square":
        return Piece(within=pieces.region(text), bare=True)
    return Piece(color=next((c for name, c in pieces.COLORS.items() if name in text), None))


def written(san: str, start: int, number: str | None = None, dots: str | None = None) -> Step:
    """The step for a move in notation. Three dots make it Black's."""
    color = chess.BLACK if dots not in (None, ".") else None
    step = Step(start, start + len(san), written=True, number=int(number) if number else None)
    step.sign = san[-1] if san[-1] in "+#" else ""
    if not (parts := _PARTS.fullmatch(san)):
        step.piece, step.castles = Piece(color=color), True
        step.to = chess.BB_FILE_C if san.count("-") == 2 else chess.BB_FILE_G
        return step
    letter, file, rank, join, target, promotion = parts.groups()
    origin = chess.BB_FILES["abcdefgh".index(file)] if file else chess.BB_ALL
    origin &= chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL
    step.to = chess.BB_SQUARES[chess.parse_square(target)]
    if letter or (file and rank):
        step.piece = Piece(_kind(letter) if letter else None, color, origin)
    else:
        step.piece = Piece(chess.PAWN, color, origin if file else pieces.region(f"{target[0]}-"))
    step.victim = Piece() if join == "x" else None
    step.promotion = Piece(_kind(promotion)) if promotion else None
    return step


def _kind(letter: str) -> chess.PieceType:
    return chess.Piece.from_symbol(letter).piece_type


def about_chess(sentence: str) -> bool:
    """Whether a sentence names a move, a square, a piece, a side or a tactic."""
    kinds = {token.kind for token in tokens(sentence)}
    return bool(kinds & {"move", "square", "piece", "side", "motif", "mate"})
