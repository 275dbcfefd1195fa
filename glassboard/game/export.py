"""Games written as PGN that Lichess, python-chess and our own reader take back whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import chess
import chess.pgn

from glassboard.game import rules
from glassboard.game.notation import one_line
from glassboard.game.record import Game

NAGS = {
    "inaccuracy": chess.pgn.NAG_DUBIOUS_MOVE,
    "mistake": chess.pgn.NAG_MISTAKE,
    "blunder": chess.pgn.NAG_BLUNDER,
}
"""PGN's code for each label: `?!`, `?` and `??`."""

_RESULTS = ("1-0", "0-1", "1/2-1/2")
_DERIVED_TAGS = ("fen", "setup", "result", "plycount", "variant")


@dataclass(frozen=True)
class Annotation:
    """What is written at one move."""

    comment: str = ""
    nag: int | None = None
    lines: list[list[str]] = field(default_factory=list)
    """Variations in legal UCI, each played instead of the move."""


def pgn(game: Game, annotations: Mapping[int, Annotation] | None = None) -> str:
    """`game` as PGN. `annotations` go by index in `game.moves`."""
    record = chess.pgn.Game()
    record.setup(game.fen)
    for name, value in game.headers.items():
        if name.lower() not in _DERIVED_TAGS:
            record.headers[name] = one_line(value)
    record.headers["Result"] = result(game)
    node: chess.pgn.GameNode = record
    for ply, move in enumerate(game.moves):
        parent, node = node, node.add_variation(chess.Move.from_uci(move))
        if annotations and (annotation := annotations.get(ply)):
            if annotation.comment:
                node.comments.append(one_line(annotation.comment))
            if annotation.nag:
                node.nags.add(annotation.nag)
            for line in annotation.lines:
                parent.add_line(map(chess.Move.from_uci, line))
    return record.accept(chess.pgn.StringExporter()) + "\n"


def result(game: Game) -> str:
    """The PGN result. Mate outranks the tag, and the tag outranks a draw that nobody claimed."""
    board = game.board()
    if any(board.legal_moves) and game.headers.get("Result") in _RESULTS:
        return game.headers["Result"]
    ended = rules.outcome(board)
    return ended.result() if ended else "*"


def title(game: Game) -> str:
    """One line that tells a game from the others in its file. It may be empty."""
    tags = {name: value for name, value in game.headers.items() if value.strip(" ?.*")}
    players = f"{tags.get('White', '?')} – {tags.get('Black', '?')}"
    parts = [
        players if "White" in tags or "Black" in tags else "",
        tags.get("Result", ""),
        tags.get("Event", tags.get("id", "")),
        tags.get("Date", "").replace(".??", ""),
    ]
    return one_line(", ".join(part[:80] for part in parts if part))
