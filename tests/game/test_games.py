"""Games as people type, paste and save them."""

import chess
import pytest

from glassboard import InputError
from glassboard.game.read import MAX_BYTES, checked_game, continued, read, read_first
from glassboard.game.record import Game

OPENING = ["e2e4", "e7e5", "g1f3", "b8c6"]
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5 2. Nf3 Nc6",
        "1. e4 e5 2. ♘f3 ♞c6",
        "1. ♙e4 ♟️e5 2. ♘f3 ♞c6",
        "1.e4 e5 2.Nf3 Nc6 *",
        "1. e4 e5\n\n2. Nf3 Nc6",
        "1. e4 e5\r2. Nf3 Nc6\r",
        '[Event "?"]\n\n\n1. e4 e5 2. Nf3 Nc6',
        '[Event "?"]\n\n[Site "?"]\n1. e4 e5 2. Nf3 Nc6',
        "e4 e5 Nf3 Nc6",
        "e4, e5, Nf3, Nc6.",
        "e4; e5; Nf3; Nc6",
        "1. e4 e5; 2. Nf3 Nc6;",
        '["e4", "e5", "Nf3", "Nc6"]',
        "E4 e5 nf3 nc6",
        "E4 E5 NF3 NC6",
        "e2e4 e7e5 g1f3 b8c6",
        "position startpos moves e2e4 e7e5 g1f3 b8c6",
        "1. e2-e4 e7–e5 2. Ng1-f3 Nb8—c6",
        "1) e4 e5\n2) Nf3 Nc6",
        "1\ne4\ne5\n2\nNf3\nNc6",
        "| 1 | e4 | e5 |\n| 2 | Nf3 | Nc6 |",
        "**1. e4 e5 2. Nf3 Nc6**",
        "```pgn\n1. e4 e5 2. Nf3 Nc6\n```",
        "[pgn]1. e4 e5 2. Nf3 Nc6[/pgn]",
        "1. e4 1... e5 2. Nf3 2…Nc6",
        "1. e4 1. ... e5 2. Nf3 Nc6 3.",
        "1. e4! $1 e5?! +- 2. Nf3!± N Nc6 = ∞",
        "1. e4 {best (by test} e5 ; a remark\n2. Nf3 {a {nested} one} Nc6",
        "% an escaped line\n1. e4 e5 2. Nf3 Nc6",
        "1. e4 e5 2. Nf3 Nc6 White resigns 0-1 {A short game}",
        "\ufeff1. e4 e5 2. N\u200bf3\xa0Nc6\x1a",
        "https://lichess.org/analysis/pgn/e4_e5_Nf3_Nc6#3",
        "https://lichess.org/analysis/pgn/1.e4+e5+2.Nf3+Nc6",
        "https://www.chess.com/analysis?pgn=1.%20e4%20e5%202.%20Nf3%20Nc6",
    ],
)
def test_every_spelling_gives_the_same_game(text):
    reading = read(text)
    assert [(game.fen, game.moves) for game in reading.games] == [(chess.STARTING_FEN, OPENING)]
    assert reading.notes == []


@pytest.mark.parametrize("castling", ["0–0", "0-0", "O—O", "o-o", "OO", "00", "O-O+"])
def test_castling_in_any_spelling(castling):
    text = f"1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. {castling} {castling} 5. d3 d6"
    assert read(text).games[0].moves[6:] == ["e1g1", "e8g8", "d2d3", "d7d6"]


@pytest.mark.parametrize("capture", ["exd6", "exd6 e.p.", "exd6e.p.", "exd6ep", "ed6", "e:d6"])
def test_en_passant_in_any_spelling(capture):
    assert read(f"1. e4 a6 2. e5 d5 3. {capture} a5").games[0].moves[-2:] == ["e5d6", "a6a5"]


