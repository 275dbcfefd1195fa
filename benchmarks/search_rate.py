"""How many positions a Laya model's search reaches in one second, for a match by node count.

python -m benchmarks.search_rate laya-mini games.pgn
"""

import random
import sys
from pathlib import Path
from statistics import median

from glassboard import api
from glassboard.game.record import Game
from glassboard.players.thought import LayaInside
from training import games

_POSITIONS = 15


def main(model: str, pgn: Path) -> None:
    rng, reached = random.Random(0), []
    api.think(Game(), model, seconds=1)  # Loading is not timed.
    for played in rng.sample(games.read([pgn])[0], _POSITIONS):
        game = Game(moves=list(played.moves[: rng.randrange(len(played.moves))]))
        if isinstance(inside := api.think(game, model, seconds=1).inside, LayaInside):
            reached.append(inside.positions)
    print(f"median {median(reached)} positions, of {sorted(reached)}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
