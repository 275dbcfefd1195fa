"""Train a Liquid Chess Model on the winners' moves, by token order and next token at 70:30."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from glassboard.players.thought import LcmInside, Thought
from training import card, command
from training.exam import Problem
from training.lcm.student import Student

ORDER_SHARE = 0.7


def recipe(run: command.Run, order_share: float = ORDER_SHARE, steps: int = 3500) -> None:
    games = run.labelled()
    stages = run.stages("lcm", order_share)
    student = Student(games, order_share)
    stages.train("Games", student, student.losses, steps=run.scaled(steps), rate=0.004)
    student.save(run.out)
    card.write(run, Path(__file__).with_name("card.toml"), _figures)


def _figures(problems: Sequence[Problem], thoughts: Sequence[Thought]) -> dict[str, str]:
    insides = [thought.inside for thought in thoughts if isinstance(thought.inside, LcmInside)]
    illegal = fmean(inside.illegal_probability for inside in insides)
    surprise = fmean(
        -math.log(max(candidate.probability or 0, 1e-9))
        for problem, thought in zip(problems, thoughts, strict=True)
        for candidate in thought.candidates
        if candidate.move == problem.played
    )
    return {
        "Probability put on illegal moves": f"{illegal:.1%}",
        "Loss on the move played, among legal moves": f"{surprise:.3f} nats",
    }


if __name__ == "__main__":
    command.main("lcm", recipe)
