"""Trains a head on a frozen encoder, so that a stand-in's win chances spread as LayaChess's do.

A random head scores every move alike, and would hide any rounding error. The head's last layer and
the scorer learn whether Stockfish gives a move more than the median chance. A frozen encoder leaves
them unsure, so the scorer is then sharpened until its answers to unseen moves spread widely.
"""

import copy
import random
import statistics
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from glassboard.engine.search import search
from glassboard.game.record import Game
from glassboard.players import precision
from glassboard.players.laya import question
from glassboard.players.laya.encoding import Encoder
from glassboard.players.laya.network import TYPICAL_BATCH_TOKENS, Network
from training.laya.network import LEVELS, MAX_LEN, TEMPLATE
from training.progress import Progress

_STEPS = 2000
_BATCH = 16
_RATE = 2e-4
_UNSEEN = 100
_SPREAD = 0.25
"""The standard deviation of win chances to reach."""


def train(model: Any, encoder: Encoder, games: list[Game]) -> None:
    """Train a `DecisionModel` in place, on one move from each game's last position."""
    inputs, levels = _examples(model, encoder, games)
    trained = torch.nn.ModuleList([model.head.layers[-1], model.scorer]).train().requires_grad_()
    optimiser = torch.optim.AdamW(trained.parameters(), fused=True)
    rounded = precision.bfloat16_is_fast()
    progress = Progress("Training the head", _STEPS)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * min(1, (step + 1) / 50, (_STEPS - step) / 400)
        batch = torch.randint(_UNSEEN, len(inputs), (_BATCH,))
        with torch.autocast("cpu", torch.bfloat16, enabled=rounded):
            logits = _logits(model, [inputs[index] for index in batch])
            loss = torch.nn.functional.cross_entropy(logits, levels[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        progress.advance(loss=loss.item())
    _sharpen(model.eval(), inputs[:_UNSEEN])


@torch.no_grad()
def _sharpen(model: Any, inputs: list[Tensor]) -> None:
    logits, centres = _logits(model, inputs), (torch.arange(LEVELS) + 0.5) / LEVELS
    gains = (1.05**step for step in range(100))
    gain = next(gain for gain in gains if ((gain * logits).softmax(-1) @ centres).std() >= _SPREAD)
    model.scorer[-1].weight *= gain
    print(f"Sharpened the scorer {gain:.1f} times.")


def _examples(model: Any, encoder: Encoder, games: list[Game]) -> tuple[list[Tensor], Tensor]:
    """What the head's last layer reads for each move, markers first, and the level to learn."""
    network = Network(copy.deepcopy(model), MAX_LEN)
    for layers in (network.layers, network.head):
        precision.speed_up(layers, torch.float32, "cpu", TYPICAL_BATCH_TOKENS)
    inputs: list[Tensor] = []
    network.head[-1].register_forward_pre_hook(lambda _, given: inputs.append(given[0][0].clone()))
    rng, chances = random.Random(0), []
    progress = Progress("Reading moves", len(games))
    for game in games:
        board = game.board()
        captures = list(board.generate_legal_captures())
        move = rng.choice(captures if captures and rng.random() < 0.5 else list(board.legal_moves))
        chances.append(search(board, depth=6, among=[move.uci()])[0].win_chance)
        asked = question.question(board, move, TEMPLATE)
        network([encoder.sequence(asked, encoder.tokens(question.state(board)))])
        progress.advance()
    return inputs, (LEVELS - 1) * (torch.tensor(chances) > statistics.median(chances))


def _logits(model: Any, inputs: list[Tensor]) -> Tensor:
    """The last layer at the markers alone, with its dropout, and then the scorer."""
    layer, hidden = model.head.layers[-1], pad_sequence(inputs, batch_first=True)
    padding = torch.arange(hidden.shape[1]) >= torch.tensor([[len(one)] for one in inputs])
    normed = layer.norm1(hidden)
    attended, _ = torch.nn.MultiheadAttention.forward(
        layer.self_attn, normed[:, :LEVELS], normed, normed, padding, need_weights=False
    )
    hidden = hidden[:, :LEVELS] + layer.dropout1(attended)
    logits: Tensor = model.scorer(hidden + layer._ff_block(layer.norm2(hidden)))
    return logits[..., 0]
