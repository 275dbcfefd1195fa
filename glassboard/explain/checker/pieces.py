"""A piece as a sentence describes it ("Black's undefended a7 rook"), and the squares that fit."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import chess

from glassboard.explain import geometry as geo
from glassboard.game import exchange


@dataclass(frozen=True)
class Piece:
    """Whatever the sentence leaves open fits anything: `Piece()` is "it"."""

    kind: chess.PieceType | None = None
    color: chess.Color | None = None
    within: chess.Bitboard = chess.BB_ALL
    states: tuple[str, ...] = ()
    count: int = 1
    definite: bool = False
    """Whether the wording takes for granted that there is such a piece."""
    bare: bool = False
    """A square named alone, which may be empty."""

    def squares(self, board: chess.Board) -> list[chess.Square]:
        mask = self.within if self.bare else self.within & board.occupied
        if self.color is not None:
            mask &= board.occupied_co[self.color]
        return [
            square
            for square in chess.SquareSet(mask)
            if self.kind in (None, board.piece_type_at(square))
            and all(board.piece_at(square) and STATES[name](board, square) for name in self.states)
        ]

    def stands(self, board: chess.Board) -> bool:
        return len(self.squares(board)) >= self.count

    @property
    def placed(self) -> bool:
        return self.within != chess.BB_ALL


def _defended(board: chess.Board, square: chess.Square) -> bool:
    return board.is_attacked_by(geo.owner(board, square), square)


def _undefended(board: chess.Board, square: chess.Square) -> bool:
    return not geo.guards(board, geo.owner(board, square), square)


def _hanging(board: chess.Board, square: chess.Square) -> bool:
    return geo.prize(board, square) > 0


def _pinned(board: chess.Board, square: chess.Square) -> bool:
    return any(front == square for _, front, _ in pins(board))


def pins(board: chess.Board) -> list[tuple[chess.Square, chess.Square, chess.Square]]:
    """Pinner, pinned and what is behind: a dearer piece, or one that would then be lost."""
    return [
        (slider, front, back)
        for slider, front, back in geo.x_rays(board)
        if geo.value(board, back) > geo.value(board, front)
        or (
            geo.value(board, back) == geo.value(board, front)
            and geo.prize(geo.without(board, front), back, by=slider)
        )
    ]


def _trapped(board: chess.Board, square: chess.Square) -> bool:
    own = geo.on_turn(board, geo.owner(board, square))
    moves = own.generate_legal_moves(chess.BB_SQUARES[square])
    return all(exchange.gain(own, move) < 0 for move in moves)


def _pawns(board: chess.Board, square: chess.Square, *, own: bool) -> list[tuple[int, int]]:
    """For each other pawn of one side: how many files away it is, and how many ranks ahead."""
    color = geo.owner(board, square)
    forward = 1 if color == chess.WHITE else -1
    return [
        (
            abs(chess.square_file(pawn) - chess.square_file(square)),
            (chess.square_rank(pawn) - chess.square_rank(square)) * forward,
        )
        for pawn in board.pieces(chess.PAWN, color == own)
        if pawn != square
    ]


STATES: dict[str, Callable[[chess.Board, chess.Square], bool]] = {
    **dict.fromkeys(["undefended", "unprotected", "unguarded"], _undefended),
    **dict.fromkeys(["defended", "protected"], _defended),
    **dict.fromkeys(["hanging", "en prise"], _hanging),
    "loose": lambda board, square: _undefended(board, square) or _hanging(board, square),
    "pinned": _pinned,
    "non-pawn": lambda board, square: board.piece_type_at(square) != chess.PAWN,
    "trapped": _trapped,
    "passed": lambda b, s: not any(f < 2 and r > 0 for f, r in _pawns(b, s, own=False)),
    "isolated": lambda b, s: (
        b.piece_type_at(s) != chess.PAWN or all(f != 1 for f, _ in _pawns(b, s, own=True))
    ),
    "doubled": lambda b, s: (
        b.piece_type_at(s) != chess.PAWN or any(f == 0 for f, _ in _pawns(b, s, own=True))
    ),
    "light-square": lambda _, square: square in chess.SquareSet(chess.BB_LIGHT_SQUARES),
    "dark-square": lambda _, square: square in chess.SquareSet(chess.BB_DARK_SQUARES),
}

NUMBERS = {"a": 1, "an": 1, "one": 1, "both": 2, "two": 2, "three": 3, "four": 4, "five": 5}
KINDS = {chess.piece_name(kind): kind for kind in chess.PIECE_TYPES}
COLORS = {"white": chess.WHITE, "black": chess.BLACK}
SQUARE = r"[a-h][1-8]\b"
_RANKS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
_ADJECTIVES = (
    "own|enemy|opposing|opponent's|friendly|remaining|other|last|lone|only|whole|full|free|clean|"
    "key|strong|powerful|weak|vulnerable|exposed|central|active|passive|important|valuable|"
    "crucial|minor|major|now|advanced|backward|"
    "(?<=the )(?:attacking|defending|checking)|poor|bad|good|"
    "centrali[sz]ed|well-placed|uncastled|castled|kingside|queenside|new"
)
_STATE_WORDS = "|".join(name.replace("-square", "[- ]squared?") for name in STATES)
_PLACE = (
    rf"(?:(?:currently|still|now|sitting|standing|located|placed|positioned) )?(?:on|at|from) "
    rf"(?:(?:the )?(?:square )?{SQUARE}(?![-x])(?: square)?|the (?:open )?[a-h][- ]file"
    rf"|the (?:{'|'.join(_RANKS)}|[1-8](?:st|nd|rd|th)|back) rank)"
)
PATTERN = (
    r"(?:(?:the|an?|his|her|its|their|your|this|that|any|both(?: of)?|one|two|three|four|five) )*"
    rf"(?:(?:(?:white|black)(?:'s)?|two|{_ADJECTIVES}|{_STATE_WORDS}) )*(?:[a-h][1-8]?[- ])?"
    rf"(?:(?:{'|'.join(KINDS)}|piece)s(?: (?:on|at) {SQUARE}(?:,? (?:and )?{SQUARE})+|\b)"
    rf"|(?:{'|'.join(KINDS)}|piece)\b)(?!'s\b|-)(?: {_PLACE}| \((?:on )?{SQUARE}\))?"
)


def describe(phrase: str) -> Piece:
    """The piece meant by a lower-case phrase that matches `PATTERN`."""
    words = re.findall(r"\w+", phrase)
    noun = next(word for word in words if word.removesuffix("s") in (*KINDS, "piece"))
    squares = re.findall(SQUARE, phrase)
    color = next((COLORS[word] for word in words if word in COLORS), None)
    spelt = re.sub(r"[- ]squared?\b", "-square", phrase)
    count = max(len(squares), *(NUMBERS.get(word, 1) for word in words)) if noun[-1] == "s" else 1
    vague = words[0] in ("a", "an", "any") or (words[0] == noun and not squares)
    return Piece(
        KINDS.get(noun.removesuffix("s")),
        color,
        region(phrase),
        tuple(name for name in STATES if re.search(rf"\b{name}\b", spelt)),
        count,
        definite=not vague,
    )


def region(phrase: str) -> chess.Bitboard:
    """The squares, file or rank that a lower-case phrase names; the whole board if none."""
    if squares := re.findall(rf"\b{SQUARE}", phrase):
        return int(chess.SquareSet(chess.parse_square(square) for square in squares))
    if file := re.search(r"\b([a-h])(?:-| file)|\b([b-h]) pawn", phrase):
        return chess.BB_FILES["abcdefgh".index(file[1] or file[2])]
    if rank := re.search(r"(\w+) rank", phrase):
        word = "1" if rank[1] == "back" else rank[1]
        index = _RANKS.index(word) if word in _RANKS else int(word[0]) - 1
        # Each side counts ranks from its own end.
        return chess.BB_RANKS[index] | chess.BB_RANKS[7 - index]
    return chess.BB_ALL
