"""Each model run as its author runs it, for comparison. `docs/speed.md` describes both."""

import json
from pathlib import Path
from typing import Any

import chess
import torch
from laya.common import QTYPES, build_sequence, collate_items
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

from glassboard.players.dagger import trace
from glassboard.players.laya import loader, question

_LAYA_BATCH = 96
_LAYA_INPUTS = ("input_ids", "attention_mask", "marker_pos", "marker_mask", "qtype")


class LayaRecipe:
    """`build_sequence` for each move, padded batches, float32 on a CPU and float16 on a GPU."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._config = loader.read_config(folder)
        self._tokenizer = AutoTokenizer.from_pretrained(folder / "tokenizer")
        self._model = loader.decision_model(folder).to(device)
        self._device = device

    def sequence(self, board: chess.Board, move: chess.Move, **limits: int) -> Any:
        """One question's token ids and marker places."""
        config: dict[str, Any] = {**self._config, **limits}
        words = question.question(board, move, config["ins_template"])
        asked = {"t": "score", "ins": words, "crit": config["crit"]}
        state = json.loads(question.state(board))
        return build_sequence(
            self._tokenizer, state, asked, config["max_len"], config["head_max_len"]
        )

    @torch.inference_mode()
    def win_chances(self, board: chess.Board) -> dict[str, float]:
        moves = list(board.legal_moves)
        sequences = (self.sequence(board, move) for move in moves)
        items = [{"ids": i, "markers": m, "qtype": QTYPES["score"]} for i, m in sequences]
        chances: list[float] = []
        for start in range(0, len(items), _LAYA_BATCH):
            batch = collate_items(
                [items[start : start + _LAYA_BATCH]], self._tokenizer.pad_token_id
            )
            with torch.autocast(self._device, torch.float16, enabled=self._device != "cpu"):
                logits, _ = self._model(*(batch[name].to(self._device) for name in _LAYA_INPUTS))
            chances += (logits.softmax(-1).cpu() @ torch.linspace(0.05, 0.95, 10)).tolist()
        return {move.uci(): chance for move, chance in zip(moves, chances, strict=True)}


class DaggerRecipe:
    """The unmerged adapter with plain greedy `generate`."""

    def __init__(
        self, adapter: Path, base: Path, device: str = "cpu", dtype: torch.dtype = torch.bfloat16
    ) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        model = AutoModelForCausalLM.from_pretrained(base, dtype=dtype)
        self._model: Any = PeftModel.from_pretrained(model, str(adapter)).eval().to(device)

    def write(self, board: chess.Board, tokens: int) -> str:
        ids = self._tokenizer(trace.prompt(board), return_tensors="pt").to(self._model.device)
        output = self._model.generate(**ids, max_new_tokens=tokens, do_sample=False)
        written = output[0, ids.input_ids.shape[1] :]
        return str(self._tokenizer.decode(written, skip_special_tokens=True))
