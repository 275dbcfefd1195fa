"""What the ten level logits of a position's moves are trained towards."""

import torch
from chess.engine import Cp
from torch import Tensor

from glassboard.game.scale import win_chance
from training.laya.network import LEVELS
from training.loop import DEVICE, Losses
from training.teacher import MATE

_BLUR = 0.05
"""A label is spread over neighbouring levels, so that their mean can tell 52% from 57%."""
_RANKING_TEMPERATURE = 0.2


def _levels_by_score() -> Tensor:
    chances = torch.tensor([win_chance(Cp(score)) for score in range(-MATE, MATE + 1)])
    edges = torch.linspace(0, 1, LEVELS + 1)
    shares = torch.special.ndtr((edges - chances[:, None]) / _BLUR).diff()
    return torch.nn.functional.normalize(shares, p=1).to(DEVICE)


_TARGETS = _levels_by_score()


def losses(logits: Tensor, scores: Tensor, present: Tensor) -> Losses:
    """Each move's level, and the order of the moves within their position.

    `logits` is (positions, moves, levels); `scores` and `present` are (positions, moves).
    """
    wanted, given = _TARGETS[scores + MATE], logits.float().log_softmax(-1)
    levels = -(wanted * given).sum(-1)[present].mean()
    ranking = -(_ranking(wanted, present).exp() * _ranking(given.exp(), present)).sum(-1).mean()
    return {"levels": levels, "ranking": ranking}


def _ranking(levels: Tensor, present: Tensor) -> Tensor:
    """Log shares of the moves. Log odds keep the order visible when the game is nearly decided."""
    mean = (levels * torch.linspace(0.002, 0.998, LEVELS, device=DEVICE)).sum(-1)
    return (mean.logit() / _RANKING_TEMPERATURE).masked_fill(~present, -1e4).log_softmax(-1)
