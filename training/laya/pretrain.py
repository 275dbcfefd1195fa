"""The stand-in for Laya's pretrained encoder: judging many moves of a position in one pass.

A real question spends a whole pass on one move. Here the pieces see only each other, and each
move sees the pieces and itself, so one pass learns from some twenty-five labels.
"""

import random
from collections.abc import Sequence

import chess
import numpy as np
import torch
from torch import Tensor, nn
from transformers import ModernBertModel

from training import fen
from training.batch import padded
from training.labels import Position
from training.laya import loss, tokenizer
from training.laya.network import LEVELS, WIDTH
from training.loop import DEVICE, Losses
from training.moves import MOVES

_POSITIONS = 96
_TOKENS = 48
_MOVE_PLACE = 1
_FIRST_PIECE_PLACE = LEVELS + 5
"""A real question is [CLS], two tokens for the move, [SEP], the markers, [SEP] and the pieces."""

_IDS = {token: number for number, token in enumerate(tokenizer.vocabulary())}
_MOVES = [chess.Move.from_uci(move) for move in MOVES]
_MOVE_IDS = {
    (mover, letter): [_IDS.get(tokenizer.move_token(mover, kind, move), 0) for move in _MOVES]
    for mover in chess.COLORS
    for kind in chess.PIECE_TYPES
    for letter in [chess.Piece(kind, mover).symbol()]
}


class Pretraining(nn.Module):
    """The encoder without its last layer, which is left to carry the verdict to the markers."""

    def __init__(self, encoder: ModernBertModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, LEVELS))

    def losses(self, positions: Sequence[Position], rng: random.Random) -> Losses:
        rows = [_row(position, rng) for position in rng.choices(positions, k=_POSITIONS)]
        ids, scores, piece_counts = zip(*rows, strict=True)
        tokens = padded(ids)
        places = torch.arange(tokens.shape[1], device=DEVICE)
        is_piece = places < torch.tensor(piece_counts, device=DEVICE)[:, None]
        return loss.losses(self(tokens, is_piece), padded(scores), ~is_piece & (tokens > 0))

    def forward(self, tokens: Tensor, is_piece: Tensor) -> Tensor:
        order = torch.arange(tokens.shape[1], device=DEVICE)
        seen = is_piece[:, None, None, :] | (order[:, None] == order)
        places = torch.where(is_piece, _FIRST_PIECE_PLACE + order, _MOVE_PLACE)
        hidden = self.encoder.embeddings(tokens)
        turns = self.encoder.rotary_emb(hidden, places, "full_attention")
        mask = torch.where(seen, 0.0, -torch.inf).bfloat16()
        for layer in self.encoder.layers[:-1]:
            hidden = layer(hidden, attention_mask=mask, position_embeddings=turns)
        logits: Tensor = self.head(hidden)
        return logits


def some_moves(position: Position, count: int, rng: random.Random) -> list[int]:
    """The ranks of up to `count` moves: a quarter from the top, and the others at random."""
    total = len(position.moves)
    if total <= count:
        return list(range(total))
    return [*range(count // 4), *rng.sample(range(count // 4, total), count - count // 4)]


def piece_ids(text: str) -> list[int]:
    """The tokens of a FEN's pieces, in the order of a question's piece lists."""
    mover = fen.turn(text)
    pieces = sorted(fen.pieces(text), key=lambda piece: ("KQRBNPkqrbnp".index(piece[0]), piece[1]))
    return [_IDS[tokenizer.piece_token(mover, letter, square)] for letter, square in pieces]


def _row(position: Position, rng: random.Random) -> tuple[list[int], list[int], int]:
    ids, mover = piece_ids(position.fen), fen.turn(position.fen)
    count = len(ids)
    letters = {square: letter for letter, square in fen.pieces(position.fen)}
    ranks = np.array(some_moves(position, _TOKENS - count, rng))
    for number in position.moves[ranks].tolist():
        ids.append(_MOVE_IDS[mover, letters[_MOVES[number].from_square]][number])
    return ids, [0] * count + position.scores[ranks].tolist(), count
