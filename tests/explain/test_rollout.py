"""Rollouts with the real Stockfish and the real Maia."""

import csv
import io
import random

import chess.pgn
import pytest

from glassboard import InputError
from glassboard.engine import opinion, pool
from glassboard.explain import geometry
from glassboard.explain.rollout import rollout
from glassboard.game import rules
from glassboard.game.read import continued
from glassboard.game.record import Game

DECOY = Game("3qk2r/r1p1bppp/p2p4/1p6/8/1Q3N2/PPP2PPP/R3R1K1 w k - 0 19")
TWO_CAPTURES = Game("2rq2k1/1p3p1p/p3p1pP/3pP1Q1/1P1P4/5N2/2R2PP1/6K1 b - - 0 39", ["d8g5"])


def test_a_tempting_move_is_rolled_out_as_a_side_line(shared):
    tree = rollout(TWO_CAPTURES)
    assert (tree.main, tree.mate, tree.sharp) == (["c2c8", "g5d8", "c8d8"], 2, True)
    [side] = tree.sides
    assert (side.ply, side.kind, side.moves[:2]) == (0, "human", ["f3g5", "c8c2"])
    assert side.probability > 0.2 > side.win_chance


def test_a_quiet_position_takes_the_human_move_and_stops(shared):
    tree = rollout(continued(Game(), ["e4", "e5"]))
    assert not tree.sharp
    assert tree.main[0] == "g1f3"
    assert len(tree.main) <= 4


def test_a_win_of_material_is_not_passed_over_for_a_nearly_equal_human_move(shared):
    moves = "e4 e5 Nf3 Nc6 Bc4 d6 Nc3 Bg4 h3 Bh5"
    assert rollout(continued(Game(), moves.split())).main[0] == "f3e5"


def test_an_asked_move_leads_and_the_best_line_stands_beside_it():
    tree = rollout(continued(Game(), ["d4", "d5", "Qd3", "Nf6"]), "Qxh7")
    assert (tree.asked, tree.label, tree.main[0]) == (True, "blunder", "d3h7")
    assert tree.main[1].endswith("h7")
    best = tree.sides[0]
    assert (best.kind, best.ply) == ("best", 0)
    assert tree.loss == pytest.approx(best.win_chance - tree.win_chance)
    assert "Qxh7 $4" in tree.pgn


def test_a_forced_sacrifice_is_followed_until_the_queen_is_won():
    tree = rollout(DECOY, "Rxe7+")
    end = DECOY.after(*tree.main).board()
    assert tree.label is None
    assert geometry.lead(end, chess.WHITE) > geometry.lead(DECOY.board(), chess.WHITE)


def test_without_maia_the_engine_line_comes_with_a_note(monkeypatch, tmp_path):
    monkeypatch.setenv("GLASSBOARD_WEIGHTS", str(tmp_path))
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    tree = rollout(TWO_CAPTURES)
    assert (tree.main[0], tree.sides, tree.rating) == ("c2c8", [], None)
    [note] = tree.notes
    assert "human side lines are missing" in note


def test_a_finished_game_has_no_line():
    mated = continued(Game(), ["f3", "e5", "g4", "Qh4"])
    assert (rollout(mated).main, rollout(mated).win_chance) == ([], 0.0)
    assert rollout(Game("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")).win_chance == 0.5
    with pytest.raises(InputError, match="game is over"):
        rollout(mated, "e4")


def test_repetition_is_seen_through_the_history():
    game = Game("6k1/5ppp/8/8/8/8/5PPP/5QK1 w - - 0 1")
    tree = rollout(continued(game, ["Qe1", "Kh8", "Qf1", "Kg8", "Qe1", "Kh8", "Qf1"]))
    assert (tree.main, tree.win_chance) == (["h8g8"], 0.5)


@pytest.mark.parametrize(("move", "rating"), [("Ke2", 1500), ("", 1500), (None, 1550), (None, "x")])
def test_a_bad_move_or_rating_is_refused(move, rating):
    with pytest.raises(InputError):
        rollout(Game(), move, rating)


def test_the_result_does_not_depend_on_caches_or_the_process():
    first = rollout(DECOY)
    opinion._opinion.cache_clear()
    opinion._favourite.cache_clear()
    pool.shut_down()
    assert rollout(DECOY) == first


def test_puzzle_lines_are_right_end_calmly_and_survive_export(shared):
    with (shared / "data" / "puzzles.csv").open() as file:
        rows = random.Random(2).sample(list(csv.DictReader(file)), 8)
    for row in rows:
        setup, solution, *_ = row["Moves"].split()
        game = Game(row["FEN"], [setup])
        tree = rollout(game)
        assert tree.main[0] == solution or tree.mate == 1
        for line in tree.lines():
            end = game.board()
            for move in line:
                was_capture = end.is_capture(end.parse_uci(move))
                end.push_uci(move)
            if not rules.outcome(end):
                assert not end.is_check()
                assert not (was_capture and geometry.prize(end, end.peek().to_square))
        exported = chess.pgn.read_game(io.StringIO(tree.pgn))
        assert exported.board().fen() == tree.fen
        assert sorted(_leaves(exported)) == sorted(tree.lines())


def _leaves(node, line=()):
    if not node.variations:
        yield list(line)
    for child in node.variations:
        yield from _leaves(child, (*line, child.move.uci()))
