"""The compact tokenizers against the text that the players really send."""

import chess
import pytest
import torch
from laya.common import build_sequence

from glassboard.players.dagger import trace
from glassboard.players.laya import question
from training.dagger import tokenizer as dagger
from training.dagger import traces
from training.laya import network, pretrain
from training.laya import tokenizer as laya
from training.lcm.config import ChessModelConfig
from training.lcm.model import ChessModel
from training.lcm.student import TOKENS
from training.teacher import MATE, teacher

RARE = [
    "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2",  # castling, en passant, promotions
    "3r2k1/4Pppp/8/8/8/8/8/4K3 w - - 99 120",  # a promotion that takes and mates
    "5k2/8/8/8/8/8/8/4K2R w K - 0 1",  # castling with check
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",  # 218 moves
]


@pytest.fixture(scope="module")
def positions(boards):
    found = [chess.Board(fen) for fen in RARE]
    for game in boards[:6]:
        board = game.copy()
        while len(board.move_stack) > 13:
            for _ in range(13):
                board.pop()
            found.append(board.copy(stack=False))
    return found + [board.mirror() for board in found]


def test_a_laya_question_is_read_as_pretraining_spells_it(positions):
    words = laya.build()
    for board in positions:
        assert words.encode(question.state(board)) == pretrain.piece_ids(board.fen())
        for move in board.legal_moves:
            text = question.question(board, move, network.TEMPLATE)
            path, effects = words.tokenize(f"score question: {text}")
            assert path == laya.move_token(board.turn, board.piece_type_at(move.from_square), move)
            assert effects.startswith("and")
            assert effects.endswith("mate") == board.gives_checkmate(move)
            assert effects.endswith(("mate", "check")) == board.gives_check(move)


def test_the_laya_package_lays_a_question_out_as_pretraining_expects():
    board, words = chess.Board(), laya.build()
    text = question.question(board, chess.Move.from_uci("g1f3"), network.TEMPLATE)
    asked = {"t": "score", "ins": text, "crit": network.LEVEL_NAMES}
    ids, markers = build_sequence(words, question.state(board), asked)
    assert markers == list(range(4, 14))
    assert words.convert_ids_to_tokens(ids[pretrain._MOVE_PLACE]) == "white:knight:g1-f3"
    assert ids[pretrain._FIRST_PIECE_PLACE : -1] == pretrain.piece_ids(board.fen())


def test_a_dagger_trace_survives_its_tokenizer_and_the_apps_parser(positions):
    words = dagger.build()
    with teacher() as stockfish:
        for board in positions:
            example = traces.relabel(stockfish, board)
            prompt, written = dagger.prompt_ids(board.fen()), words.encode(example.text)
            assert words.encode(trace.prompt(board) + example.text) == prompt + written
            assert words.decode(written) == example.text
            assert traces.is_well_formed(example.text)
            parsed = trace.parse(example.text)
            assert len(parsed.entries) == min(6, board.legal_moves.count())
            assert parsed.move == parsed.entries[0].move
            for line in map(trace.written_line, parsed.entries):
                assert len(trace.replay(board, line).move_stack) == len(line)


def test_every_score_has_a_token():
    tokens = dagger.vocabulary()
    assert all(f": {traces.written_score(s)} (line:" in tokens for s in range(-MATE, MATE + 1))
    scores = [-2500, -31, 0, 149, MATE - 30, 20 - MATE]
    assert list(map(traces.written_score, scores)) == ["-9.9", "-0.3", "+0.0", "+1.5", "#3", "#-2"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " best move: e2e4",
        " e2e4: +0.3 (line: e7e5 ) ;",
        " e2e4 e7e5 ) ; best move: e2e4",
        " e2e4: +0.3 (line: ) ;" * 7 + " best move: e2e4",
    ],
)
def test_a_broken_trace_is_not_well_formed(text):
    assert not traces.is_well_formed(text)


def test_lcm_has_the_published_vocabulary_and_cannot_see_ahead():
    assert len(set(TOKENS)) == ChessModelConfig().vocab_size == 1977
    torch.manual_seed(0)
    model, ids = ChessModel(ChessModelConfig()), torch.randint(1977, (2, 20))
    for whole, start in zip(model(ids), model(ids[:, :9]), strict=True):
        torch.testing.assert_close(whole[:, :9], start, atol=1e-3, rtol=1e-3)
