"""Draws, signs, mates and castling: where chess programs usually go wrong."""

import chess
import pytest
from chess.engine import Cp, Mate

from glassboard import InputError
from glassboard.engine.opinion import opinion
from glassboard.engine.search import search
from glassboard.game import rules, scale
from glassboard.game.notation import parse_move, san
from glassboard.game.read import read

QUEEN_UP = "6k1/5ppp/8/8/8/8/5PPP/5QK1"


def game(text):
    return read(text).games[0]


def test_a_repetition_counts_only_once_it_is_on_the_board():
    almost = game("1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1")
    assert rules.outcome(almost.board()) is None
    assert rules.describe(rules.outcome(almost.after("c6b8").board())) == "Draw by repetition"


def test_mate_on_the_hundredth_ply_is_mate():
    position = game("7k/8/6K1/8/8/8/8/R7 w - - 99 80")
    assert rules.outcome(position.board()) is None
    assert rules.outcome(position.after("a1a8").board()).winner == chess.WHITE
    assert "fifty-move" in rules.describe(rules.outcome(position.after("a1a2").board()))
    judged = opinion(position, ["a1a2"])
    assert (judged.best.move, judged.best.mate) == ("a1a8", 1)
    assert judged.verdicts["a1a2"].line.win_chance == pytest.approx(0.5, abs=0.01)


def test_a_score_is_the_movers():
    assert opinion(game(f"{QUEEN_UP} w")).best.win_chance > 0.7
    assert opinion(game(f"{QUEEN_UP} b")).best.win_chance < 0.3


def test_history_decides_a_draw_and_is_part_of_the_cache_key():
    played = game(f"{QUEEN_UP} w Qe1 Kh8 Qf1 Kg8 Qe1 Kh8 Qf1")
    bare = game(played.board().fen())
    assert opinion(bare).best.win_chance < 0.3
    best = opinion(played).best
    assert (best.move, best.win_chance) == ("h8g8", pytest.approx(0.5, abs=0.01))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1. f3 e5 2. g4 Qh4#", "Black wins by checkmate"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "Draw by stalemate"),
    ],
)
def test_the_rules_answer_for_a_finished_game(text, words):
    board = game(text).board()
    assert search(board, nodes=1000) == []
    with pytest.raises(InputError, match=words):
        rules.require_unfinished(board)


def test_the_mating_move_loses_nothing():
    verdict = opinion(game("1. f3 e5 2. g4"), ["d8h4"]).verdicts["d8h4"]
    assert (verdict.line.mate, verdict.loss, verdict.label) == (1, 0, None)


def test_a_slower_mate_is_not_a_mistake():
    verdict = opinion(game("k7/8/8/1K6/8/8/8/7R w - - 0 1"), ["h1h2"]).verdicts["h1h2"]
    assert verdict.label is None


def test_a_promotion_keeps_its_piece():
    position = game("8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    verdicts = opinion(position, ["f7f8q", "f7f8r", "f7f8b", "f7f8n"]).verdicts
    assert (verdicts["f7f8r"].label, verdicts["f7f8r"].line.win_chance) == (None, 1)
    assert verdicts["f7f8q"].label == "blunder"


def test_castling_has_one_spelling():
    position = game("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5")
    board = position.board()
    moves = {parse_move(board, text).uci() for text in ("e1h1", "e1g1", "O-O", "0-0")}
    assert moves == {"e1g1"}
    assert san(board, "e1g1") == "O-O"
    assert opinion(position, moves).verdicts["e1g1"].line.moves[0] == "e1g1"


@pytest.mark.parametrize(("centipawns", "chance"), [(0, 0.5), (100, 0.5910), (300, 0.7511)])
def test_the_scale_is_lichess(centipawns, chance):
    assert scale.win_chance(Cp(centipawns)) == pytest.approx(chance, abs=5e-5)


@pytest.mark.parametrize(
    ("best", "played", "label"),
    [
        (Cp(0), Cp(-50), None),
        (Cp(0), Cp(-60), "inaccuracy"),
        (Cp(0), Cp(-115), "mistake"),
        (Cp(0), Cp(-175), "blunder"),
        (Cp(-700), Mate(-3), "blunder"),
        (Cp(-701), Mate(-3), "mistake"),
        (Cp(-1000), Mate(-3), "inaccuracy"),
        (Mate(2), Cp(700), "blunder"),
        (Mate(2), Cp(701), "mistake"),
        (Mate(2), Cp(1000), "inaccuracy"),
        (Mate(2), Mate(7), None),
        (Mate(-7), Mate(-1), None),
        (Mate(2), Mate(-2), "blunder"),
    ],
)
def test_labels(best, played, label):
    assert scale.label(best, played) == label
