"""The commands that measure models: `match`, `puzzles`, and `rate`, which runs the two together."""

import argparse
import sys
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from glassboard import api
from glassboard.errors import InputError, ModelUnavailable
from glassboard.game.read import MAX_BYTES
from glassboard.paths import ASSETS
from glassboard.terminal import figures, screen
from glassboard.verbs import as_json

T = TypeVar("T")

AddCommand = Callable[[str, str, Callable[[argparse.Namespace], int]], argparse.ArgumentParser]

_POSITIONS = ASSETS / "positions.pgn"
_ENTRANT = "A model's id, with any settings: maia-1500, stockfish:1500, laya:nodes=32."


def add_commands(command: AddCommand) -> None:
    match = command("match", "Play paired games, and rate the players.", _match)
    match.add_argument("first", metavar="A", help=_ENTRANT)
    match.add_argument("second", metavar="B", nargs="?", help="Without B, A is only rated.")
    match.add_argument("--no-rating", action="store_true", help="Play only A against B.")
    match.add_argument("--openings", type=Path, metavar="FILE", help="PGN or EPD. Default: ours.")
    match.add_argument("--pgn", metavar="FILE", help="Where games are kept and resumed from.")

    puzzles = command("puzzles", "Score a model on puzzles or positions.", _puzzles)
    puzzles.add_argument("model", metavar="MODEL", help=_ENTRANT)
    puzzles.add_argument("file", metavar="FILE", type=Path, help="Lichess CSV, EPD or PGN.")

    rate = command("rate", "Measure models as ours were, for the Models tab.", _rate)
    rate.add_argument("models", metavar="MODEL", nargs="+")
    rate.add_argument("--puzzles", type=Path, metavar="FILE", help="Also solve these.")
    rate.add_argument("--folder", type=Path, default=Path(), help="Where the games are kept.")

    for parser in (match, rate):
        words = f"Games head to head, and as many for each rating. Default: {api.GAMES}."
        parser.add_argument("--games", type=int, default=api.GAMES, help=words)
    for parser in (puzzles, rate):
        parser.add_argument("--limit", type=int, help="Try only so many positions of a file.")
    for parser in (match, puzzles):
        parser.add_argument("--seconds", type=float, help="Time for a move. Default: no search.")
        parser.add_argument("--nodes", type=int, help="Positions searched for a move.")
        parser.add_argument("--record", action="store_true", help="Show it in the Models tab.")
    for parser in (match, puzzles, rate):
        parser.add_argument("--jobs", type=int, help="Tasks at once. Default: one a core.")
        parser.add_argument("--dask", metavar="ADDRESS", help="Run on this Dask cluster.")
        parser.add_argument("--ray", metavar="ADDRESS", help="Run on this Ray cluster.")
        parser.add_argument("--json", action="store_true", help="Print the result as JSON.")


def _match(options: argparse.Namespace) -> int:
    result = _play(
        api.matching(
            options.first,
            options.second,
            games=options.games,
            seconds=options.seconds,
            nodes=options.nodes,
            rated=not options.no_rating,
            book=options.openings and _head(options.openings),
            pgn=options.pgn,
            compute=_compute(options),
        )
    )
    print(as_json(result)) if options.json else screen.show(figures.match(result))
    if options.record and not result.ratings:
        raise InputError("There is nothing to record: nobody was rated.")
    for rating in result.ratings if options.record else ():
        screen.warn(f"Recorded {rating.entrant} in {api.record(rating)}.")
    return 0


def _puzzles(options: argparse.Namespace) -> int:
    result = _solve(options.model, options.file, options, options.seconds, options.nodes)
    print(as_json(result)) if options.json else screen.show(figures.puzzles(result))
    if options.record:
        screen.warn(f"Recorded {result.entrant} in {api.record(result, options.file.name)}.")
    return 0


def _rate(options: argparse.Namespace) -> int:
    """Each figure is recorded as soon as it is known. A missing model does not stop the others."""
    if not options.folder.is_dir():
        raise InputError(f"{options.folder} is not a folder.")
    models = [api.entrant(text).model for text in options.models]
    missing = []
    for model, text in zip(models, options.models, strict=True):
        try:
            for file in filter(None, [options.puzzles, _POSITIONS]):
                solved = _solve(text, file, options)
                screen.warn(*solved.notes)
                if solved.tried:
                    api.record(solved, file.name)
            pgn = options.folder / f"{solved.entrant.replace(':', '-')}-{solved.weights}.pgn"
            played = _play(
                api.matching(text, games=options.games, pgn=pgn, compute=_compute(options))
            )
            screen.warn(*played.notes, f"Recorded {model} in {api.record(played.ratings[0])}.")
        except ModelUnavailable as error:
            missing.append(str(error))
    rows = {model: row for model, row in api.figures().items() if model in models}
    print(as_json(rows)) if options.json else screen.show([figures.table(rows)])
    if missing:
        raise ModelUnavailable(" ".join(missing))
    return 0


def _play(games: Generator[api.MatchResult, None, None]) -> api.MatchResult:
    return _follow(games, lambda so_far: so_far.latest and figures.game_progress(so_far))


def _solve(
    model: str,
    file: Path,
    options: argparse.Namespace,
    seconds: float | None = None,
    nodes: int | None = None,
) -> api.PuzzleResult:
    def progress(so_far: api.PuzzleResult) -> str:
        due = sys.stderr.isatty() or so_far.tried % 50 == 0
        under_way = 0 < so_far.tried < so_far.total
        return f"{so_far.entrant}: {so_far.tried:,} of {so_far.total:,}" * (due and under_way)

    run = api.solving(
        model,
        _head(file),
        limit=options.limit,
        seconds=seconds,
        nodes=nodes,
        compute=_compute(options),
    )
    return _follow(run, progress)


def _follow(results: Generator[T, None, None], progress: Callable[[T], str]) -> T:
    """The last result. Progress goes to a terminal's spinner, or else line by line to the log."""
    with closing(results), screen.status("Loading") as spin:
        for result in results:
            if words := progress(result):
                (spin if sys.stderr.isatty() else screen.warn)(words)
    return result


def _compute(options: argparse.Namespace) -> api.Compute:
    return api.Compute(options.jobs, options.dask, options.ray)


def _head(path: Path) -> bytes:
    """No more of a file than it takes to see that it is past the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
