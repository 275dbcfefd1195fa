"""Compares the default precision with float32 on real weights of the published models' sizes.

python -m benchmarks.precision GAMES.pgn
"""

import argparse
import os
import statistics
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from benchmarks import real_size
from benchmarks.laya_speed import without_trial
from glassboard.game.record import Game
from glassboard.players import fidelity
from glassboard.players.dagger import loader as dagger_loader
from glassboard.players.dagger import trace
from glassboard.players.laya import loader as laya_loader
from glassboard.runtime import devices


def laya(games: list[Game], folder: Path) -> None:
    """Every legal move of each game's last position."""
    wanted = fidelity.win_chances(laya_loader.load(folder, "cpu", exact=True), games)
    print(
        f"Laya's win chances run from {min(wanted):.2f} to {max(wanted):.2f}, "
        f"with a standard deviation of {statistics.stdev(wanted):.2f}."
    )
    settings = {
        "by default": nullcontext(),
        "with no trial": without_trial(),
        "all in bfloat16": mock.patch.dict(os.environ, GLASSBOARD_PRECISION="bfloat16"),
    }
    for setting, in_force in settings.items():
        with in_force:
            fast = laya_loader.load(folder, devices.accelerator())
        result = fidelity.compare_chances(fidelity.win_chances(fast, games), wanted)
        print(f"Laya, {setting}:", *fidelity.instinct(fast, games[0]).notes, result, flush=True)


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
    unseen = real_size.positions(pgn, 24, seed=2)
    laya(unseen, real_size.prepare(pgn) / "laya")
    language_model(unseen[:6])
