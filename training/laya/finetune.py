"""Training on the real question, worded by the same code that asks it in play."""

import random
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import chess
import torch
from laya.common import QTYPES, DecisionModel

from glassboard.players.laya import question
from glassboard.players.laya.encoding import Encoder
from training.batch import alike, padded, sequences
from training.labels import Position
from training.laya import loss, network
from training.laya.pretrain import some_moves
from training.loop import DEVICE, Losses
from training.moves import MOVES
from training.teacher import MATE

_MOVES_PER_POSITION = 6
_TOKENS_PER_BATCH = 4000
_TOKENS_BESIDE_PIECES = network.LEVELS + 6


class Questions:
    def __init__(self, positions: Sequence[Position], tokenizer_folder: Path) -> None:
        self._positions = positions
        self._encoder = Encoder(
            tokenizer_folder, network.LEVEL_NAMES, network.MAX_LEN, network.HEAD_MAX_LEN
        )

    def losses(self, model: DecisionModel, rng: random.Random) -> Losses:
        positions = alike(self._positions, _length, _TOKENS_PER_BATCH // _MOVES_PER_POSITION, rng)
        asked, scores = [], []
        for position in positions:
            board = chess.Board(position.fen)
            state = self._encoder.tokens(question.state(board))
            few = some_moves(position, _MOVES_PER_POSITION, rng)
            ranks = list(islice(cycle(few), _MOVES_PER_POSITION))
            scores.append(position.scores[ranks])
            for number in position.moves[ranks]:
                move = chess.Move.from_uci(MOVES[number])
                text = question.question(board, move, network.TEMPLATE)
                asked.append(self._encoder.sequence(text, state))

        ids = sequences([sequence.ids for sequence in asked])
        markers = padded([sequence.markers for sequence in asked])
        kind = torch.full([len(ids)], QTYPES["score"], device=DEVICE)
        logits, _ = model(ids, ids > 0, markers, markers > 0, kind)
        wanted = padded(scores)
        return loss.losses(
            logits.unflatten(0, wanted.shape), wanted, torch.ones_like(wanted).bool()
        )


def with_more_tactics(positions: Sequence[Position]) -> list[Position]:
    """Mates and large wins of material are too rare for their size to be learnt, so repeat them."""
    mates = [p for p in positions if p.scores[0] == MATE - 10]
    wins = [p for p in positions if len(p.scores) > 10 and p.scores[0] - p.scores[1] > 400]
    return [*positions, *10 * mates, *4 * wins]


def _length(position: Position) -> int:
    return position.piece_count + _TOKENS_BESIDE_PIECES
