"""The bundled miniatures really play chess, loaded as the app loads them."""

from statistics import fmean

import chess
import pytest

from glassboard.game.read import read
from glassboard.game.record import Game
from glassboard.paths import MODELS
from glassboard.players.catalogue import read_card
from glassboard.players.checks import judge
from training import exam, games
from training.dagger import traces

IDS = ["laya-mini", "lcm-mini", "dagger-mini"]


@pytest.fixture(scope="module")
def players():
    return {name: exam.load(MODELS / name) for name in IDS}


@pytest.fixture(scope="module")
def problems(shared):
    _, held_out = games.read([shared / "data" / "games" / "all_ratings.pgn"])
    return list(exam.sample(held_out, 120))


def game(text):
    return read(text).games[0]


@pytest.mark.parametrize("name", IDS)
def test_a_miniature_is_small_labelled_and_passes_its_own_checks(name, players):
    card = read_card(MODELS / name)
    assert card.miniature and "Lichess" in card.credit and card.checks and card.figures
    assert sum(path.stat().st_size for path in card.folder.rglob("*")) <= 8_000_000
    for check in card.checks:
        result = judge(check, exam.answer(players[name], game(check.source)))
        assert result.ok, result


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize(
    ("source", "square"),
    [
        ("1. e4 e5 2. Nf3 Qh4", "h4"),
        ("1. d4 e6 2. e4 Qg5", "g5"),
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3 Nf6", "d5"),
        ("r4rk1/pp3ppp/2p5/3q4/4P3/8/PPP1QPPP/R4RK1 w - - 0 20", "d5"),
        ("6k1/5pp1/7p/q7/8/7P/5PP1/R5K1 w - - 0 35", "a5"),
    ],
)
def test_laya_takes_a_free_queen_with_either_colour(source, square, mirror, players):
    board = game(source).board()
    board = board.mirror() if mirror else board
    thought = exam.answer(players["laya-mini"], Game(board.fen()))
    target = chess.parse_square(square)
    assert chess.Move.from_uci(thought.move).to_square == (target ^ 56 if mirror else target)
    assert thought.candidates[0].win_chance > 0.6


def test_layas_win_chance_is_the_movers(players):
    queen_up = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {} KQkq - 0 1"
    white, black = (exam.answer(players["laya-mini"], Game(queen_up.format(s))) for s in "wb")
    assert white.candidates[0].win_chance > 0.75 and black.candidates[0].win_chance < 0.25


@pytest.mark.parametrize(
    ("opening", "replies"),
    [
        ("1. e4", "e5 c5 e6 c6"),
        ("1. d4", "d5 Nf6"),
        ("1. e4 e5", "Nf3"),
        ("1. e4 e5 2. Nf3 Nc6", "Bb5 Bc4 d4"),
        ("1. e4 c5 2. Nf3 d6 3. d4", "cxd4"),
        ("1. e4 e6 2. d4", "d5"),
        ("1. d4 d5 2. c4", "e6 c6 dxc4"),
    ],
)
def test_lcm_plays_real_openings(opening, replies, players):
    played = game(opening)
    move = chess.Move.from_uci(exam.answer(players["lcm-mini"], played).move)
    assert played.board().san(move) in replies.split()


@pytest.mark.parametrize(("name", "least"), [("laya-mini", 0.18), ("lcm-mini", 0.14)])
def test_a_miniature_often_finds_stockfishs_move(name, least, players, problems):
    """The floors allow for so small a sample. A random legal move scores about 6%."""
    assert fmean(exam.answer(players[name], p.game).move == p.best for p in problems) >= least


def test_dagger_writes_whole_traces_and_mostly_legal_moves(players, problems):
    thoughts = [exam.answer(players["dagger-mini"], problem.game) for problem in problems[:40]]
    assert fmean(traces.is_well_formed(thought.trace) for thought in thoughts) >= 0.9
    assert fmean(thought.inside.unaided for thought in thoughts) >= 0.8


def test_search_keeps_laya_from_allowing_a_mate(players):
    threatened = game("1. e4 e5 2. Bc4 Nc6 3. Qh5")
    board = threatened.after(exam.answer(players["laya-mini"], threatened, nodes=32).move).board()
    assert not any(map(board.gives_checkmate, board.legal_moves))
