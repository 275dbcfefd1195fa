"""Loads an LCM checkpoint by running the `config.py` and `model.py` that come with it."""

import builtins
import json
import sys
import uuid
from pathlib import Path
from types import ModuleType
from typing import Any

from safetensors.torch import load_model

from glassboard.players.lcm.heads import Heads
from glassboard.players.lcm.player import LcmPlayer


def load(folder: Path, device: str) -> LcmPlayer:
    config = _run(folder / "config.py", {})
    model = _run(folder / "model.py", {"config": config}).ChessModel(config.ChessModelConfig())
    load_model(model, folder / "model.safetensors")
    vocabulary: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
    heads = Heads(model.eval().requires_grad_(False), len(vocabulary))
    return LcmPlayer(heads.to(device), vocabulary)


def _run(path: Path, siblings: dict[str, ModuleType]) -> ModuleType:
    """Run a file as a module that imports `siblings` by name, leaving `sys.modules` as it was."""

    def import_(name: str, *args: Any, **kwargs: Any) -> ModuleType:
        return siblings.get(name) or builtins.__import__(name, *args, **kwargs)

    module = ModuleType(f"lcm_{path.stem}_{uuid.uuid4().hex}")
    module.__dict__.update(
        __file__=str(path), __builtins__=vars(builtins) | {"__import__": import_}
    )
    sys.modules[module.__name__] = module  # `dataclass` looks its module up there.
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module
