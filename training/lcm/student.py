"""The network in training: its batches of won games, its losses, and how it is written out."""

import json
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import chess
import torch
from safetensors.torch import save_model
from torch import Tensor, nn
from torch.nn import functional

from training.batch import alike, preferences, sequences
from training.embedding import TraitEmbedding, Traits, move_traits
from training.labels import Labelled
from training.lcm.config import ChessModelConfig
from training.lcm.model import ChessModel
from training.loop import DEVICE, Losses
from training.moves import MOVES, NUMBERS

_SPECIAL = "PAD W B CHECKMATE RESIGN STALEMATE REPETITION FIFTY_MOVE INSUFF_MATERIAL"
TOKENS = [*(f"<{name}>" for name in _SPECIAL.split()), *MOVES]

_FIRST_MOVE = len(TOKENS) - len(MOVES)
_MOST_PLIES = 253
_TOKENS_PER_BATCH = 2500
_ORDER_WINDOW = 8
_OPENING_PLIES = 12


class Student(nn.Module):
    """`order_share` is the token-order loss's part of the whole; next-token has the rest."""

    def __init__(self, games: Sequence[Labelled], order_share: float) -> None:
        super().__init__()
        self.games = [game for game in games if _winners_plies(game)]
        self.order_share = order_share
        config = ChessModelConfig()
        self.network = ChessModel(config)
        self.embedding = TraitEmbedding(_traits(), config.width, spread=0.03)
        self.order_head = TraitEmbedding(_traits(), config.width, spread=0.03)

    def losses(self, rng: random.Random) -> Losses:
        games = alike(self.games, lambda game: len(game.game.moves), _TOKENS_PER_BATCH, rng)
        ids = sequences([_ids(game) for game in games])
        table = self.embedding.table()
        hidden = self.network.norm(self.network.blocks(functional.embedding(ids, table)))

        # The winner's-moves mask: only these (game, ply) pairs are learnt from.
        pairs = [(row, ply) for row, game in enumerate(games) for ply in _winners_plies(game)]
        rows, plies = torch.tensor(pairs, device=DEVICE).T
        hidden = hidden[rows, plies]
        ahead = plies[:, None] + torch.arange(1, _ORDER_WINDOW + 1, device=DEVICE)
        future = functional.pad(ids, (0, _ORDER_WINDOW))[rows[:, None], ahead]

        following = _next_token_loss(
            hidden @ table.T, future[:, 0], [(games[r], p) for r, p in pairs]
        )
        losses = {"next": (1 - self.order_share) * following}
        if self.order_share:
            order = _token_order_loss(hidden @ self.order_head.table().T, future)
            losses["order"] = self.order_share * order
        return losses

    def save(self, folder: Path) -> None:
        self.network.embedding.weight.data = self.embedding.table().detach()
        self.network.order_head.weight.data = self.order_head.table().detach()
        save_model(self.network.half(), str(folder / "model.safetensors"))
        vocabulary = {token: number for number, token in enumerate(TOKENS)}
        (folder / "vocab.json").write_text(json.dumps(vocabulary) + "\n")
        for name in ("config.py", "model.py"):
            shutil.copyfile(Path(__file__).with_name(name), folder / name)


def _next_token_loss(logits: Tensor, played: Tensor, places: list[tuple[Labelled, int]]) -> Tensor:
    """People's openings are learnt as they were played. Elsewhere the target is spread over the
    moves that Stockfish likes, which says far more about a position than one move does."""
    moves, legal, shares = preferences([g.positions[p - len(g.game.moves)] for g, p in places])
    as_played = torch.tensor(
        [(1.0 if ply < _OPENING_PLIES else 0.3) * game.by_people for game, ply in places],
        device=DEVICE,
    )[:, None]
    moves = moves + _FIRST_MOVE
    wanted = as_played * ((moves == played[:, None]) & legal) + (1 - as_played) * shares
    given = logits.float().log_softmax(-1).gather(1, moves)
    among_legal = given.masked_fill(~legal, -1e4).log_softmax(-1)
    return -(wanted * (given + among_legal)).sum(-1).mean()


def _token_order_loss(logits: Tensor, future: Tensor) -> Tensor:
    """ListNet against nearness: a token counts e times less for each step that it lies ahead."""
    repeated = (future[:, :, None] == future[:, None, :]).tril(-1).any(-1)
    nearness = -torch.arange(_ORDER_WINDOW, dtype=torch.float, device=DEVICE)
    wanted = torch.where(repeated | (future == 0), -torch.inf, nearness).softmax(-1)
    return -(wanted * logits.float().log_softmax(-1).gather(1, future)).sum(-1).mean()


def _ids(labelled: Labelled) -> list[int]:
    """The winner's token and the moves. Games end by the rules, so no end token is taught."""
    game = labelled.game
    moves = [_FIRST_MOVE + NUMBERS[move] for move in game.moves[:_MOST_PLIES]]
    return [TOKENS.index("<W>" if game.winner else "<B>"), *moves]


def _winners_plies(labelled: Labelled) -> list[int]:
    game = labelled.game
    plies = range(len(game.moves) - len(labelled.positions), min(len(game.moves), _MOST_PLIES))
    return [ply for ply in plies if (ply % 2 == 0) == game.winner]


def _traits() -> list[Traits]:
    special: list[Traits] = [[token] for token in TOKENS[:_FIRST_MOVE]]
    return special + [[move, *move_traits(chess.Move.from_uci(move))] for move in MOVES]
