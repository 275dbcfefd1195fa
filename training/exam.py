"""Positions from held-out games, and what a saved model does in them when the app loads it."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from glassboard.engine.search import search
from glassboard.game.record import Game
from glassboard.players import kinds
from glassboard.players.catalogue import read_card
from glassboard.players.protocol import Clock, Options, Player
from glassboard.players.thought import Thought
from training import labels, store
from training.command import Run
from training.games import Played
from training.labels import Position
from training.teacher import teacher

DEPTH = 12

_POSITIONS = 1000
_AMPLE_SECONDS = 600


@dataclass(frozen=True)
class Problem:
    game: Game
    position: Position
    played: str
    best: str
    """Stockfish's move at `DEPTH`, far deeper than any label."""


def problems(run: Run) -> list[Problem]:
    """A sample of the held-out positions; none where the games were too few to hold any out."""
    count = run.scaled(_POSITIONS)
    path = run.work / f"exam-{store.digest(run.held_out, count)}"
    return store.gather("Setting the exam", {path: partial(sample, run.held_out, count)})


def load(folder: Path) -> Player:
    return kinds.build(read_card(folder), [folder, folder / "base"], "cpu")


def answer(player: Player, game: Game, nodes: int = 0) -> Thought:
    """The player's last word, with no clock to speak of and a search of `nodes` positions."""
    clock = Clock(time.monotonic() + _AMPLE_SECONDS)
    *_, last = player.think(game, clock, Options(search=nodes > 0, nodes=nodes))
    return last


def agreement(exam: Sequence[Problem], thoughts: Sequence[Thought]) -> dict[str, str]:
    """The figures that every kind of model reports."""
    pairs = list(zip(exam, thoughts, strict=True))
    first = fmean(problem.best == thought.move for problem, thought in pairs)
    near = fmean(p.best in [c.move for c in thought.candidates[:3]] for p, thought in pairs)
    return {"Stockfish's move first": f"{first:.1%}", "In its top three": f"{near:.1%}"}


def sample(games: Sequence[Played], count: int) -> Iterator[Problem]:
    """`count` of these games' positions, each as likely as any other."""
    places = [(game, ply) for game in games for ply in range(len(game.moves))]
    with teacher() as stockfish:
        for played, ply in random.Random(0).sample(places, min(count, len(places))):
            game = Game(moves=list(played.moves[:ply]))
            best = search(game.board(), depth=DEPTH, seconds=_AMPLE_SECONDS)[0].move
            yield Problem(game, labels.ask(stockfish, game.board())[0], played.moves[ply], best)
