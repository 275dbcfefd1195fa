"""The board tools, called as an LLM calls them."""

import pytest

from glassboard import InputError
from glassboard.explain.board_tools import (
    Placed,
    check_motif,
    get_attackers,
    get_legal_moves,
    get_piece_positions,
)
from glassboard.game.record import Game

PINNED = ["e4", "e5", "Nf3", "d6", "Bb5+", "Nc6", "d4"]


@pytest.mark.parametrize(
    "moves",
    [
        ["e4", "e5", "Nf3"],
        ["e2e4", "e7e5", "g1f3"],
        ["1. e4", "1... e5", "2.Nf3!"],
        "1.e4 e5 2. Nf3",
        "e4, ...e5, Nf3",
    ],
)
def test_moves_are_read_however_they_are_written(moves):
    position = get_piece_positions(Game(), moves)
    assert Placed("white", "knight", "f3") in position.pieces
    assert Placed("black", "pawn", "e5") in position.pieces
    assert (position.turn, len(position.pieces)) == ("black", 32)


def test_moves_start_from_the_end_of_the_game():
    position = get_piece_positions(Game(moves=["f2f3", "e7e5"]), ["g4", "Qh4"])
    assert position.check
    assert position.outcome == "Black wins by checkmate"


def test_an_illegal_move_is_answered_with_the_legal_ones():
    with pytest.raises(InputError, match=r"Nxd4.*Black is to move after e4 .* d4; .*exd4"):
        get_piece_positions(Game(), [*PINNED, "Nxd4"])


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (lambda: check_motif(Game(), motifs=["zugzwang"]), "relative_pin"),
        (lambda: check_motif(Game(), square="z9"), "a1 to h8"),
        (lambda: get_legal_moves(Game(), square="e7"), "White is to move"),
        (lambda: get_piece_positions(Game(), ["--"]), "legal moves"),
        (lambda: get_piece_positions(Game(), ["Nf3", "Nf6", "Ng1", "Ng8"] * 51), "at most 200"),
    ],
)
def test_a_bad_call_says_what_is_right(call, hint):
    with pytest.raises(InputError, match=hint):
        call()


def test_motifs_are_narrowed_by_name_and_square():
    found = check_motif(Game(), PINNED, ["Pin", "pin", "relative pin"], " C6")
    assert [(f.motif, f.squares, f.matters) for f in found] == [("pin", ["b5", "c6", "e8"], True)]
    assert check_motif(Game(), PINNED, "pin", "h1") == []
    assert check_motif(Game(), PINNED, []) == check_motif(Game(), PINNED)


def test_a_pinned_piece_has_no_moves_and_attacks_nothing():
    assert get_legal_moves(Game(), PINNED, "c6") == []
    control = get_attackers(Game(), "d4", PINNED)
    assert control.occupant == Placed("white", "pawn", "d4")
    assert [piece.square for piece in control.attackers] == ["e5"]
    assert [piece.square for piece in control.defenders] == ["d1", "f3"]
    assert control.pinned == [Placed("black", "knight", "c6")]


def test_legal_moves_come_in_both_notations():
    assert [(m.move, m.san) for m in get_legal_moves(Game(), square="g1")] == [
        ("g1f3", "Nf3"),
        ("g1h3", "Nh3"),
    ]
