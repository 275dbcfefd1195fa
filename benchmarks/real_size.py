"""Builds real-size stand-ins for the three published models, for `GLASSBOARD_WEIGHTS`.

    python -m benchmarks.real_size GAMES.pgn

Laya is the real ModernBERT-large under a head trained on Stockfish's verdicts.
The adapter, its base and LCM are random.
"""

import argparse
import inspect
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import psutil
import torch
from huggingface_hub import snapshot_download
from laya.common import DecisionModel
from safetensors.torch import save_model
from transformers import AutoModel, AutoTokenizer

from benchmarks import checkpoints, laya_head
from glassboard.engine.search import search
from glassboard.game.read import read
from glassboard.game.record import Game
from glassboard.game.rules import outcome
from glassboard.players.laya.encoding import Encoder
from glassboard.settings import settings
from training.laya.network import HEAD_MAX_LEN, LEVEL_NAMES, MAX_LEN
from training.lcm.config import ChessModelConfig
from training.lcm.model import ChessModel
from training.lcm.student import TOKENS

FOLDER = Path("runs/real-size")
_TRAINING_MOVES = 800


def positions(pgn: Path, count: int, seed: int, first_ply: int = 10) -> list[Game]:
    """Unfinished positions from `count` different games of a PGN file, with their history."""
    rng = random.Random(seed)
    games = [g for g in read(pgn.read_bytes()).games if g.from_start and len(g.moves) > first_ply]
    rng.shuffle(games)
    cuts = (game.until(rng.randrange(first_ply, len(game.moves))) for game in games)
    return [
        cut
        for cut, _ in zip((c for c in cuts if not outcome(c.board())), range(count), strict=False)
    ]


def engine_trace(board: chess.Board) -> str:
    """What the adapter was trained to write: Stockfish's six best moves, five plies each."""
    lines = search(board, depth=10, lines=6)
    entries = (
        f" {line.move}: {line.score.score(mate_score=2000) / 100:+.2f}"
        f" (line: {' '.join(line.moves[:5])} ) ;"
        for line in lines
    )
    return f"{''.join(entries)} best move: {lines[0].move}"


def hub_model(repository: str) -> Path:
    files = ["*.json", "model*.safetensors", "merges.txt"]
    return Path(snapshot_download(repository, allow_patterns=files, ignore_patterns="onnx/*"))


def prepare(pgn: Path) -> Path:
    """The folder of checkpoints, built in another process so that this one's memory is its own."""
    if not (FOLDER / "lcm/model.safetensors").exists():
        subprocess.run([sys.executable, "-m", "benchmarks.real_size", pgn], check=True)
    host = settings().weights
    if host and (host / "maia").is_dir() and not (FOLDER / "maia").exists():
        (FOLDER / "maia").symlink_to(host.resolve() / "maia")
    return FOLDER.resolve()


def wait_until_loaded(server: int) -> None:
    """Wait for the process of a server to go idle, having loaded and checked its models."""
    process = psutil.Process(server)
    while process.cpu_percent(interval=2) > 10:
        pass


def _build(pgn: Path, folder: Path) -> None:
    """Write whichever checkpoints `folder` lacks."""
    if not (folder / "dagger/adapter_model.safetensors").exists():
        checkpoints.dagger(folder / "dagger", folder / "dagger-base", checkpoints.QWEN3_1_7B)
    if not (folder / "laya/model.safetensors").exists():
        _laya(pgn, folder / "laya")
    if not (folder / "lcm/model.safetensors").exists():
        _lcm(folder / "lcm")


def _lcm(folder: Path) -> None:
    """The miniature's architecture, at LCM's width, depth and number of parameters."""
    shape = ChessModelConfig(width=512, layers=16, query_heads=8, feed_forward=512)
    folder.mkdir(exist_ok=True)
    shutil.copy(inspect.getfile(ChessModel), folder / "model.py")
    config = Path(inspect.getfile(ChessModelConfig)).read_text()
    override = f"real_size = {shape!r}\nChessModelConfig = lambda: real_size\n"
    (folder / "config.py").write_text(config + override)
    (folder / "vocab.json").write_text(json.dumps({t: id_ for id_, t in enumerate(TOKENS)}))
    save_model(ChessModel(shape), str(folder / "model.safetensors"))


def _laya(pgn: Path, folder: Path) -> None:
    source = hub_model("answerdotai/ModernBERT-large")
    torch.manual_seed(0)
    model = DecisionModel(AutoModel.from_pretrained(source, dtype=torch.float32))
    encoder = Encoder(source, LEVEL_NAMES, MAX_LEN, HEAD_MAX_LEN)
    laya_head.train(model.eval(), encoder, positions(pgn, _TRAINING_MOVES, seed=0))
    checkpoints.write_laya(folder, model, AutoTokenizer.from_pretrained(source))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    _build(parser.parse_args().games, FOLDER)
