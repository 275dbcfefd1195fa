"""LCM's move: the game's moves go in as tokens, and the legal next moves are ranked."""

from collections.abc import Iterator
from dataclasses import replace

import chess
import torch

from glassboard.errors import ModelUnavailable
from glassboard.game.record import Game
from glassboard.players import policy
from glassboard.players.lcm.heads import Heads
from glassboard.players.protocol import Clock, Options
from glassboard.players.thought import LcmInside, Thought

MOST_PLIES = 253
"""The longest game that it was trained on, the move to be chosen included."""

_PLAN_MOVES = 6
_KING_TO_ROOK = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}


class LcmPlayer:
    def __init__(self, heads: Heads, vocabulary: dict[str, int]) -> None:
        self._heads = heads
        self._vocabulary = vocabulary
        self._moves = [token for token in vocabulary if not token.startswith("<")]
        self._move_ids = torch.tensor([vocabulary[move] for move in self._moves])

    def think(self, game: Game, clock: Clock, options: Options) -> Iterator[Thought]:
        if not game.from_start:
            raise ModelUnavailable(
                "It reads moves, not boards, so it needs the game from the first move. "
                "Paste the whole game, or choose another model."
            )
        board = game.board()
        excess = max(0, len(game.moves) + 1 - MOST_PLIES)
        history = game.moves[excess + excess % 2 :]  # It always starts with a move of White's.
        # Only the winner's moves were trained, so the mover is named as the winner.
        tokens = ["<W>" if board.turn else "<B>", *history]
        scores, soon = self._heads([self._vocabulary[token] for token in tokens])

        logs = scores.log_softmax(-1).cpu()
        legal = {move.uci(): self._log_probability(board, move, logs) for move in board.legal_moves}
        on_legal = torch.tensor(list(legal.values())).exp().sum()
        illegal = max(0.0, float(logs[self._move_ids].exp().sum() - on_legal))
        plan = None
        if soon is not None:
            plan = [self._moves[i] for i in soon.cpu()[self._move_ids].topk(_PLAN_MOVES).indices]

        thought = policy.choose(legal, options.temperature)
        notes = list(thought.notes)
        if excess:
            notes.append(
                f"The game is longer than the {MOST_PLIES} plies that it can read, "
                f"so it saw only the last {len(history)}."
            )
        yield replace(thought, notes=notes, inside=LcmInside(plan, illegal))

    def _log_probability(self, board: chess.Board, move: chess.Move, logs: torch.Tensor) -> float:
        """Castling has two spellings in the vocabulary, and gets the probability of both."""
        own = logs[self._vocabulary[move.uci()]]
        if board.is_castling(move):
            own = own.logaddexp(logs[self._vocabulary[_KING_TO_ROOK[move.uci()]]])
        return float(own)
