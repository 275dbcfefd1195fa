"""From a card to a player: which files each kind of model has, and what loads them.

Loaders are imported when called, because torch and transformers take seconds to import.
"""

from pathlib import Path

from glassboard.players.catalogue import Card
from glassboard.players.downloads import Progress, locate
from glassboard.players.protocol import Player

FILES = {
    "lcm": ["config.py", "model.py", "model.safetensors", "vocab.json"],
    "laya": [
        "model.safetensors",
        "rl_agent_config.json",
        "chess_meta.json",
        "encoder/config.json",
        "tokenizer/*",
    ],
    "dagger": ["adapter_config.json", "adapter_model.safetensors"],
}
BASE_FILES = ["*config.json", "model*.safetensors*", "tokenizer.json", "vocab.json", "merges.txt"]


def fetch(card: Card, progress: Progress) -> list[Path]:
    """The folder of the model's files, then its base model's where it has one."""
    folders = [locate(card.weights, card.id, card.folder, FILES.get(card.kind, []), progress)]
    if card.kind == "dagger":
        base = locate(card.base, f"{card.id}-base", card.folder / "base", BASE_FILES, progress)
        folders.append(base)
    return folders


def build(card: Card, folders: list[Path], device: str, exact: bool = False) -> Player:
    """Load what `fetch` found. `exact` keeps float32 where a lower precision would be chosen."""
    match card.kind:
        case "lcm":
            from glassboard.players.lcm import loader as lcm

            return lcm.load(folders[0], device)
        case "laya":
            from glassboard.players.laya import loader as laya

            return laya.load(folders[0], device, exact)
        case "dagger":
            from glassboard.players.dagger import loader as dagger

            return dagger.load(folders[0], folders[1], device, exact)
        case "maia":
            from glassboard.players.maia.player import MaiaPlayer

            return MaiaPlayer(folders[0] / str(card.weights.file))
        case "stockfish":
            from glassboard.players.stockfish import StockfishPlayer

            return StockfishPlayer()
