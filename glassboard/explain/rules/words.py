"""Pieces, material and scores in a player's words."""

from collections import Counter
from collections.abc import Sequence

import chess
from chess.engine import Cp, Mate, Score

from glassboard.explain import geometry as geo
from glassboard.explain.tree import Rollout, SideLine
from glassboard.game.rules import side_name

_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_EDGES = (45, 110, 280)
"""The centipawns at which a side is slightly better, clearly better and winning."""


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def kind(board: chess.Board, square: chess.Square) -> str:
    """A piece that needs no square: "the knight"."""
    return f"the {geo.kind_name(board, square)}"


def piece(board: chess.Board, square: chess.Square) -> str:
    """A piece with its square, "the knight on f3". There is only one king."""
    if board.piece_type_at(square) == chess.KING:
        return "the king"
    return f"{kind(board, square)} on {chess.square_name(square)}"


def pieces(board: chess.Board, squares: Sequence[chess.Square]) -> str:
    """Several pieces, the most valuable first."""
    return listed([piece(board, s) for s in sorted(squares, key=lambda s: -geo.value(board, s))])


def surplus(board: chess.Board, color: chess.Color) -> Counter[chess.PieceType]:
    """How many more of each kind of piece `color` has; negative where it has fewer."""
    return Counter(
        {
            k: len(board.pieces(k, color)) - len(board.pieces(k, not color))
            for k in chess.PIECE_TYPES
        }
    )


def bargain(change: Counter[chess.PieceType], queen: str = "the queen") -> str | None:
    """A change in material, "a rook for a pawn"; `None` if it is too tangled for a few words.

    A bishop offsets a knight.
    """
    got, given = +change, -change
    for mine, theirs in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        even = min(got[mine], given[theirs])
        got, given = got - Counter({mine: even}), given - Counter({theirs: even})
    if got == {chess.ROOK: 1} and given in ({chess.KNIGHT: 1}, {chess.BISHOP: 1}):
        return "the exchange"
    if len(got) > 2 or len(got) + len(given) > 3:
        return None

    def name(kind: chess.PieceType, count: int) -> str:
        if count > 1:
            return f"{number(count)} {chess.piece_name(kind)}s"
        return queen if kind == chess.QUEEN else f"a {chess.piece_name(kind)}"

    sides = (sorted(side.items(), reverse=True) for side in (got, given) if side)
    return " for ".join(listed([name(*item) for item in side]) for side in sides)


def extra_material(board: chess.Board, color: chess.Color) -> str | None:
    """The lead of `color` in material, to follow "with": "an extra rook", "a queen for a rook"."""
    if (lead := geo.lead(board, color)) <= 0:
        return None
    more = surplus(board, color)
    if (text := bargain(more, "a queen")) is None:
        return "a big lead in material" if lead >= 5 else "more material"
    if abs(more[chess.KNIGHT] + more[chess.BISHOP]) == 1:
        text = text.replace("a knight", "a piece").replace("a bishop", "a piece")
    if " for " in text:
        return text
    if " and " in text:
        return f"{text} more"
    count, name = text.split()
    return f"{'an' if count == 'a' else count} extra {name}"


def score(line: Rollout | SideLine) -> Score:
    return Cp(line.centipawns or 0) if line.mate is None else Mate(line.mate)


def edge(worth: Score) -> int:
    """From -3, lost, through 0, level, to 3, winning."""
    centipawns = worth.score(mate_score=100_000)
    steps = sum(abs(centipawns) >= least for least in _EDGES)
    return steps if centipawns > 0 else -steps


def verdict(worth: Score, color: chess.Color) -> str:
    """A score for `color` as a clause: "Black is clearly better"."""
    if not (steps := edge(worth)):
        return "the position is about equal"
    if worth.is_mate():
        return f"{side_name(color if steps > 0 else not color)} has a forced mate"
    degree = ["slightly better", "clearly better", "winning"][abs(steps) - 1]
    return f"{side_name(color if steps > 0 else not color)} is {degree}"
