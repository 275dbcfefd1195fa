"""The command line that the recipes share, and the data that it names."""

import argparse
import gc
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from glassboard.errors import InputError, ModelUnavailable
from training import games, labels
from training.games import Played
from training.labels import Labelled
from training.loop import Stages

_BRANCHES = 10_000


@dataclass(frozen=True)
class Run:
    """One command's settings and games."""

    games: list[Played]
    held_out: list[Played]
    out: Path
    work: Path
    seed: int
    budget: float
    credit: str

    def scaled(self, count: int) -> int:
        """A number of steps, games or positions of the bundled model's, under this budget."""
        return math.ceil(count * self.budget)

    def labelled(self) -> list[Labelled]:
        found = labels.labelled(self.games, self.scaled(_BRANCHES), self.seed, self.work)
        gc.freeze()  # Or every full collection walks a million positions.
        return found

    def stages(self, *settings: object) -> Stages:
        """A new chain of stages. It seeds torch, so build the model after calling this."""
        torch.manual_seed(self.seed)
        return Stages(self.work, self.games, self.seed, self.budget, *settings)


def main(module: str, recipe: Callable[[Run], None]) -> None:
    """Run `recipe` with the process's arguments."""
    parser = argparse.ArgumentParser(
        f"python -m training.{module}",
        description=recipe.__globals__["__doc__"],
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("pgn", nargs="+", type=Path, help="games to learn from")
    add("--out", type=Path, default=Path(f"runs/models/my-{module}"), help="the model's folder")
    add("--work", type=Path, default=Path("runs"), help="where labels and checkpoints are kept")
    add("--seed", type=int, default=0, help="decides the weights, games and batches drawn")
    add("--budget", type=_positive, default=1.0, help="data and steps, where 1 is the bundled size")
    add("--credit", default="Glassboard's recipe", help="whom the model's card credits")
    options = vars(parser.parse_args())
    try:
        run = Run(*games.read(options.pop("pgn")), **options)
        run.out.mkdir(parents=True, exist_ok=True)
        recipe(run)
    except (InputError, ModelUnavailable, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command resumes.")


def _positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it must be a number above 0")
    return number
