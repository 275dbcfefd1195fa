"""Compares the default precision with float32 on real weights of the published models' sizes.

python -m benchmarks.precision GAMES.pgn
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path
from unittest import mock

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from benchmarks import real_size
from glassboard.game.record import Game
from glassboard.players import fidelity
from glassboard.players.dagger import loader as dagger_loader
from glassboard.players.dagger import trace
from glassboard.players.laya import loader as laya_loader
from glassboard.runtime import devices


def laya(games: list[Game], folder: Path) -> None:
    exact = laya_loader.load(folder, "cpu", exact=True)
    for setting in ("bfloat16", "auto"):
        with mock.patch.dict(os.environ, GLASSBOARD_PRECISION=setting):
            fast = laya_loader.load(folder, devices.accelerator())
        print(f"Laya, {setting}:", fidelity.compare(fast, exact, games), flush=True)
    chances = [
        c.win_chance or 0 for game in games for c in fidelity.instinct(exact, game).candidates
    ]
    print(
        f"  Those win chances run from {min(chances):.2f} to {max(chances):.2f}, "
        f"with a standard deviation of {statistics.stdev(chances):.2f}."
    )


def language_model(games: list[Game]) -> None:
    base = real_size.hub_model("HuggingFaceTB/SmolLM2-1.7B-Instruct")
    with tempfile.TemporaryDirectory() as adapter:
        model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16)
        get_peft_model(model, LoraConfig(target_modules=["q_proj"])).save_pretrained(adapter)
        fast = dagger_loader.load(Path(adapter), base, devices.accelerator())
        exact = dagger_loader.load(Path(adapter), base, "cpu", exact=True)
    boards = [game.board() for game in games]
    texts = [(trace.prompt(board), real_size.engine_trace(board)) for board in boards]
    print(
        "SmolLM2 along Stockfish's traces:", fidelity.compare_tokens(fast, exact, texts), flush=True
    )
    print("SmolLM2 along its own text:", fidelity.compare(fast, exact, games[:2]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    pgn = parser.parse_args().games
    unseen = real_size.positions(pgn, 6, seed=2)
    laya(unseen[:2], real_size.prepare(pgn) / "laya")
    language_model(unseen)
