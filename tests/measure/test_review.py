"""Game review, with the real Stockfish."""

import io
from dataclasses import replace

import chess
import chess.pgn
import pytest
from chess.engine import Mate
from hypothesis import given
from hypothesis import strategies as st

from glassboard import InputError, api
from glassboard.measure import review
from glassboard.measure.accuracy import move_accuracy, side_accuracy, weights
from tests.game.strategies import games

SCHOLAR = '[White "A \\"B\\" <i>"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#'


def test_a_game_with_one_blunder():
    *growing, result = api.reviewing(SCHOLAR)
    assert growing and all(not step.done and len(step.moves) < step.total for step in growing)
    *_, blunder, mate = result.moves
    assert [move for move in result.moves if move.label == "blunder"] == [blunder]
    assert (blunder.number, blunder.san, blunder.side) == ("3...", "Nf6", "black")
    assert (blunder.win_chance, blunder.white_win_chance) == (0, 1)
    assert (mate.loss, mate.label, mate.accuracy, mate.white_win_chance) == (0, None, 100, 1)
    assert result.accuracy.white > 80 > 50 > result.accuracy.black


def test_the_annotated_pgn_is_what_lichess_writes():
    result = api.review(SCHOLAR)
    game = chess.pgn.read_game(io.StringIO(result.pgn))
    assert not game.errors and game.headers["Result"] == "1-0"
    *_, blunder, mate = nodes = list(game.mainline())
    assert (blunder.nags, blunder.eval().white()) == ({chess.pgn.NAG_BLUNDER}, Mate(1))
    assert blunder.parent.variations[1].move.uci() == result.moves[-2].best.move
    assert mate.eval() is None
    assert nodes[1].eval().black().score() == result.moves[1].played.centipawns
    (back,) = api.read(result.pgn).games
    assert (back.key, back.headers["White"]) == (api.read(SCHOLAR).games[0].key, 'A "B" <i>')


def test_sides_and_numbers_come_from_the_board():
    result = api.review('[FEN "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23"] 23... Ra1#')
    assert [(move.number, move.side) for move in result.moves] == [("23...", "black")]
    assert (result.white_win_chance, result.accuracy) == (0, api.Accuracy(None, 100))


def test_a_mate_counts_down_in_the_evaluations():
    pgn = api.review("5r1k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1 Qg8+ Rxg8 Nf7#").pgn
    assert "1. Qg8+ { [%eval #1] } 1... Rxg8 { [%eval #1] } 2. Nf7# 1-0" in pgn


def test_walking_into_a_repetition_is_seen():
    *_, allowed, drawn = api.review("6k1/5ppp/8/8/8/8/5PPP/5QK1 w " + "Qe1 Kh8 Qf1 Kg8 " * 2).moves
    assert allowed.label == "blunder"
    assert (drawn.label, drawn.win_chance) == (None, pytest.approx(0.5, abs=0.01))


def test_a_combination_that_the_first_search_misses_is_neither_a_dip_nor_a_mistake():
    opera = (
        "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ "
        "Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
    )
    (game,) = api.read(opera).games
    finish = api.review(api.Game(game.until(26).board().fen(), game.moves[26:])).moves
    assert all(move.white_win_chance > 0.75 for move in finish)
    assert [move.label for move in finish if move.side == "white"] == [None] * 4
    assert (finish[3].san, finish[3].played.mate) == ("Nxd7", -2)


def test_hindsight_turns_the_replys_score_round():
    position = api.read("5r1k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1").games[0]
    sacrifice, reply = api.review(position.after("d5g8", "f8g8")).moves
    blind = replace(sacrifice, win_chance=0.1, label="blunder")
    seen = review._with_hindsight(position, blind, reply.best)
    assert (seen.label, seen.played.mate) == (None, 2)
    assert seen.played.moves == ["d5g8", "f8g8", "h6f7"]


def test_a_position_cannot_be_reviewed():
    with pytest.raises(InputError, match="no moves to review"):
        api.review(chess.STARTING_FEN)


@given(games())
def test_trimmed_history_changes_neither_position_nor_repetition(game):
    board = chess.Board(game.fen)
    for position, move in zip(review._positions(game), game.moves, strict=True):
        trimmed = position.board()
        assert (trimmed.fen(), trimmed.is_repetition(2)) == (board.fen(), board.is_repetition(2))
        board.push_uci(move)


def test_no_search_is_sent_the_whole_of_a_long_game():
    (game,) = api.read("Nf3 Nf6 Ng1 Ng8 " * 100).games
    assert max(len(position.moves) for position in review._positions(game)) == 100


@pytest.mark.parametrize(("loss", "accuracy"), [(0, 100), (0.05, 80.82), (0.15, 51.52), (1, 0)])
def test_a_moves_accuracy(loss, accuracy):
    assert move_accuracy(loss) == pytest.approx(accuracy, abs=0.005)


def test_weights_follow_the_swings():
    assert weights([0.5, 0.5, 0.6, 0.1]) == pytest.approx([0.5, 5, 12])
    # Thirty plies make a window of three, and the first window serves the first two moves.
    assert weights([0.5, 0.5, 0.8, *[0.8] * 28])[:4] == pytest.approx([12, 12, 12, 0.5])


def test_a_sides_accuracy_averages_two_means():
    assert side_accuracy([100, 50], [1, 3]) == pytest.approx((200 / 3 + 62.5) / 2)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=120))
def test_accuracy_stays_on_its_scale(chances):
    accuracy = side_accuracy([move_accuracy(loss) for loss in chances[1:]], weights(chances))
    assert 0 <= accuracy <= 100 + 1e-9
