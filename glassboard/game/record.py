"""A game as the whole program passes it round: a root position plus moves."""

from dataclasses import dataclass, field, replace
from typing import Self

import chess

MAX_PLIES = 2000


@dataclass(frozen=True)
class Game:
    """A valid root `fen` and the legal UCI `moves` played from it, castling spelt `e1g1`.

    The constructor trusts its arguments. Text from outside goes through `glassboard.game.read`.
    """

    fen: str = chess.STARTING_FEN
    moves: list[str] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, board: chess.Board) -> Self:
        """The game that led to `board`, as far back as its move stack goes."""
        return cls(board.root().fen(), [move.uci() for move in board.move_stack])

    @property
    def key(self) -> tuple[str, ...]:
        """A cache key. It holds the history, on which repetition and some models depend."""
        return (self.fen, *self.moves)

    @property
    def from_start(self) -> bool:
        """Whether the moves go all the way back to the initial position."""
        return self.fen.split()[:4] == chess.STARTING_FEN.split()[:4]

    def board(self) -> chess.Board:
        """A new board at the end of the game, with the history on its move stack."""
        board = chess.Board(self.fen)
        for move in self.moves:
            board.push(chess.Move.from_uci(move))
        return board

    def after(self, *moves: str) -> Self:
        """This game continued by `moves`, which the caller knows to be legal."""
        return replace(self, moves=[*self.moves, *moves])

    def until(self, ply: int) -> Self:
        """The first `ply` moves of this game."""
        return replace(self, moves=self.moves[:ply])
