"""The motif finder against ChessQA's answer keys, and what it says matters."""

import json
import random
import re

import chess
import pytest

from glassboard.explain.motifs import find


def test_every_chessqa_key_is_matched(shared):
    lines = (shared / "data" / "chessqa_motifs.jsonl").read_text().splitlines()
    assert len(lines) == 180
    for row in map(json.loads, lines):
        expected = [re.findall("[a-h][1-8]", part) for part in row["answer"].split(",")]
        found = [finding.squares for finding in find(chess.Board(row["fen"]), [row["motif"]])]
        assert sorted(found) == sorted(expected), row["id"]


@pytest.mark.parametrize(
    ("fen", "motif", "squares", "matters"),
    [
        ("r3k3/2N5/8/8/8/8/8/4K3 b", "fork", "c7 a8 e8", True),
        ("r2bk3/2N5/8/8/8/8/8/4K3 b", "fork", "c7 a8 e8", False),  # The knight is taken.
        ("4k3/1p3p2/2p1p3/8/3N4/8/8/4K3 b", "fork", "d4 c6 e6", False),  # Both are defended.
        ("4k3/4r3/8/2q3r1/4N3/8/8/4K3 w", "fork", "e4 c5 g5", False),  # The knight is pinned.
        ("8/8/8/R3k2q/8/8/8/4K3 b", "skewer", "a5 e5 h5", True),
        ("8/8/6p1/R3k2p/8/8/8/4K3 b", "skewer", "a5 e5 h5", False),
        ("4k3/8/2n5/1B6/8/8/8/4K3 b", "pin", "b5 c6 e8", True),
        ("6k1/5pp1/8/8/8/1B6/8/4K3 b", "pin", "b3 f7 g8", False),
        ("6k1/5p2/6n1/8/8/1B1Q4/8/4K3 w", "pin", "b3 f7 g8", True),  # g6 has lost its guard.
        ("4k3/4r3/8/8/8/8/4R3/4K3 b", "pin", "e2 e7 e8", False),  # The rooks are just traded.
        ("3qk3/8/5n2/6B1/8/8/8/4K3 b", "relative_pin", "g5 f6 d8", True),
        ("3rk3/8/5n2/6Q1/8/8/8/4K3 b", "relative_pin", "g5 f6 d8", False),
        ("3r2k1/5ppp/8/3n4/8/8/3R4/3R2K1 w", "battery", "d1 d2", True),
        (chess.STARTING_FEN.replace("RNBQ", "R2Q"), "battery", "a1 d1", False),
        ("4k3/q7/8/4N3/8/8/8/4RK2 w", "discovered_check", "e5 c6", True),
        ("4k3/q7/8/4N3/8/8/8/4RK2 w", "discovered_check", "e5 g4", False),
        ("4k3/7q/8/8/4N3/8/8/4RK2 w", "double_check", "e4 f6", True),
        ("4k3/7q/8/8/4N3/8/8/4RK2 w", "double_check", "e4 d6", False),
        ("4k3/8/8/3n4/8/8/8/3RK3 w", "hanging", "d5", True),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "hanging", "d5", True),
        ("4r1k1/5ppp/8/3n4/8/8/5PPP/3R2K1 w", "hanging", "d5", False),  # Rxd5 Re1 is mate.
    ],
)
def test_what_matters(fen, motif, squares, matters):
    found = {" ".join(f.squares): f.matters for f in find(chess.Board(fen), [motif])}
    assert found[squares] is matters


def test_a_pinned_piece_neither_attacks_nor_defends():
    assert [f.squares for f in find(chess.Board("4k3/8/2n5/1B6/3P4/8/8/4K3 b"), ["hanging"])] == [
        ["c6"]
    ]
    found = find(chess.Board("4k3/3p4/2p5/8/B7/8/8/2R1K3 w"), ["hanging"])
    assert [f.squares for f in found] == []
    found = find(chess.Board("4k3/3p4/4n3/1B6/8/7Q/8/4K3 w"), ["hanging"])
    assert [f.squares for f in found] == [["e6"]]


def test_a_check_does_not_make_defended_pieces_hang():
    board = chess.Board("4k3/1p6/2n5/8/8/8/8/2R1R1K1 b")
    assert find(board, ["hanging"]) == []


def test_findings_are_the_same_for_either_colour():
    def seen(board, flip):
        return sorted(
            (f.motif, sorted(chess.parse_square(s) ^ flip for s in f.squares), f.matters)
            for f in find(board)
        )

    rng = random.Random(5)
    board = chess.Board()
    for _ in range(150):
        board.push(rng.choice(list(board.legal_moves)))
        before = board.fen()
        assert seen(board, 0) == seen(board.mirror(), 56)
        assert board.fen() == before
        if board.is_game_over():
            board.reset()
