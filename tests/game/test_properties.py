"""What must hold for any game and any text."""

import io
import re
from contextlib import suppress
from dataclasses import replace

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassboard import InputError
from glassboard.game import export
from glassboard.game.notation import numbered, parse_move, sans
from glassboard.game.read import checked_game, read
from tests.game.strategies import ROOTS, games

FIGURINES = str.maketrans("KQRBN", "♔♕♖♗♘")
TOKENS = 'e4 e5 Nf3 bxc3 O-O 0-0 -- 1. 2. 1... 1-0 * ( ) { } [ ] " ; % $1 w b - KQkq / \\ e.p.'
FRAGMENTS = [
    *ROOTS,
    *TOKENS.split(),
    *["\n", "\n\n", '[Event "a"]', '[FEN "', '"]', "https://lichess.org/analysis/", "?fen=", "bm"],
]


@given(games(), st.text(max_size=30), st.text(max_size=30))
def test_exported_pgn_reads_back_whole(game, name, comment):
    game = replace(game, headers={"White": name})
    annotations = {
        ply: export.Annotation(comment, 2, [game.moves[ply : ply + 3]])
        for ply in range(0, len(game.moves), 7)
    }
    text = export.pgn(game, annotations)
    (back,) = read(text).games
    assert back.key == game.key
    assert back.headers["White"] == name or not name.isprintable()
    theirs = chess.pgn.read_game(io.StringIO(text))
    assert not theirs.errors
    assert [move.uci() for move in theirs.mainline_moves()] == game.moves


@given(games(least=1), st.sampled_from([" ", "\n", ", ", "\r\n\r\n", "\t"]), st.integers(0, 4))
def test_any_notation_and_spacing_gives_the_same_game(game, gap, style):
    root = chess.Board(game.fen)
    board, long = root.copy(), []
    for move in game.moves:
        long.append(board.lan(chess.Move.from_uci(move)))
        board.push_uci(move)
    words = [
        game.moves,
        long,
        sans(root, game.moves),
        numbered(root, game.moves).split(),
        numbered(root, game.moves).translate(FIGURINES).replace("O", "0").replace("-", "–").split(),
    ][style]
    reading = read(gap.join([game.fen, *words]))
    assert ([one.key for one in reading.games], reading.notes) == ([game.key], [])


@given(games(least=1))
def test_small_letters_are_read_rightly_or_refused(game):
    text = f"{game.fen} {numbered(chess.Board(game.fen), game.moves).lower()}"
    try:
        assert read(text).games[0].key == game.key
    except InputError as error:
        assert "pawn or the bishop" in str(error) or re.match(r"“b\d", str(error))


@given(games([chess.STARTING_FEN], least=6), st.data())
def test_a_move_typed_with_a_gap_is_never_another_move(game, data):
    words = sans(chess.Board(), game.moves)
    at = data.draw(st.integers(0, len(words) - 1))
    cut = data.draw(st.integers(1, len(words[at]) - 1))
    words[at] = f"{words[at][:cut]} {words[at][cut:]}"
    with suppress(InputError):
        assert read(" ".join(words)).games[0].moves == game.moves


@given(games([chess.STARTING_FEN], least=6), st.data())
def test_a_lost_move_or_a_stray_word_never_passes_in_silence(game, data):
    words = numbered(chess.Board(), game.moves).split()
    at = data.draw(st.sampled_from([i for i in range(len(words) - 3) if i % 3]))
    words[at] = data.draw(st.sampled_from(["", "Sf3", "x", "e9", f"{words[at]} hello", "--"]))
    with pytest.raises(InputError):
        read(" ".join(words))


@settings(max_examples=600)
@given(
    st.text()
    | st.binary()
    | st.lists(st.sampled_from(FRAGMENTS), max_size=12).map(" ".join)
    | st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=12).map("".join)
)
def test_anything_gives_valid_games_or_a_printable_refusal(source):
    try:
        reading = read(source)
    except InputError as error:
        assert str(error).isprintable()
        return
    assert all(note.isprintable() for note in reading.notes)
    for game in reading.games:
        assert chess.Board(game.fen).is_valid()
        assert checked_game(game.fen, game.moves, game.headers) == game
        assert read(export.pgn(game)).games[0].key == game.key


@given(games())
def test_each_legal_move_has_one_spelling(game):
    board = game.board()
    for move in board.legal_moves:
        assert {parse_move(board, text) for text in (move.uci(), board.san(move))} == {move}
