"""Files as people have them. Every game that is read is held against python-chess's parser."""

import io

import chess.pgn
import pytest

from glassboard import InputError
from glassboard.game import export
from glassboard.game.read import read

# Games read, plies in the first of them, games left out and their cause.
READ = {
    "castling_zeros": (1, 6, 0, ""),
    "chessbase_bom_crlf": (1, 61, 0, ""),
    "chesscom_export": (23, 57, 6, "Chess960"),
    "crlf_zeros_in_comments": (8, 181, 0, ""),
    "headers_no_moves": (2, 0, 0, ""),
    "latin1_crlf_annotated": (29, 89, 0, ""),
    "latin1_odds_games": (30, 63, 2, "null move"),
    "leading_whitespace": (4, 5, 0, ""),
    "lichess_bullet": (1, 84, 0, ""),
    "lichess_evals_clocks": (1, 104, 0, ""),
    "lichess_from_position": (4, 4, 0, ""),
    "lichess_study_fen_only": (17, 0, 1, "side to move"),
    "lichess_study_fen_variations": (18, 0, 0, ""),
    "no_headers": (1, 6, 0, ""),
    "no_headers_nested_comment": (1, 1, 0, ""),
    "short_mate": (1, 10, 0, ""),
    "uci_moves": (1, 113, 0, ""),
    "unescaped_quote_header": (1, 20, 0, ""),
    "utf8_bom": (2, 0, 0, ""),
}
REFUSED = {
    "bad_move": "“Kg2” at move 46",
    "chess960_cutechess": "Chess960",
    "chess960_matches": "Chess960",
    "chessbase_null_move_z0": "“Z0” at move 41 is a null move",
    "fen_black_to_move_zeros": "“0-0-0” at move 1 is not a legal move for Black",
    "headers_and_moves_one_line": "Antichess",
    "null_moves": "null move",
    "variant_antichess": "Antichess",
    "variant_atomic_crlf": "atomic",
    "variant_sittuyin": "sittuyin",
}


class MainLine(chess.pgn.GameBuilder):
    def begin_variation(self):
        return chess.pgn.SKIP

    def end_variation(self):
        pass

    def handle_error(self, error):
        pass


def their_games(data):
    text = io.StringIO(data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"), newline=None)
    while game := chess.pgn.read_game(text, Visitor=MainLine):
        yield game.board().board_fen(), [move.uci() for move in game.mainline_moves()]


def test_every_file_is_listed(shared):
    assert {path.stem for path in (shared / "data/pgn").iterdir()} == {*READ, *REFUSED}


@pytest.mark.parametrize("name", READ)
def test_a_file_is_read(shared, name):
    data = (shared / f"data/pgn/{name}.pgn").read_bytes()
    games, plies, left_out, cause = READ[name]
    reading = read(data)
    assert (len(reading.games), len(reading.games[0].moves)) == (games, plies)
    assert [cause in note for note in reading.notes if "was left out." in note] == [True] * left_out
    theirs = list(their_games(data))
    for game in reading.games:
        # python-chess cuts one annotated game short, and reads on inside a nested comment.
        agreed = (game.fen.split()[0], game.moves) in theirs
        assert agreed or len(game.moves) == int(game.headers.get("PlyCount", plies))
        (again,) = read(export.pgn(game)).games
        assert again.key == game.key


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_with_its_cause(shared, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        read((shared / f"data/pgn/{name}.pgn").read_bytes())


def test_latin_1_names(shared):
    games = read((shared / "data/pgn/latin1_crlf_annotated.pgn").read_bytes()).games
    assert "Müller, Karsten" in {game.headers.get("Annotator") for game in games}


@pytest.mark.parametrize(("name", "count"), [("wac", 300), ("sts1-15", 1500)])
def test_an_epd_suite(shared, name, count):
    path = shared / f"data/epd/{name}.epd"
    reading = read(path.read_bytes())
    assert (len(reading.games), reading.notes) == (count, [])
    for game, line in zip(reading.games, path.read_text().splitlines(), strict=True):
        assert game.fen.split()[:3] == line.split()[:3]
        assert not game.moves and game.headers["bm"] in line
