"""Train a Laya decision model on the win chance of every legal move."""

import copy
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from chess.engine import Cp

from glassboard.game.scale import win_chance
from glassboard.players.thought import Thought
from training import card, command, labels
from training.exam import Problem
from training.laya import network, tokenizer
from training.laya.finetune import Questions, with_more_tactics
from training.laya.pretrain import Pretraining
from training.moves import MOVES


def recipe(run: command.Run) -> None:
    positions = labels.distinct_positions(run.labelled())
    stages = run.stages("laya")
    model = network.build()

    pretraining = Pretraining(model.encoder)
    losses = partial(pretraining.losses, positions)
    stages.train("Pretraining", pretraining, losses, steps=run.scaled(8000), rate=0.004)

    tokenizer.build().save_pretrained(run.out / "tokenizer")
    losses = partial(Questions(positions, run.out / "tokenizer").losses, model)
    stages.train("Questions", model, losses, steps=run.scaled(2500), rate=0.0015)

    # Tactics mend the win chances of rare moves at some cost to quiet ones, so go halfway back.
    before = copy.deepcopy(model.state_dict())
    losses = partial(Questions(with_more_tactics(positions), run.out / "tokenizer").losses, model)
    stages.train("Tactics", model, losses, steps=run.scaled(900), rate=0.001)
    model.load_state_dict({k: w.lerp(before[k], 0.5) for k, w in model.state_dict().items()})

    network.save(model, run.out)
    card.write(run, Path(__file__).with_name("card.toml"), _figures)


def _figures(problems: Sequence[Problem], thoughts: Sequence[Thought]) -> dict[str, str]:
    errors = []
    for problem, thought in zip(problems, thoughts, strict=True):
        given = {candidate.move: candidate.win_chance or 0 for candidate in thought.candidates}
        labelled = zip(problem.position.moves, problem.position.scores.tolist(), strict=True)
        errors += [abs(given[MOVES[move]] - win_chance(Cp(score))) for move, score in labelled]
    return {"Win-chance error against its labels": f"{100 * fmean(errors):.1f} points"}


if __name__ == "__main__":
    command.main("laya", recipe)
