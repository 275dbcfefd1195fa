"""The search, on a judge that only counts material: whatever more it finds is the tree's doing."""

import math
from types import SimpleNamespace

import chess
import pytest

from benchmarks.checkpoints import random_boards
from glassboard import api
from glassboard.game.record import Game
from glassboard.game.rules import PIECE_VALUES
from glassboard.players.laya.judge import Judge
from glassboard.players.laya.player import LayaPlayer
from glassboard.players.ordering import likeliest_first
from glassboard.players.protocol import Clock, Options


class MaterialJudge(Judge):
    """Stands in for both tokenizer and network, with two levels: loss and win."""

    def __init__(self):
        super().__init__(self._levels, self, "{frm}{to} {san}")
        self.batches = []
        self._boards = {}

    def sheet(self, board):
        sheet = super().sheet(board)
        self._boards[sheet.state] = board.copy(stack=False)
        return sheet

    def tokens(self, state):
        return self._boards[state]

    def sequence(self, question, board):
        after = board.copy()
        after.push_san(question.split()[1])
        return sum(
            PIECE_VALUES[piece.piece_type] * (1 if piece.color == board.turn else -1)
            for piece in after.piece_map().values()
        )

    def _levels(self, leads):
        self.batches.append(len(leads))
        return [[1 - p, p] for p in (1 / (1 + math.exp(-lead / 3)) for lead in leads)]


def think(source, nodes=150, player=None, search=True):
    game = source if isinstance(source, Game) else api.read(source).games[0]
    player = player or LayaPlayer(MaterialJudge(), ["loss", "win"])
    *_, last = player.think(game, Clock(math.inf), Options(search=search, nodes=nodes))
    return last


@pytest.mark.parametrize("mirror", [False, True])
def test_search_sees_the_recapture_that_instinct_misses(mirror):
    board = chess.Board("4k3/8/4p3/3p4/8/8/3Q4/4K3 w - - 0 1")
    board, greedy = (board.mirror(), "d7d4") if mirror else (board, "d2d5")
    assert think(board.fen(), search=False).move == greedy
    assert think(board.fen()).move != greedy


def test_a_mate_in_two_is_proved():
    thought = think("r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 0 1", nodes=600)
    assert (thought.move, thought.candidates[0].win_chance) == ("d2d8", 1)
    assert thought.candidates[0].line == ["d2d8", "a8d8", "d1d8"]
    assert "from the rules" in thought.notes[0]


def test_mate_outranks_the_fifty_move_rule():
    thought = think("7k/8/6K1/8/8/8/8/R7 w - - 99 80")
    assert thought.move == "a1a8"
    assert {candidate.win_chance for candidate in thought.candidates[1:]} == {0.5}


def test_it_does_not_promote_into_stalemate():
    thought = think("8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    assert thought.move != "f7f8q"
    assert next(c.win_chance for c in thought.candidates if c.move == "f7f8q") == 0.5


def test_history_decides_repetition_even_when_the_position_was_seen_without_it():
    player = LayaPlayer(MaterialJudge(), ["loss", "win"])
    game = api.read('[FEN "6k1/5ppp/8/8/8/8/5PPP/5QK1 w - - 0 1"] Qe1 Kh8 Qf1 Kg8 Qe1 Kh8 Qf1')
    assert think(game.games[0].board().fen(), player=player).candidates[0].win_chance < 0.4
    thought = think(game.games[0], player=player)
    assert (thought.move, thought.candidates[0].win_chance) == ("h8g8", 0.5)


def test_the_tree_is_kept_between_moves_and_leaves_are_batched():
    judge = MaterialJudge()
    player = LayaPlayer(judge, ["loss", "win"])
    game = Game("4k3/8/4p3/8/8/4P3/8/4K3 w - - 0 1")
    first = think(game, nodes=300, player=player)
    assert first.inside.positions == 301
    assert max(judge.batches) > 8
    assert think(game.after(*first.candidates[0].line[:2]), 1, player).inside.positions > 2


def test_a_spent_clock_gives_the_likeliest_move_and_says_how_many_were_scored():
    game = api.read("1. e4 e5 2. Nf3 Qh4").games[0]
    *_, thought = LayaPlayer(MaterialJudge(), []).think(game, Clock(0), Options())
    assert thought.move == "f3h4"
    assert f"1 of {game.board().legal_moves.count()} legal moves" in thought.notes[0]


def think_slowly(monkeypatch, seconds_for):
    """Think for 9 s of a clock that only the network moves. Gives the thought, batches and time."""
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    for module in ("laya.judge", "protocol"):
        monkeypatch.setattr(f"glassboard.players.{module}.time", clock)

    class Slow(MaterialJudge):
        def _levels(self, leads):
            clock.now += seconds_for(len(self.batches), len(leads))
            return super()._levels(leads)

    judge = Slow()
    *_, thought = LayaPlayer(judge, []).think(Game(), Clock(9), Options())
    return thought, judge.batches, clock.now


def test_no_leaf_is_begun_that_cannot_be_finished(monkeypatch):
    thought, batches, seconds = think_slowly(monkeypatch, lambda _, size: 0.17 * size)
    assert (thought.inside.positions, sum(batches)) == (2, 40)
    assert seconds < 7


def test_one_stall_does_not_end_the_search(monkeypatch):
    for stalled in range(8):
        *_, seconds = think_slowly(
            monkeypatch, lambda index, size, at=stalled: 2 if index == at else 0.02 * size
        )
        assert 8 < seconds <= 9


@pytest.mark.parametrize("each", [0.5, 1, 2.5, 4])
def test_a_slow_machine_scores_what_fits_and_no_more(monkeypatch, each):
    thought, _, seconds = think_slowly(monkeypatch, lambda _, size: each * size)
    assert 9 - 1.2 * each < seconds <= 9
    assert len(thought.candidates) == round(seconds / each)


def test_every_thought_is_usable_and_the_board_order_is_whole():
    for board in random_boards(15, seed=4):
        legal = {move.uci() for move in board.legal_moves}
        assert sorted(move.uci() for move in likeliest_first(board)) == sorted(legal)
        player = LayaPlayer(MaterialJudge(), [])
        for thought in player.think(Game.of(board), Clock(math.inf), Options(nodes=10)):
            assert thought.move in legal
            assert all(0 <= candidate.win_chance <= 1 for candidate in thought.candidates)
        assert {candidate.move for candidate in thought.candidates} == legal
