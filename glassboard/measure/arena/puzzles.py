"""Puzzle runs: a model on a file of positions, scored by the file's answers and by Stockfish."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from glassboard.engine.opinion import QUICK_NODES, opinion
from glassboard.engine.search import Line
from glassboard.game import rules
from glassboard.measure.arena.entrants import Entrant, entrant, identify, needed_help
from glassboard.measure.arena.intervals import Estimate, mean
from glassboard.measure.arena.suite import Puzzle, read_suite
from glassboard.measure.arena.workers import Compute, workers
from glassboard.players.thought import DaggerInside, LcmInside, Thought
from glassboard.runtime import roster

_MOST_CENTIPAWNS = 1000
_BAND = 400
_STOCKFISH = Entrant("stockfish")


@dataclass(frozen=True)
class Metrics:
    """Each is `None` where the file or the model has nothing to measure it by."""

    solved: Estimate | None = None
    top_1: Estimate | None = None
    top_3: Estimate | None = None
    centipawn_loss: Estimate | None = None
    win_chance_error: Estimate | None = None
    blunders: Estimate | None = None
    illegal: Estimate | None = None


@dataclass(frozen=True)
class PuzzleResult:
    """A run so far. The figures come with the last one."""

    entrant: str
    total: int
    skipped: int
    """Positions that have no history, where the model needs one. `total` leaves them out."""
    tried: int = 0
    weights: str = ""
    stockfish: str = ""
    nodes: int = QUICK_NODES
    """What Stockfish may search to judge each position."""
    metrics: Metrics = Metrics()
    by_rating: dict[str, Estimate] = field(default_factory=dict)
    by_theme: dict[str, Estimate] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def solving(
    model: str,
    source: str | bytes,
    *,
    limit: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    compute: Compute | None = None,
) -> Generator[PuzzleResult, None, None]:
    """Try the first `limit` puzzles of `source`, yielding as each is done.

    `model` is an entrant, as in a match. `source` is the content of a Lichess CSV, EPD or PGN file.
    """
    solver = entrant(model, seconds, nodes)
    card = roster.seat(solver.model).card
    given, notes = read_suite(source, limit)
    puzzles = [one for one in given if one.game.from_start or not card.needs_history]
    if skipped := len(given) - len(puzzles):
        notes.append(
            f"{card.name} needs a game from its first move, so {skipped:,} of {len(given):,} "
            "positions were skipped. Give a PGN file, or a CSV with a HistoryUCI column."
        )
    result = PuzzleResult(solver.name, len(puzzles), skipped, notes=notes)
    yield result
    if not puzzles:
        return
    tried: list[tuple[Puzzle, dict[str, float]]] = []
    with workers(compute or Compute(), card.heavy) as pool:
        marks = dict(pool.each(identify, {solver, _STOCKFISH}))
        for finished in pool.each(partial(_attempt, solver), puzzles):
            tried.append(finished)
            yield replace(result, tried=len(tried))

    def average(name: str) -> Estimate | None:
        most = _MOST_CENTIPAWNS if name == "centipawn_loss" else 1
        return mean(sorted(values[name] for _, values in tried if name in values), most)

    by_theme = _solved_by(tried, lambda puzzle: puzzle.themes)
    by_rating = _solved_by(sorted(tried, key=lambda one: one[0].rating or 0), _band)
    yield replace(
        result,
        tried=len(tried),
        weights=marks[solver],
        stockfish=marks[_STOCKFISH],
        metrics=Metrics(**{name: average(name) for name in vars(Metrics())}),
        by_rating=by_rating,
        by_theme=dict(sorted(by_theme.items(), key=lambda item: (-item[1].count, item[0]))),
    )


def _attempt(solver: Entrant, puzzle: Puzzle) -> dict[str, float]:
    """The puzzle's value for each metric that applies. All but `solved` are of its first move."""
    thought = solver.move(puzzle.game)
    # Asked apart from the model's move, so that every model is held to the same favourite.
    favourite = opinion(puzzle.game).best.move
    judged = opinion(puzzle.game, [thought.move])
    verdict = judged.verdicts[thought.move]
    ranked = list(dict.fromkeys([thought.move, *(one.move for one in thought.candidates)]))
    own = next((one.win_chance for one in thought.candidates if one.move == thought.move), None)
    values = {
        "solved": _solves(solver, puzzle, thought.move),
        "top_1": thought.move == favourite,
        "top_3": favourite in ranked[:3],
        "centipawn_loss": min(_MOST_CENTIPAWNS, _clamped(judged.best) - _clamped(verdict.line)),
        "win_chance_error": None if own is None else abs(own - verdict.line.win_chance),
        "blunders": verdict.label == "blunder",
        "illegal": _illegal(thought),
    }
    return {name: float(value) for name, value in values.items() if value is not None}


def _solves(solver: Entrant, puzzle: Puzzle, move: str) -> bool | None:
    """A line must be played to its end. As on Lichess, any mate will do instead."""
    if puzzle.best or puzzle.avoid:
        return move not in puzzle.avoid and (not puzzle.best or move in puzzle.best)
    game, line = puzzle.game, puzzle.solution
    if not line:
        return None
    while move == line[0]:
        game, line = game.after(*line[:2]), line[2:]
        if not line or rules.outcome(game.board()):
            return True
        move = solver.move(game).move
    return game.after(move).board().is_checkmate()


def _illegal(thought: Thought) -> float | None:
    """How often it would break the rules if left alone. The rest only ever see legal moves."""
    if isinstance(thought.inside, LcmInside):
        return min(1.0, thought.inside.illegal_probability)
    return needed_help(thought) if isinstance(thought.inside, DaggerInside) else None


def _clamped(line: Line) -> int:
    return max(-_MOST_CENTIPAWNS, min(_MOST_CENTIPAWNS, line.score.score(mate_score=100_000)))


def _band(puzzle: Puzzle) -> list[str]:
    if puzzle.rating is None:
        return []
    start = puzzle.rating // _BAND * _BAND
    return [f"{start}–{start + _BAND - 1}"]


def _solved_by(
    tried: Iterable[tuple[Puzzle, dict[str, float]]], groups_of: Callable[[Puzzle], list[str]]
) -> dict[str, Estimate]:
    groups = defaultdict(list)
    for puzzle, values in tried:
        for group in set(groups_of(puzzle)) if "solved" in values else ():
            groups[group].append(values["solved"])
    return {group: share for group, solved in groups.items() if (share := mean(solved))}
