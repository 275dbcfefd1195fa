"""Each verb's result as paragraphs and tables for a person to read."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import chess

from glassboard import api
from glassboard.game import export
from glassboard.game.notation import numbered
from glassboard.game.rules import side_name
from glassboard.terminal import minds
from glassboard.terminal.minds import points
from glassboard.terminal.screen import Block, Table
from glassboard.verbs import ModelEntry

_MARKS = {None: "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}


def report(verb: str, result: Any, game: Callable[[], api.Game]) -> Iterator[Block]:
    """`game` gives the position that was asked about, for results that do not name it."""
    yield from minds.thought(result, game().board()) if verb == "think" else _REPORTS[verb](result)
    yield "\n".join(f"Note: {note}" for note in getattr(result, "notes", []))


def doctor(models: list[ModelEntry]) -> Iterator[Block]:
    def health(model: ModelEntry) -> str:
        failed = [f"Failed “{one.name}”: {one.detail}." for one in model.checks if not one.ok]
        passed = f"Self-checks passed: {len(model.checks)}." if model.checks else ""
        return model.reason or " ".join(failed) or passed

    rows = [(m.id, m.state, m.device if m.state == "ready" else "", health(m)) for m in models]
    yield Table(["Model", "State", "Device", "Findings"], rows)


def _models(models: list[ModelEntry]) -> Iterator[Block]:
    rows = [(m.id, m.name, " ".join(filter(None, [m.summary, m.caution]))) for m in models]
    yield Table(["Id", "Name", "About"], rows)


def _reading(reading: api.Reading) -> Iterator[Block]:
    if len(reading.games) > 1:
        rows = [
            (str(number), str(len(game.moves)), export.title(game) or game.fen)
            for number, game in enumerate(reading.games, 1)
        ]
        yield Table([">Game", ">Plies", "Title"], rows)
        return
    (game,) = reading.games
    yield export.title(game)
    if game.moves:
        start = "" if game.fen == chess.STARTING_FEN else f"From {game.fen}\n"
        yield start + numbered(chess.Board(game.fen), game.moves)
    yield from _diagram(game.board())


def _diagram(board: chess.Board) -> Iterator[Block]:
    ranks = [f"{8 - index}  {rank}" for index, rank in enumerate(str(board).splitlines())]
    yield "\n".join([*ranks, "   " + " ".join(chess.FILE_NAMES)])
    yield board.fen()


def _review(review: api.Review) -> Iterator[Block]:
    rows = [
        (
            f"{move.number} {move.san}{_MARKS[move.label]}",
            f"{move.white_win_chance:.0%}",
            points(move.loss),
            f"{move.label.capitalize()}. {move.best_san} was best." if move.label else "",
        )
        for move in review.moves
    ]
    yield Table(["Move", ">White's win chance", ">Loss", "Verdict"], rows)
    totals = []
    for side, accuracy in vars(review.accuracy).items():
        if accuracy is not None:
            labels = [move.label for move in review.moves if move.side == side]
            counts = [str(sum(one == label for one in labels)) for label in _MARKS if label]
            totals.append((side.capitalize(), f"{accuracy:.0f}%", *counts))
    yield Table(["Side", ">Accuracy", ">Inaccuracies", ">Mistakes", ">Blunders"], totals)


def _rollout(rollout: api.Rollout) -> Iterator[Block]:
    if not rollout.main:
        yield "The game is over."
        return
    board = chess.Board(rollout.fen)
    yield (
        f"A {'sharp' if rollout.sharp else 'quiet'} position. "
        f"{side_name(board.turn)}'s win chance in the main line is {rollout.win_chance:.0%}."
    )
    rows = [("Main line", numbered(board, rollout.main))]
    for side in rollout.sides:
        start = api.Game(rollout.fen, rollout.main[: side.ply]).board()
        whose = "Stockfish" if side.probability is None else f"Maia, {side.probability:.0%}"
        rows.append((whose, numbered(start, side.moves)))
    yield Table(["Line", "Moves"], rows)


def _explanation(explanation: api.Explanation) -> Iterator[Block]:
    yield explanation.text
    yield from list(_rollout(explanation.rollout))[1:]
    calls = [(call.name, call.arguments, call.result) for call in explanation.tool_calls]
    yield Table(["Tool", "Arguments", "Result"], calls)
    if explanation.model:
        yield (
            f"Sentences of {explanation.model} that failed the check: "
            f"{explanation.mended} mended, {explanation.dropped} dropped."
        )


def _sentences(sentences: list[api.Sentence]) -> Iterator[Block]:
    rows = [("ok" if one.ok else "FALSE", one.sentence, one.reason) for one in sentences]
    yield Table(["Check", "Sentence", "Reason"], rows) if rows else "The text has no sentences."


def _position(position: api.Position) -> Iterator[Block]:
    yield from _diagram(chess.Board(position.fen))
    in_check = ", in check" if position.check else ""
    yield f"{position.outcome or f'{position.turn.capitalize()} to move{in_check}'}."
    yield Table(
        ["Colour", "Piece", "Square"], [(p.color, p.piece, p.square) for p in position.pieces]
    )


def _findings(findings: list[api.Finding]) -> Iterator[Block]:
    rows = [(one.motif, " ".join(one.squares), "yes" if one.matters else "no") for one in findings]
    yield Table(["Motif", "Squares", "Matters"], rows) if rows else "None found."


def _legal_moves(moves: list[api.LegalMove]) -> Iterator[Block]:
    rows = [(move.san, move.move) for move in moves]
    yield Table(["SAN", "UCI"], rows) if rows else "No legal moves."


def _control(control: api.Control) -> Iterator[Block]:
    def named(pieces: Iterable[Any]) -> str:
        return ", ".join(f"{p.color} {p.piece} on {p.square}" for p in pieces if p) or "none"

    yield (
        f"On {control.square}: {named([control.occupant])}\n"
        f"Attackers: {named(control.attackers)}\n"
        f"Defenders: {named(control.defenders)}\n"
        f"Held back by a pin: {named(control.pinned)}"
    )


_REPORTS: dict[str, Callable[[Any], Iterator[Block]]] = {
    "read": _reading,
    "analyse": minds.analysis,
    "review": _review,
    "rollout": _rollout,
    "explain": _explanation,
    "check_text": _sentences,
    "get_piece_positions": _position,
    "check_motif": _findings,
    "get_legal_moves": _legal_moves,
    "get_attackers": _control,
    "models": _models,
}
