"""What a sentence says, before any board is looked at: moves in order, and claims about them."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

import chess

from glassboard.explain import geometry as geo
from glassboard.explain.checker.pieces import Piece

FOCUS = -1
"""In place of a step's index: the move that the text was last talking about ("this move")."""

Actor = Piece | int
"""Who does something: a piece, a side (a piece of any kind), or the step with this index."""


class Reach(IntEnum):
    """How far from the board under discussion something may come true."""

    NOW = auto()
    LATER = auto()
    """Further down the rollout."""
    POSSIBLE = auto()
    """That, or after any one move by either side."""


class Link(Enum):
    """How a move stands to the one named before it."""

    FREE = auto()
    NEXT = auto()
    AFTER = auto()
    SAME = auto()


class Mood(Enum):
    STATED = auto()
    MENTIONED = auto()
    """Prevented, avoided or asked about: it need not be legal."""
    ILLEGAL = auto()
    UNPLAYABLE = auto()
    """Said to be illegal or to lose material: "cannot take"."""


@dataclass
class Step:
    """A move, in notation or in words, at `sentence[start:end]`."""

    start: int
    end: int
    piece: Piece = field(default_factory=Piece)
    to: chess.Bitboard = chess.BB_ALL
    victim: Piece | None = None
    promotion: Piece | None = None
    castles: bool = False
    sign: str = ""
    """"+" or "#"."""
    number: int | None = None
    written: bool = False
    """In notation, not in words."""
    link: Link = Link.FREE
    same_as: int = FOCUS
    mood: Mood = Mood.STATED
    reach: Reach = Reach.NOW
    threat: bool = False

    def fits(self, board: chess.Board, move: chess.Move) -> bool:
        """Whether a legal move is the one described."""
        if not self.to & chess.BB_SQUARES[move.to_square]:
            return False
        if self.castles and not board.is_castling(move):
            return False
        if self.promotion and (
            not move.promotion or self.promotion.kind not in (None, move.promotion)
        ):
            return False
        if self.victim and not (
            board.is_capture(move) and geo.victim_square(board, move) in self.victim.squares(board)
        ):
            return False
        if move.from_square not in self.piece.squares(board):
            return False
        if self.sign == "#":
            return board.gives_checkmate(move)
        return not self.sign or board.gives_check(move)


@dataclass
class Claim:
    """A relation said to hold, at `sentence[start:end]`."""

    start: int
    end: int
    relation: str
    actors: list[Actor]
    """The grammar may leave several candidates; one is enough."""
    targets: list[Piece] = field(default_factory=list)
    behind: Piece | None = None
    number: int | None = None
    anchor: int | None = None
    """The last step named before it."""
    means: int | None = None
    """The step by which it is done: "White attacks the queen with Re1"."""
    pinned_down: bool = False
    """Whether only the board after the anchor will do, not those before it too."""
    reach: Reach = Reach.NOW
    negated: bool = False


@dataclass
class Mention:
    """A piece or square named at `sentence[start:end]`."""

    start: int
    end: int
    piece: Piece
    anchor: int | None
    assumed: bool
    """Whether the sentence is false unless the piece is on some board that it talks about."""


@dataclass
class Reading:
    steps: list[Step] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    present: bool = False
    """It says "now" or "in this position"."""
    future: bool = False