@pytest.mark.parametrize("promotion", ["f8=R", "f8R", "f8(R)", "f8/R", "f8=r", "f7f8r", "f8=♖"])
def test_promotion_in_any_spelling(promotion):
    assert read(f"8/5P1k/5K2/8/8/8/8/8 w - - 0 1 1. {promotion}").games[0].moves == ["f7f8r"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Sf3 Sc6", "“Sf3” at move 2 is not a move"),
        ("1. e4 e5 2. N f3", "“N” at move 2 is not a move"),
        ("1. Sf3 d5", "“Sf3” at move 1 is not a move"),
        ("1. d4 e5 2. Dxe5", "“Dxe5” at move 2 is not a move"),
        ("1. e4 e5 2. Ke3 Nc6", "“Ke3” at move 2 is not a legal move for White"),
        ("1. e4 -- 2. d4", "null move"),
        ("1. e4 Z0 2. d4", "null move"),
        ("e2e4 0000 d2d4", "null move"),
        ('[Variant "Atomic"]\n1. e4', "Atomic"),
        ('[variant "Three-check"]\n1. e4', "Three-check"),
        ('[Variant "Chess960"]\n1. e4', "Chess960"),
        ("1. Nf3 a6 2. d4 a5 3. Nd2", "ambiguous. Write Nbd2 or Nfd2"),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1 f8", "what the pawn becomes"),
        ("1. f3 e5 2. g4 Qh4# 3. a3", "after the end of the game"),
        ("1. e4 e5 3. Nf3", "“3.” where White's move 2 is due"),
        ("1. e4 2. Nf6", "“2.” where Black's move 1 is due"),
        ("15. e4 e5", "from move 1"),
        ("1... e4", "where White's move 1 is due"),
        ('[Event "?"]\n1. 5254 5755', "5254"),
        ("1. e4 e5 2. Nf3 oops Nc6", "“oops”"),
        ("1. e4 (1. d4 e5 2. Nf3", "never closed"),
        ("1. e4 e5) 2. Nf3", "never opened"),
        ("1. e4 {so far e5 2. Nf3", "never closed"),
        ("1. e4 } e5", "“}”"),
        ('[White "Anna\n1. e4', "does not end"),
        ("1. e4 e5 2. nf3 nc6 3. d4 exd4 4. c3 dxc3 5. bd2 a6 6. bxc3", "pawn or the bishop"),
        ("1. e4 d5 2. Nf3 c5 3. a3 c4 4. bxc4", "A bishop is a capital B"),
        ("1. d4 e5 2. Bd2 a6 3. b2c3", "not a legal move"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text", ["please look at e4", "", "  \n", "*", "1-0", "42", "{}", b"\x89PNG\r\n\x00\xff", None]
)
def test_what_is_not_chess_says_so(text):
    with pytest.raises(InputError, match="Not a FEN or a game"):
        read(text)


def test_small_letters_reach_bishops_and_pawns():
    (game,) = read("e4 e5 nf3 nc6 bb5 a6 bxc6 bxc6").games
    assert game.moves[4:] == ["f1b5", "a7a6", "b5c6", "b7c6"]


def test_black_moves_first_from_a_fen():
    (game,) = read('[FEN "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23"]\n\n23... Ra1#').games
    assert game == Game("r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23", ["a8a1"])


def test_a_diagram_saved_as_move_one_may_be_numbered_otherwise():
    (game,) = read('[FEN "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1"] 23... h6 24. h3').games
    assert game.moves == ["h7h6", "h2h3"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1. e4 (1. d4 d5 (1... f5 1-0)) e5 2. Nf3 Nc6", "Variations were left out"),
        ("1. e4 e5 2. Nxf3 Nc6", "“2. Nxf3” is written as a capture but takes nothing"),
        ("1. e4 e5 2. Nf3 Nc6#", "“2... Nc6#” is written as mate but is not"),
        ("My best game\n\n1. e4 e5 2. Nf3 Nc6", "“My best game” is not part of a game"),
        ('Round 2 games\n[Event "?"]\n1. e4 e5 2. Nf3 Nc6', "is not part of a game"),
        ("1. e4 e5 2. Nf3 Nc6 1-0\nSent from my phone", "“Sent from my phone”"),
        ("1. e4 e5 2. Nf3 Nc6 ; 3. Bb5 a6", "was read as a comment"),
        ("1. e4 e5 2. Nf3 { no end 2... d6 {x} Nc6", "was read as a comment"),
    ],
)
def test_what_is_left_out_is_noted(text, note):
    reading = read(text)
    assert [game.moves for game in reading.games] == [OPENING]
    assert [note in one for one in reading.notes] == [True]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_in_the_usual_encodings(encoding, newline):
    text = f'[Site "Café"]{newline}{newline}1. e4 e5 2. Nf3 Nc6 *{newline}'
    assert read(text.encode(encoding)).games == [Game(moves=OPENING, headers={"Site": "Café"})]


@pytest.mark.parametrize(
    ("tag", "value"),
    [
        ('"<img src=x onerror=alert(1)>"', "<img src=x onerror=alert(1)>"),
        (r'"Tal, \"Misha\" \\ [x]"', 'Tal, "Misha" \\ [x]'),
        ('"John "The King""', 'John "The King"'),
        ("“Anna”", "Anna"),
        ("Anna", "Anna"),
        ('"C:\\"', "C:\\"),
        ('""', ""),
    ],
)
def test_a_tag_is_kept_as_text(tag, value):
    assert read(f"[White {tag}]\n1. e4").games[0].headers == {"White": value}


