"""The rollout as a result: a main line with side lines. Moves are UCI strings."""

from dataclasses import dataclass
from typing import Literal

from glassboard.game import export
from glassboard.game.notation import san
from glassboard.game.record import Game
from glassboard.game.scale import Label


@dataclass(frozen=True)
class SideLine:
    """An alternative to `main[ply]`, scored for the side that plays its first move."""

    ply: int
    moves: list[str]
    kind: Literal["human", "best"]
    """Maia's move and its refutation, or what Stockfish prefers to a move that was asked about."""
    probability: float | None
    """How often Maia expects the first move of a human line."""
    win_chance: float
    centipawns: int | None
    mate: int | None


@dataclass(frozen=True)
class Rollout:
    """The lines that a person needs to see in the position `fen`, scored for the side to move."""

    fen: str
    main: list[str]
    """Empty in a finished game."""
    sides: list[SideLine]
    sharp: bool
    """Whether the position's worth shows only after calculation."""
    pgn: str
    win_chance: float
    centipawns: int | None
    mate: int | None
    """Moves to mate: positive when the side to move gives it, 0 when it is mated already."""
    asked: bool
    """Whether `main[0]` is the reader's move rather than a recommendation."""
    loss: float
    """The win chance that the reader's move gives up."""
    label: Label | None
    rating: int | None
    """The rating of the Maia that chose human moves; `None` where there was none."""
    notes: list[str]

    def lines(self) -> list[list[str]]:
        """Every line in full from `fen`, the main line first."""
        return [self.main, *(self.main[: side.ply] + side.moves for side in self.sides)]


def pgn(rollout: Rollout) -> str:
    """The tree as a PGN game that starts at `rollout.fen`, saying where each side line is from."""
    game = Game(rollout.fen, rollout.main, {"Event": "Glassboard rollout"})
    annotations = {}
    for ply in range(len(rollout.main)):
        sides = [side for side in rollout.sides if side.ply == ply]
        board = game.until(ply).board()
        comment = " ".join(
            _source(side, san(board, side.moves[0]), rollout.rating) for side in sides
        )
        nag = export.NAGS[rollout.label] if rollout.label and not ply else None
        annotations[ply] = export.Annotation(comment, nag, [side.moves for side in sides])
    return export.pgn(game, annotations)


def _source(side: SideLine, move: str, rating: int | None) -> str:
    if side.probability is None:
        return f"Stockfish prefers {move}."
    return f"Maia {rating} plays {move} {side.probability:.0%} of the time."
