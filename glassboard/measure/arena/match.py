"""Matches: paired games between two entrants, and each one's rating against Stockfish's anchors."""

import hashlib
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from glassboard.errors import InputError, ModelUnavailable
from glassboard.game.record import Game
from glassboard.measure.arena.entrants import Entrant, entrant, identify, is_anchor
from glassboard.measure.arena.fixtures import LONGEST_GAME, Series, due, play
from glassboard.measure.arena.journal import journal
from glassboard.measure.arena.openings import openings
from glassboard.measure.arena.tally import Rating, Tally, pairs, rating, tally
from glassboard.measure.arena.workers import Compute, workers
from glassboard.runtime import roster

GAMES = 60

_MOST_GAMES = 20_000
_STOCKFISH = Entrant("stockfish")


@dataclass(frozen=True)
class MatchResult:
    """A match so far. `score`, `ratings` and the closing notes come with the last one."""

    first: str
    second: str | None
    pgn: str
    played: int
    total: int
    latest: str = ""
    """The game that has just ended, in a line."""
    score: Tally | None = None
    """The first entrant's, against the second."""
    ratings: list[Rating] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def matching(
    first: str,
    second: str | None = None,
    *,
    games: int = GAMES,
    seconds: float | None = None,
    nodes: int | None = None,
    rated: bool = True,
    book: str | bytes | None = None,
    pgn: str | Path | None = None,
    compute: Compute | None = None,
) -> Generator[MatchResult, None, None]:
    """Play `games` head to head, and as many for each one's rating, yielding as each game ends.

    An entrant is a model's id with any settings, such as `stockfish:1500` or `laya:nodes=32`.
    The games go to the file `pgn`, and the same call again carries on from what is there. `book`
    is the content of a PGN or EPD file of openings.
    """
    entrants = [entrant(text, seconds, nodes) for text in (first, second) if text is not None]
    if not 2 <= games <= _MOST_GAMES or games % 2:
        raise InputError(f"Games come in pairs: ask for an even number from 2 to {_MOST_GAMES:,}.")
    plan = _plan(entrants, rated)
    lines, notes = openings(games // 2, book)
    cards = [roster.seat(one.model).card for one in entrants]
    for card in cards:
        if card.needs_history and not all(line.from_start for line in lines):
            raise ModelUnavailable(f"{card.name} needs openings that start from the first move.")
    names = [one.name for one in entrants]
    path = Path(pgn or re.sub(r"[^\w.]+", "-", "-vs-".join(names)) + ".pgn")
    rounds = [f"{s.number}.{n + 1}.{leg}" for s in plan for n in range(len(lines)) for leg in "12"]

    with workers(compute or Compute(), any(card.heavy for card in cards)) as pool:
        marks = dict(pool.each(identify, {*entrants, _STOCKFISH}))
        players = " v ".join(f"{one.name} ({marks[one]})" for one in entrants)
        with journal(path, f"{players}, {_book_name(book)}, {marks[_STOCKFISH]}") as record:
            played = record.games
            if played:
                notes.append(f"Games already in {path}: {len(played):,}.")
            total = len(played.keys() | rounds)
            other = names[1] if second else None
            result = MatchResult(names[0], other, str(path), len(played), total, notes=notes)
            yield result
            while fixtures := [one for series in plan for one in due(series, lines, played)]:
                for _, (game, comments) in pool.each(play, fixtures):
                    record.add(game, comments)
                    latest = "{White} {Result} {Black}".format_map(game.headers)
                    yield replace(result, played=len(played), latest=latest)

    yield replace(
        result,
        played=len(played),
        score=tally(list(pairs(played, 1).values())) if second else None,
        ratings=list(_ratings(plan, played, marks)),
        notes=[*notes, *_remarks(played.values())],
    )


def _plan(entrants: list[Entrant], rated: bool) -> list[Series]:
    """Head to head, then anchors for each, unless the games head to head give the rating."""
    plan = [Series(1, *entrants)] if len(entrants) == 2 else []
    if rated and not any(map(is_anchor, entrants)):
        plan += [Series(n, one, None) for n, one in enumerate(dict.fromkeys(entrants), 2)]
    if not plan:
        raise InputError("Name an opponent: there is no rating to measure.")
    return plan


def _ratings(
    plan: list[Series], played: dict[str, Game], marks: dict[Entrant, str]
) -> Iterator[Rating]:
    for series in plan:
        for player, flipped in ((series.player, False), (series.opponent, True)):
            own = list(pairs(played, series.number, flipped).values())
            if player and not is_anchor(player) and own[0].anchor:
                yield rating(own, player.name, marks[player], marks[_STOCKFISH])


def _book_name(book: str | bytes | None) -> str:
    if book is None:
        return "built-in openings"
    content = book.encode(errors="replace") if isinstance(book, str) else book
    return f"openings {hashlib.sha256(content).hexdigest()[:12]}"


def _remarks(games: Iterable[Game]) -> Iterator[str]:
    aided: Counter[str] = Counter()
    adjudicated = 0
    for game in games:
        adjudicated += game.headers.get("Termination") == "adjudication"
        for side in ("White", "Black"):
            aided[game.headers[side]] += int(game.headers.get(f"{side}AidedMoves", 0))
    for name, count in (+aided).items():
        yield f"{name} wrote no legal move {count:,} times, and then picked among the legal moves."
    if adjudicated:
        yield f"Games that were called drawn after {LONGEST_GAME} plies: {adjudicated}."
