"""Writes a trained model's model.toml, with the figures that it earns in the exam."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from glassboard.players.thought import Thought
from training import exam
from training.command import Run
from training.exam import Problem

Figures = Callable[[Sequence[Problem], Sequence[Thought]], dict[str, str]]


def write(run: Run, template: Path, figures: Figures) -> None:
    """`template` holds what every model of the kind shares: its summary and its self-checks."""
    path = run.out / "model.toml"
    text = _pairs({"name": run.out.resolve().name, "credit": run.credit})
    text += template.read_text(encoding="utf-8")
    path.write_text(text, encoding="utf-8")
    if problems := exam.problems(run):
        player = exam.load(run.out)
        thoughts = [exam.answer(player, problem.game) for problem in problems]
        earned = exam.agreement(problems, thoughts) | figures(problems, thoughts)
        earned["Measured on"] = (
            f"{len(problems):,} held-out positions, against Stockfish at depth {exam.DEPTH}"
        )
        print(_pairs(earned), end="")
        path.write_text(f"{text}\n[figures]\n{_pairs(earned)}", encoding="utf-8")
    else:
        print("There were too few games to hold any out, so the model was not measured.")
    print(f"Wrote {run.out}. To play it, set GLASSBOARD_MODELS={run.out.resolve().parent}")


def _pairs(table: Mapping[str, str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    keys = (key if key.isidentifier() else quoted(key) for key in table)
    return "".join(f"{k} = {quoted(v)}\n" for k, v in zip(keys, table.values(), strict=True))
