"""Train a Qwen3 on Stockfish's traces, then refine a LoRA on it by five rounds of DAgger."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from glassboard.players.thought import DaggerInside, Thought
from training import card, command, exam, labels, store
from training.dagger import rounds, traces
from training.dagger.student import Student
from training.dagger.traces import Example
from training.exam import Problem
from training.labels import Position
from training.loop import Stages

ROUNDS = 5

_TRACES_PER_SHARD = 2000


def recipe(run: command.Run) -> None:
    positions = labels.distinct_positions(run.labelled())
    problems = exam.problems(run)
    stages, rng = run.stages("dagger"), random.Random(run.seed)
    student = Student()

    losses = partial(student.pretraining_losses, positions)
    stages.train("Pretraining", student, losses, steps=run.scaled(1600), rate=0.004)
    corpus = _corpus(rng.choices(positions, k=run.scaled(24_000)), stages)
    losses = partial(student.trace_losses, corpus)
    stages.train("Traces", student, losses, steps=run.scaled(900), rate=0.002)
    student.save_base(run.out / "base")

    student.add_adapter()
    for number in range(ROUNDS + 1):
        if number:
            title = f"Round {number}"
            roots = rng.choices(positions, k=run.scaled(1000))
            job = partial(rounds.corrections, student, roots)
            corpus += store.gather(f"{title} play", {stages.next(f"{title} play"): job})
            losses = partial(student.trace_losses, corpus)
            stages.train(title, student, losses, steps=run.scaled(80), rate=0.0005)
        if problems:
            print(f"After {number} rounds, on {len(corpus):,} traces:", end=" ")
            print(rounds.report(student, problems), flush=True)

    student.save_adapter(run.out)
    card.write(run, Path(__file__).with_name("card.toml"), _figures)


def _corpus(positions: Sequence[Position], stages: Stages) -> list[Example]:
    folder = stages.next("Corpus", len(positions))
    jobs = {
        folder / str(start): partial(traces.examples, positions[start : start + _TRACES_PER_SHARD])
        for start in range(0, len(positions), _TRACES_PER_SHARD)
    }
    return store.gather("Writing traces", jobs)


def _figures(_: Sequence[Problem], thoughts: Sequence[Thought]) -> dict[str, str]:
    formed = fmean(traces.is_well_formed(thought.trace or "") for thought in thoughts)
    unaided = fmean(isinstance(t.inside, DaggerInside) and t.inside.unaided for t in thoughts)
    return {"Well-formed traces": f"{formed:.1%}", "Legal move unaided": f"{unaided:.1%}"}


if __name__ == "__main__":
    command.main("dagger", recipe)
