"""Compares the default precision with float32 on real weights of the published models' sizes.

python -m benchmarks.precision GAMES.pgn
"""

import argparse
import math
import statistics
import tempfile
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from benchmarks import real_size
from glassboard.game.record import Game
from glassboard.players import fidelity
from glassboard.players.dagger import loader as dagger_loader
from glassboard.players.dagger import trace
from glassboard.players.laya import loader as laya_loader
from glassboard.players.protocol import Clock, Options
from glassboard.runtime import devices


def laya(games: list[Game], folder: Path) -> None:
    fast = laya_loader.load(folder, devices.accelerator())
    print("Laya:", fidelity.compare(fast, laya_loader.load(folder, "cpu", exact=True), games))
    finals = (list(fast.think(game, Clock(math.inf), Options(search=False)))[-1] for game in games)
    chances = [candidate.win_chance or 0 for final in finals for candidate in final.candidates]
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
    print("SmolLM2 along Stockfish's traces:", fidelity.compare_tokens(fast, exact, texts))
    print("SmolLM2 along its own text:", fidelity.compare(fast, exact, games[:2]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    pgn = parser.parse_args().games
    unseen = real_size.positions(pgn, 6, seed=2)
    laya(unseen[:4], real_size.prepare(pgn) / "laya")
    language_model(unseen)
