"""What models think, alone or beside Stockfish, as paragraphs and tables."""

from collections.abc import Iterator

import chess

from glassboard import api
from glassboard.game.notation import move_number, numbered, san
from glassboard.game.rules import side_name
from glassboard.terminal.screen import Block, Table

_CANDIDATES = 10
_LINE_PLIES = 8


def points(loss: float) -> str:
    """A loss in points of win chance; nothing for none."""
    return f"{loss * 100:.1f}" if loss >= 0.0005 else ""


def thought(result: api.Thought, board: chess.Board) -> Iterator[Block]:
    origin = f"from the book: {result.book}" if result.book else f"on {result.device}"
    move = f"{move_number(board)} {san(board, result.move)}"
    yield f"{result.model} plays {move} ({result.seconds:.1f} s, {origin})."
    shown = result.candidates[:_CANDIDATES]
    columns = {
        "Move": [san(board, one.move) for one in shown],
        ">Probability": [_percent(one.probability) for one in shown],
        f">{side_name(board.turn)}'s win chance": [_percent(one.win_chance) for one in shown],
        ">Visits": ["" if one.visits is None else str(one.visits) for one in shown],
        ">Written evaluation": [one.written_eval or "" for one in shown],
        "Line": [numbered(board, one.line[:_LINE_PLIES]) for one in shown],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    yield Table(list(filled), list(zip(*filled.values(), strict=True)))
    yield "\n".join(_inside(result))


def analysis(result: api.Analysis) -> Iterator[Block]:
    if result.outcome:
        yield f"{result.outcome}."
        return
    board = chess.Board(result.fen)
    mover = side_name(board.turn)
    yield f"{mover} to move. Win chances are {mover}'s. * marks a model's choice."
    models = [model.model for model in result.models if model.thought]
    rows = [
        (
            row.san,
            *(_cell(row.cells.get(model)) for model in models),
            _score(row.line),
            points(row.loss),
            row.label or "",
            numbered(board, row.line.moves[:_LINE_PLIES]),
        )
        for row in result.table
    ]
    headings = ["Move", *(f">{model}" for model in models), ">Stockfish", ">Loss", "", "Line"]
    yield Table(headings, rows)
    for model in result.models:
        yield from _model(model, board)
    if popular := result.popularity:
        trends = [
            (one.san, *map("{:.0%}".format, one.shares), f"tempting {one.label}" * one.tempting)
            for one in popular.moves
        ]
        yield Table(["Maia", *(f">{rating}" for rating in popular.ratings), ""], trends)


def _model(model: api.ModelAnalysis, board: chess.Board) -> Iterator[Block]:
    if not model.thought:
        yield model.refusal or ""
        return
    lines = [f"{model.name} plays {san(board, model.thought.move)}."]
    lines += [flag.text for flag in model.flags]
    lines += [*_inside(model.thought), *model.thought.notes]
    yield "\n  ".join([*lines, model.audit.summary] if model.audit else lines)
    if model.audit:
        rows = [
            (
                entry.written_eval,
                _score(entry.verdict.line) if entry.verdict else "",
                numbered(board, entry.line),
                entry.illegal or "",
            )
            for entry in model.audit.entries
        ]
        yield Table([">It wrote", ">Stockfish", "Its line", "First illegal move"], rows)


def _inside(result: api.Thought) -> Iterator[str]:
    inside = result.inside
    if isinstance(inside, api.LcmInside):
        yield f"Probability on illegal moves: {inside.illegal_probability:.1%}."
        if inside.plan:
            yield f"Moves that it expects soon: {' '.join(inside.plan)}."
    if isinstance(inside, api.LayaInside):
        yield f"Positions in its search: {inside.positions}."
    if result.trace:
        yield f"Trace: {result.trace.strip()}"


def _cell(cell: api.Cell | None) -> str:
    """The model's own number, named, since models do not all have the same kind."""
    if cell is None:
        return ""
    one = cell.candidate
    number = one.written_eval or ""
    if one.win_chance is not None:
        number = f"win {_percent(one.win_chance)}"
    elif one.probability is not None:
        number = f"p {_percent(one.probability)}"
    return f"{'* ' * cell.chosen}{number}"


def _score(line: api.Line) -> str:
    if line.mate is None:
        return _percent(line.win_chance)
    return f"{'mate' if line.mate > 0 else 'mated'} in {abs(line.mate)}"


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
