import math
import random
import sys

import chess
import pytest
import torch

from glassboard import ModelUnavailable, api
from glassboard.game.record import Game
from glassboard.game.rules import outcome
from glassboard.players.lcm import loader
from glassboard.players.protocol import Clock, Options
from tests.checkpoints import tiny_lcm, vocabulary

VOCABULARY = vocabulary()
ITALIAN = Game(moves=["e2e4", "e7e5", "g1f3", "g8f6", "f1c4", "f8c5"])


def think(folder, game):
    (thought,) = loader.load(folder, "cpu").think(game, Clock(math.inf), Options())
    return thought


def hidden_state(model, tokens):
    return model.hidden(torch.tensor([[VOCABULARY[token] for token in tokens]]))[0, -1]


@pytest.mark.parametrize(
    "returns",
    [
        "self.now(hidden), self.soon(hidden)",
        "None, self.soon(hidden), self.now(hidden)",
        "{'top': self.soon(hidden), 'loss': hidden.sum(), 'ntp': self.now(hidden)}",
        "self.now(hidden)",
        "self.now(hidden[:, -1])",
    ],
)
def test_both_heads_are_found_whatever_forward_returns(tmp_path, returns):
    model = tiny_lcm(tmp_path, returns)
    hidden = hidden_state(model, ["<W>", *ITALIAN.moves])
    everything = model.now(hidden).softmax(-1)
    legal = {m.uci(): float(everything[VOCABULARY[m.uci()]]) for m in ITALIAN.board().legal_moves}
    legal["e1g1"] += float(everything[VOCABULARY["e1h1"]])

    thought = think(tmp_path, ITALIAN)

    expected = {move: p / sum(legal.values()) for move, p in legal.items()}
    assert {c.move: c.probability for c in thought.candidates} == pytest.approx(expected, abs=1e-5)
    assert thought.move == max(legal, key=legal.get)
    illegal = float(everything[9:].sum()) - sum(legal.values())
    assert thought.inside.illegal_probability == pytest.approx(illegal, abs=1e-5)
    soonest = model.soon(hidden)[9:].topk(6).indices
    assert thought.inside.plan == [list(VOCABULARY)[9 + index] for index in soonest]


def test_without_a_token_order_head_there_is_no_plan_and_play_goes_on(tmp_path):
    tiny_lcm(tmp_path, "self.now(hidden)", planner=False)
    thought = think(tmp_path, ITALIAN)
    assert thought.inside.plan is None
    assert chess.Move.from_uci(thought.move) in ITALIAN.board().legal_moves


def test_black_is_led_by_its_own_token(tmp_path):
    model = tiny_lcm(tmp_path)
    scores = model.now(hidden_state(model, ["<B>", "e2e4"]))
    game = Game(moves=["e2e4"])
    best = max(game.board().legal_moves, key=lambda move: scores[VOCABULARY[move.uci()]])
    assert think(tmp_path, game).move == best.uci()


def test_the_authors_modules_leave_no_trace_and_shadow_nothing(tmp_path, monkeypatch):
    tiny_lcm(tmp_path)
    monkeypatch.setitem(sys.modules, "config", "the host's own")
    loader.load(tmp_path, "cpu")
    assert sys.modules["config"] == "the host's own"
    assert not [name for name in sys.modules if name == "model" or name.startswith("lcm_")]


def test_a_position_without_history_is_refused(with_stand_ins):
    with pytest.raises(ModelUnavailable, match="needs the game"):
        api.think(ITALIAN.board().fen(), "lcm")


@pytest.mark.parametrize(("plies", "seen"), [(252, None), (253, 251), (254, 252), (301, 251)])
def test_a_long_game_is_played_from_its_latest_moves(with_stand_ins, plies, seen):
    rng, board = random.Random(3), chess.Board()
    while board.ply() < plies:
        board.push(rng.choice(list(board.legal_moves)))
        if outcome(board):
            board.pop()
            board.pop()
    thought = api.think(Game.of(board), "lcm")
    assert chess.Move.from_uci(thought.move) in board.legal_moves
    assert [f"last {seen}" in note for note in thought.notes] == ([True] if seen else [])
