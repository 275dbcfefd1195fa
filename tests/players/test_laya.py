"""The question, its tokens and the network, against the `laya` package's own."""

import json
import shutil

import chess
import pytest

from benchmarks.checkpoints import random_boards
from benchmarks.recipes import LayaRecipe
from glassboard import ModelUnavailable, api
from glassboard.game.record import Game
from glassboard.players.laya import loader, question
from glassboard.players.laya.encoding import Encoder
from training.laya.network import LEVEL_NAMES, TEMPLATE


def test_the_state_is_the_published_one():
    board = chess.Board("4r1k1/1p3pp1/p1p3rp/P1Qnq3/1PB5/4P3/5PPP/3R1RK1 b - - 0 1")
    assert list(json.loads(question.state(board)).items()) == [
        ("to_move", "black"),
        ("white", "Kg1 Qc5 Rd1 Rf1 Bc4 Pf2 Pg2 Ph2 Pe3 Pb4 Pa5"),
        ("black", "Kg8 Qe5 Rg6 Re8 Nd5 Pa6 Pc6 Ph6 Pb7 Pf7 Pg7"),
        ("castling", "-"),
        ("en_passant", "-"),
    ]


@pytest.mark.parametrize(("moves", "square"), [("e4", "-"), ("e4 a6 e5 d5", "d6")])
def test_en_passant_is_named_only_when_legal(moves, square):
    state = json.loads(question.state(api.read(moves).games[0].board()))
    assert (state["en_passant"], state["castling"]) == (square, "KQkq")


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", "O-O (king e1-g1)"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e5d6", "exd6 (pawn e5-d6, takes pawn)"),
        (
            "1r2k3/P7/4K3/8/8/8/8/8 w - - 0 1",
            "a7b8q",
            "axb8=Q# (pawn a7-b8, takes rook, promotes to queen, check)",
        ),
    ],
)
def test_the_question_names_what_a_move_does(fen, move, words):
    asked = question.question(chess.Board(fen), chess.Move.from_uci(move), TEMPLATE)
    assert asked == f"white plays {words}. Win chance for white?"


@pytest.mark.parametrize(("total", "head"), [(512, 192), (150, 192), (512, 96), (512, 60)])
def test_tokens_equal_build_sequence(stand_ins, total, head):
    limits = {"max_len": total, "head_max_len": head}
    folder = stand_ins / "laya/tokenizer"
    recipe = LayaRecipe(stand_ins / "laya")
    encoder = Encoder(folder, LEVEL_NAMES, **limits)
    for board in random_boards(6, seed=1):
        state = encoder.tokens(question.state(board))
        for move in board.legal_moves:
            ours = encoder.sequence(question.question(board, move, TEMPLATE), state)
            assert (ours.ids, ours.markers) == recipe.sequence(board, move, **limits)


def test_scores_equal_the_packages_forward_pass(with_stand_ins):
    recipe = LayaRecipe(with_stand_ins / "laya")
    for board in random_boards(3, seed=2):
        expected = recipe.win_chances(board)

        thought = api.think(Game.of(board), "laya", seconds=0)

        assert max(expected.values()) - min(expected.values()) > 0.02
        ours = {candidate.move: candidate.win_chance for candidate in thought.candidates}
        assert ours == pytest.approx(expected, abs=1e-4)
        assert thought.move == max(expected, key=expected.get)


def edited_copy(stand_ins, folder, name, edit):
    shutil.copytree(stand_ins / "laya", folder, dirs_exist_ok=True)
    table = json.loads((folder / name).read_text())
    edit(table)
    (folder / name).write_text(json.dumps(table))


def test_an_untidy_tokenizer_config_loads(stand_ins, tmp_path):
    def untidy(table):
        del table["tokenizer_class"]
        table["extra_special_tokens"] = ["[SEP]"]

    edited_copy(stand_ins, tmp_path, "tokenizer/tokenizer_config.json", untidy)
    tidy, other = (
        Encoder(folder / "tokenizer", LEVEL_NAMES, 512, 192).sequence("white plays e4", [9])
        for folder in (stand_ins / "laya", tmp_path)
    )
    assert other == tidy


def test_another_state_format_is_refused(stand_ins, tmp_path):
    edited_copy(stand_ins, tmp_path, "chess_meta.json", lambda t: t.update(state_format="grid"))
    with pytest.raises(ModelUnavailable, match="'grid'"):
        loader.load(tmp_path, "cpu")
