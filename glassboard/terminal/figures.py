"""Matches, puzzle runs and recorded figures as paragraphs and tables."""

from collections.abc import Iterator

from glassboard import api
from glassboard.terminal.screen import Block, Table

_THEMES = 20
_SCORE = [">Wins", ">Draws", ">Losses", "Elo difference (95%)"]


def game_progress(match: api.MatchResult) -> str:
    return f"Game {match.played:,} of {match.total:,}: {match.latest}"


def match(result: api.MatchResult) -> Iterator[Block]:
    rows = [(result.first, result.second or "", *_score(result.score))] if result.score else []
    for rating in result.ratings:
        for one in rating.anchors:
            name = f"stockfish:elo={one.elo},nodes={one.nodes}"
            if not (result.second and name in (result.first, result.second)):
                rows.append((rating.entrant, name, *_score(one.tally)))
    yield Table(["Player", "Opponent", *_SCORE], rows)
    yield "\n".join(
        f"{one.entrant} is rated {api.elo_figure(one.elo)} on {one.stockfish}'s UCI_Elo scale, "
        f"from {one.games:,} games."
        for one in result.ratings
    )
    yield "\n".join([f"The games are in {result.pgn}.", *_notes(result.notes)])


def puzzles(result: api.PuzzleResult) -> Iterator[Block]:
    if result.tried:
        yield (
            f"{result.entrant} on {result.tried:,} positions, "
            f"judged by {result.stockfish} with {result.nodes:,} nodes."
        )
    found = {name: api.metric_figure(result.metrics, key) for key, name in api.METRICS.items()}
    rows = [(name, figure.value, figure.interval) for name, figure in found.items() if figure]
    yield Table(["Metric", ">Value", "95% interval"], rows)
    yield _solved("Rating", list(result.by_rating.items()))
    yield _solved("Theme", list(result.by_theme.items())[:_THEMES])
    more = len(result.by_theme) - _THEMES
    yield "\n".join(_notes(result.notes + [f"--json has {more} rarer themes."] * (more > 0)))


def table(rows: dict[str, api.Figures]) -> Table:
    """A column for each model."""
    ratings = [str(api.elo_figure(row.rating.elo)) if row.rating else "" for row in rows.values()]
    lines = [
        (name, *(str(row.figure(key) or "") for row in rows.values()))
        for key, name in api.METRICS.items()
    ]
    filled = [line for line in [("Rating", *ratings), *lines] if any(line[1:])]
    return Table(["With 95% intervals", *rows], filled)


def _score(tally: api.Tally) -> tuple[str, ...]:
    difference = api.elo_figure(tally.difference, signed=True)
    return str(tally.wins), str(tally.draws), str(tally.losses), str(difference)


def _solved(heading: str, groups: list[tuple[str, api.Estimate]]) -> Table:
    rows = [
        (name, f"{share.count:,}", figure.value, figure.interval)
        for name, share in groups
        for figure in [api.share_figure(share)]
    ]
    return Table([heading, ">Puzzles", ">Solved", "95% interval"], rows)


def _notes(notes: list[str]) -> list[str]:
    return [f"Note: {note}" for note in notes]
