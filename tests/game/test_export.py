"""PGN out."""

import pytest

from glassboard.game import export
from glassboard.game.read import read
from glassboard.game.record import Game

REPEATED = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"


def test_numbers_and_sides_come_from_the_root():
    text = export.pgn(Game("r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23", ["a8a1"]))
    assert '[FEN "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23"]' in text
    assert text.endswith("\n23... Ra1# 0-1\n")


def test_an_annotation_stands_at_its_move():
    note = export.Annotation("Weak.", export.NAGS["mistake"], [["e7e5", "g1f3"]])
    text = export.pgn(Game(moves=["e2e4", "f7f6", "d2d4"]), {1: note})
    assert text.endswith("1. e4 f6 $2 { Weak. } ( 1... e5 2. Nf3 ) 2. d4 *\n")


def test_text_cannot_break_out_of_a_tag_or_comment():
    game = Game(moves=["e2e4"], headers={"White": 'a"]\n[FEN "8/8"]\n1. d4', "Black": "\x1b[2J"})
    (back,) = read(export.pgn(game, {0: export.Annotation('} e5 {\n[Event "x"]')})).games
    assert back.key == game.key
    assert (back.headers["White"], back.headers["Black"]) == ('a"] [FEN "8/8"] 1. d4', " [2J")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("1. e4", "*"),
        ("1. e4 0-1", "0-1"),
        ('[Result "1-0"] 1. f3 e5 2. g4 Qh4#', "0-1"),
        ('[Result "won"] 1. e4', "*"),
        (REPEATED, "1/2-1/2"),
        (f"{REPEATED} 1-0", "1-0"),
    ],
)
def test_result(text, result):
    assert export.result(read(text).games[0]) == result


def test_the_longest_game_reads_back():
    (game,) = read(f"{REPEATED} " * 250).games
    assert read(export.pgn(game)).games[0].key == game.key


def test_title_leaves_out_what_is_unknown():
    tags = {"White": "Tal", "Black": "?", "Event": "?", "Date": "1960.??.??", "Result": "1-0"}
    assert export.title(Game(headers=tags)) == "Tal – ?, 1-0, 1960"
    assert export.title(Game()) == ""
