"""Times `api.think` against each author's recipe, on real-size checkpoints and real positions.

python -m benchmarks.speed GAMES.pgn [--only light dagger laya] [--no-trial] [--json FILE]
"""

import argparse
import json
import os
import resource
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from tokenizers import Tokenizer
from torch import nn
from transformers import Qwen3ForCausalLM

from benchmarks import real_size
from benchmarks.laya_speed import laya, without_trial
from benchmarks.recipes import DaggerRecipe
from benchmarks.timing import Figures, timed, timed_in_turn, weights_per_second
from glassboard import api
from glassboard.game.record import Game
from glassboard.players import precision
from glassboard.players.dagger import trace
from glassboard.runtime import devices

_QWEN_WEIGHTS = 1.72e9


def dagger(games: list[Game], weights: Path) -> Figures:
    """Both write the same Stockfish traces, so that drafts meet text like the real adapter's."""
    tokenizer = Tokenizer.from_file(str(weights / "dagger-base/tokenizer.json"))
    recipe = devices.apart(
        partial(DaggerRecipe, weights / "dagger", weights / "dagger-base", devices.accelerator())
    )
    ours, theirs, tokens, in_time, passes = [], [], [], 0, 0
    for game in [game for game in games if game.board().legal_moves.count() > 10][:2]:
        board = game.board()
        text = real_size.engine_trace(board)
        tokens.append(len(tokenizer.encode(text).ids))
        script = tokenizer.encode(trace.prompt(board) + text).ids
        with _reciting(script):
            seconds, written = timed_in_turn(partial(recipe.write, board, tokens[-1]))
        theirs.append(seconds)
        with _reciting(script) as made:
            seconds, thought = timed(partial(api.think, game, "dagger"))
        ours.append(seconds)
        passes += len(made)
        if written != text or not thought.trace or not text.startswith(thought.trace):
            raise SystemExit(f"The traces differ: {thought.notes}\n{written}\n{thought.trace}")
        in_time += len(tokenizer.encode(thought.trace).ids)
    return {
        "tokens a trace": statistics.mean(tokens),
        "of those, written inside the cap": in_time / len(tokens),
        "seconds a trace": statistics.mean(ours),
        "recipe's seconds a trace": statistics.mean(theirs),
        "ratio": (in_time / sum(ours)) / (sum(tokens) / sum(theirs)),
        "tokens a pass": in_time / passes,
        "share of the CPU's memory bound": passes
        * _QWEN_WEIGHTS
        / weights_per_second(1, precision.dtype_for(10**9, "cpu"))
        / sum(ours),
    }


def light(games: list[Game], weights: Path) -> Figures:
    long_games = [game.until(100) for game in games if len(game.moves) > 100][:20]
    return {
        f"{model} milliseconds at ply 100": 1000
        * statistics.median(timed(partial(api.think, game, model))[0] for game in long_games)
        for model in ("lcm", "maia-1500")
    }


def memory() -> Figures:
    """Run first, before any recipe is loaded. Also warms every model up."""
    for model in ("lcm", "laya", "dagger"):
        api.think("1. h3 h6", model, seconds=2)
    unit = 1 if sys.platform == "darwin" else 1024
    return {"peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9}


@contextmanager
def _reciting(script: list[int]) -> Iterator[list[int]]:
    """Make every Qwen3 do its full work and then choose `script`. Gives each pass's place."""
    made: list[int] = []

    def call(module: nn.Module, *args: Any, **kwargs: Any) -> Any:
        output = nn.Module.__call__(module, *args, **kwargs)
        read, rows = output.cache.get_seq_length(), output.logits.shape[1]
        made.append(read)
        for row, token in enumerate(script[read - rows + 1 : read + 1]):
            output.logits[0, row, token] = 1e4
        return output

    with mock.patch.object(Qwen3ForCausalLM, "__call__", call):
        yield made


def _show(part: str, figures: Figures) -> None:
    print(
        part, *(f"  {name:50}{value:8.2f}" for name, value in figures.items()), sep="\n", flush=True
    )


def main() -> None:
    parts = {"light": light, "dagger": dagger, "laya": laya}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--json", type=Path, default=Path("runs/speed.json"))
    parser.add_argument("--no-trial", action="store_true", help=without_trial.__doc__)
    arguments = parser.parse_args()

    weights = real_size.prepare(arguments.games)
    os.environ["GLASSBOARD_WEIGHTS"] = str(weights)
    games = real_size.positions(arguments.games, 400, seed=1)
    with without_trial() if arguments.no_trial else nullcontext():
        results = {"memory": memory()}
    _show("memory", results["memory"])
    for name in arguments.only:
        results[name] = parts[name](games, weights)
        _show(name, results[name])
    arguments.json.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
