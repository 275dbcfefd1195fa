"""The plain flags, with the real Stockfish. A flag may be missing; it may never be false."""

import chess
import pytest

from glassboard.engine.opinion import opinion
from glassboard.game.notation import parse_move
from glassboard.game.read import read
from glassboard.measure.flags import flags


def flagged(source, move):
    game = read(source).games[0]
    board = game.board()
    verdicts = opinion(game, [one.uci() for one in board.legal_moves]).verdicts
    found = flags(board, parse_move(board, move).uci(), verdicts)
    assert board == game.board()
    for flag in found:
        assert flag.line[-1] == flag.move
        board.variation_san(map(chess.Move.from_uci, flag.line))
    return [(flag.kind, flag.text) for flag in found]


@pytest.mark.parametrize(
    ("source", "move", "kind", "text"),
    [
        ("1. f3 e5 2. g4", "d5", "missed_mate", "Missed mate in one: Qh4#."),
        ("1. f3 e5", "g4", "allowed_mate", "Allowed mate in one: Qh4#."),
        ("1. d4 d5 2. Qd3 Nf6", "Qxh7", "hung_piece", "Hung the queen on h7: "),
        ("1. e4 e5", "Ba6", "hung_piece", "Hung the bishop on a6: "),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 b5", "h3", "hung_piece", "Hung the bishop on a4"),
        ("1. e4 e5 2. Nf3 Qg5", "Nc3", "missed_piece", "Missed the free queen on g5: Nxg5."),
    ],
)
def test_a_plain_fault_is_flagged(source, move, kind, text):
    ((found_kind, found_text),) = flagged(source, move)
    assert found_kind == kind
    assert found_text.startswith(text)


@pytest.mark.parametrize(
    ("why", "source", "move"),
    [
        ("one of two mates", "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1", "Rb8#"),
        ("every move allows mate", "k7/8/1K6/8/8/8/8/7R b - - 0 1", "Kb8"),
        ("the draw comes first", "7k/8/6K1/8/8/8/7b/R7 b - - 99 80", "Bg1"),
        ("an even trade", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "Bxc6"),
        ("Legal's sacrifice", "1. e4 e5 2. Nf3 Nc6 3. Bc4 d6 4. Nc3 Bg4 5. h3 Bh5", "Nxe5"),
        ("the fork trick", "1. e4 e5 2. Nf3 Nc6 3. Nc3 Nf6 4. Bc4", "Nxe4"),
        ("a poisoned queen", "1. e4 e5 2. Nf3 Nc6 3. Bc4 d6 4. Nc3 Bg4 5. h3 Bh5 6. Nxe5", "Nxe5"),
        ("a sacrifice that mates", "5r1k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1", "Qg8+"),
        ("the taker is pinned", "1. e4 e5 2. Nf3 d6 3. Bb5+ Nc6 4. O-O h6", "d4"),
        ("a fork wins it anyway", "r3k3/2N5/8/8/8/8/PPP5/1K1R4 b - - 0 1", "Ke7"),
        ("only a pawn", "1. e4 e5 2. Nf3", "a6"),
    ],
)
def test_no_flag_for_what_only_looks_like_a_fault(why, source, move):
    assert flagged(source, move) == [], why
