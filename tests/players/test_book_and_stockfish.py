import struct
import tomllib

import chess
import chess.polyglot

from glassboard import api
from glassboard.game.record import Game
from glassboard.paths import ASSETS


def test_every_line_of_the_book_is_legal_and_named_once():
    lines = tomllib.loads((ASSETS / "openings.toml").read_text(encoding="utf-8"))
    assert len(lines) >= 40
    for line in lines.values():
        assert line.count("*") == 1
        assert len(api.read(line.replace("*", "")).games[0].moves) == len(line.split())


def test_a_book_move_is_tagged_and_named_only_once_the_name_applies():
    thought = api.think("1. d4 Nf6 2. c4 e6 3. Nc3", "stockfish", book=True)
    assert (thought.move, thought.book) == ("f8b4", "Nimzo-Indian Defence")
    assert thought.candidates == []
    assert api.think("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4", "stockfish", book=True).move == "g8f6"
    assert api.think("1. d4 Nf6", "stockfish", book=True).book == "Opening book"


def test_out_of_book_or_with_it_off_the_model_plays():
    assert api.think("1. a4", "stockfish", seconds=0, book=True).book is None
    assert api.think("1. e4", "stockfish", seconds=0).book is None


def test_a_polyglot_file_replaces_the_book(tmp_path, monkeypatch):
    game = api.read("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5").games[0]
    key = chess.polyglot.zobrist_hash(game.board())
    (tmp_path / "book.bin").write_bytes(struct.pack(">QHHI", key, chess.E1 << 6 | chess.H1, 1, 0))
    monkeypatch.setenv("GLASSBOARD_BOOK", str(tmp_path / "book.bin"))
    assert api.think(game, "stockfish", book=True).move == "e1g1"
    assert api.think(Game(), "stockfish", seconds=0, book=True).book is None


def test_stockfish_mates_and_gives_its_win_chance():
    thought = api.think("1. f3 e5 2. g4", "stockfish", seconds=1)
    assert (thought.move, thought.candidates[0].win_chance) == ("d8h4", 1)


def test_a_rating_is_named_and_one_out_of_range_is_said_to_be():
    assert api.think(Game(), "stockfish", 0.1, elo=1500).notes == [
        "Held to 1500 Elo, so it errs on purpose."
    ]
    assert "plays from" in api.think(Game(), "stockfish", 0.1, elo=800).notes[1]
