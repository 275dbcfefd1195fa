"""Seeded positions to explain, with their rollouts: puzzles, and moves played in real games."""

import csv
import random
from pathlib import Path

from glassboard.explain.llm.prompt import Brief
from glassboard.explain.rollout import rollout
from glassboard.game.read import read
from glassboard.game.record import Game


def briefs(data: Path, count: int, seed: int) -> list[Brief]:
    """`count` positions from `puzzles.csv` and `games/all_ratings.pgn`, half from each."""
    rng = random.Random(seed)
    with (data / "puzzles.csv").open() as file:
        puzzles = rng.sample(list(csv.DictReader(file)), count - count // 2)
    asked: list[tuple[Game, str | None]] = [
        (Game(row["FEN"], row["Moves"].split()[:1]), None) for row in puzzles
    ]
    texts = (data / "games" / "all_ratings.pgn").read_text().split("\n\n[")[1:]
    for text in rng.sample([text for text in texts if " 12. " in text], count // 2):
        game = read(f"[{text}").games[0]
        ply = rng.randrange(8, len(game.moves))
        asked.append((Game(game.fen, game.moves[:ply]), game.moves[ply]))
    return [Brief(game, rollout(game, move)) for game, move in asked]
