"""The board tools as an LLM sees them: short schemas in, short sentences out."""

import json
from collections.abc import Callable

from pydantic import BaseModel, ConfigDict, ValidationError

from glassboard.errors import InputError
from glassboard.explain import board_tools
from glassboard.explain.answer import ToolCall
from glassboard.explain.board_tools import Placed
from glassboard.explain.llm import facts
from glassboard.explain.llm.chat import Call, Message
from glassboard.explain.motifs import MOTIFS
from glassboard.game.record import Game

_SHOWN = 500
_MOST_FINDINGS = 8


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    moves: list[str] | str | None = None
    motifs: list[str] | str | None = None
    square: str | None = None


def run(game: Game, call: Call) -> ToolCall:
    """Answer a call. A bad one gets an error that says how to put it right."""
    try:
        if call.name not in _TOOLS:
            raise InputError(f"Call one of {', '.join(_TOOLS)}, with its arguments as JSON.")
        try:
            arguments = _Arguments.model_validate_json(call.arguments.strip() or "{}")
        except ValidationError:
            example = json.dumps({"moves": ["e4", "e5"], "square": "e5"})
            raise InputError(f"Give the arguments as JSON like {example}, and no FEN.") from None
        result, ok = _TOOLS[call.name][0](game, arguments), True
    except InputError as error:
        result, ok = f"Error: {error}", False
    return ToolCall(call.name[:_SHOWN], call.arguments[:_SHOWN], result, ok)


def _positions(game: Game, asked: _Arguments) -> str:
    return facts.position(board_tools.board_after(game, asked.moves or []))


def _motifs(game: Game, asked: _Arguments) -> str:
    moves = asked.moves or []
    board = board_tools.board_after(game, moves)
    found = board_tools.check_motif(game, moves, asked.motifs, asked.square)
    # In a broad answer, a small model takes every harmless pattern for a tactic.
    if not asked.square and len({finding.motif for finding in found}) > 1:
        found = [finding for finding in found if finding.matters]
    found.sort(key=lambda finding: not finding.matters)
    told = [
        facts.finding(board, finding) + ("." if finding.matters else " (wins nothing).")
        for finding in found[:_MOST_FINDINGS]
    ]
    return " ".join(told) or "No tactic that matters."


def _legal(game: Game, asked: _Arguments) -> str:
    moves = board_tools.get_legal_moves(game, asked.moves or [], asked.square)
    return ", ".join(move.san for move in moves) or "No legal move."


def _attackers(game: Game, asked: _Arguments) -> str:
    def names(pieces: list[Placed]) -> str:
        return ", ".join(f"{p.color} {p.piece} on {p.square}" for p in pieces) or "nothing"

    control = board_tools.get_attackers(game, asked.square or "", asked.moves or [])
    square = names([control.occupant]) if control.occupant else f"{control.square} (empty)"
    pinned = f" Pinned, so not counted: {names(control.pinned)}." if control.pinned else ""
    return (
        f"{square}: attacked by {names(control.attackers)}; "
        f"defended by {names(control.defenders)}.{pinned}"
    )


_STRINGS = {"type": "array", "items": {"type": "string"}}
_PARAMETERS = {"moves": _STRINGS, "motifs": _STRINGS, "square": {"type": "string"}}
_TOOLS: dict[str, tuple[Callable[[Game, _Arguments], str], str, list[str]]] = {
    "get_piece_positions": (_positions, "Where the pieces stand after moves.", ["moves"]),
    "check_motif": (_motifs, f"Finds after moves: {', '.join(MOTIFS)}.", [*_PARAMETERS]),
    "get_legal_moves": (_legal, "The legal moves after moves.", ["moves"]),
    "get_attackers": (_attackers, "Who attacks and defends a square.", ["moves", "square"]),
}
SCHEMAS: list[Message] = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": description,
            "parameters": {
                "type": "object",
                "properties": {parameter: _PARAMETERS[parameter] for parameter in parameters},
            },
        },
    }
    for name, (_, description, parameters) in _TOOLS.items()
]