@pytest.mark.parametrize(
    ("written", "result"), [("1–0", "1-0"), ("½-½", "1/2-1/2"), ("0:1", "0-1")]
)
def test_a_result_after_the_moves_is_kept(written, result):
    assert read(f"1. e4 e5 {written}").games[0].headers == {"Result": result}


@pytest.mark.parametrize(
    "bad", ["1. e4 e5 2. Ke3 Nc6 *", "1. e4 {open", "1. e4 (1. d4", "1. e4 -- 1-0", SHUFFLE * 501]
)
def test_a_bad_game_costs_only_itself(bad):
    text = f'[Event "a"]\n1. d4 *\n\n[Event "b"]\n{bad}\n\n[Event "c"]\n1. c4 *'
    reading = read(text)
    assert [game.moves for game in reading.games] == [["d2d4"], ["c2c4"]]
    assert [note.startswith("Game 2 was left out.") for note in reading.notes] == [True]


def test_games_without_tags_or_results_are_told_apart():
    games = read("1. e4 e5 2. Nf3\n\n1. d4 d5 1-0 1. c4").games
    assert [game.moves for game in games] == [OPENING[:3], ["d2d4", "d7d5"], ["c2c4"]]


def test_a_later_game_never_stands_in_for_the_first():
    text = "1. e4 e5 2. Ke3 *\n1. d4 *"
    with pytest.raises(InputError, match="Ke3"):
        read_first(text)
    assert read_first("1. d4 *\n1. e4 e5 2. Ke3 *").notes == []


def test_notes_are_capped():
    notes = read("1. d4 *\n" + "1. Ke3 *\n" * 500).notes
    assert (len(notes), notes[-1]) == (101, "400 more notes are not shown.")


def test_the_limits_lie_where_they_are_stated():
    assert len(read(SHUFFLE * 500).games[0].moves) == 2000
    with pytest.raises(InputError, match="2,000 plies"):
        read("Ke3 " + SHUFFLE * 500)  # The limit is met before any move is tried.
    assert read("1. e4 " + "(1. d4 " * 100 + ")" * 100).games[0].moves == ["e2e4"]
    with pytest.raises(InputError, match="limit of 100"):
        read("1. e4 " + "(1. d4 " * 101 + ")" * 101)
    assert read("1. e4".ljust(MAX_BYTES)).games[0].moves == ["e2e4"]
    for large in ("1. e4".ljust(MAX_BYTES + 1), b"1. e4".ljust(MAX_BYTES + 1)):
        with pytest.raises(InputError, match="5 MB"):
            read(large)


def test_the_number_of_games_is_limited(monkeypatch):
    monkeypatch.setattr("glassboard.game.read.MAX_GAMES", 3)
    assert len(read("e4 * " * 3).games) == 3
    with pytest.raises(InputError, match="limit of 3 games"):
        read("e4 * " * 4)


def test_a_browsers_game_is_checked_and_respelt():
    fen = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
    game = checked_game(fen, ["e1h1", "O-O-O"], {"White": "<b>"})
    assert game == Game(fen, ["e1g1", "e8c8"], {"White": "<b>"})
    assert continued(game, ["Ra8+"]).moves[-1] == "a1a8"


@pytest.mark.parametrize(
    ("fen", "moves", "headers"),
    [
        (None, [], {}),
        ("nonsense", [], {}),
        ("6k1/5ppp/8/8/8/8/8/3R4 w - - 0 1", [], {}),
        (chess.STARTING_FEN + "\nquit", [], {}),
        (chess.STARTING_FEN, "e2e4", {}),
        (chess.STARTING_FEN, [None], {}),
        (chess.STARTING_FEN, ["e2e5"], {}),
        (chess.STARTING_FEN, ["0000"], {}),
        (chess.STARTING_FEN, SHUFFLE.split() * 501, {}),
        (chess.STARTING_FEN, [], []),
        (chess.STARTING_FEN, [], {"White": 1}),
        (chess.STARTING_FEN, [], {'A "b"]': "c"}),
        (chess.STARTING_FEN, [], {"Variant": "Atomic"}),
    ],
)
def test_a_forged_game_is_refused(fen, moves, headers):
    with pytest.raises(InputError):
        checked_game(fen, moves, headers)
