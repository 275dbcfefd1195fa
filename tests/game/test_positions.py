"""Positions as people paste them: FENs, EPD lines and links."""

from urllib.parse import quote

import chess
import pytest

from glassboard import InputError
from glassboard.game.read import read

PLACEMENT = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR"
FEN = f"{PLACEMENT} b KQkq - 0 1"


@pytest.mark.parametrize(
    "text",
    [
        FEN,
        f"  {FEN}\r\n",
        FEN.replace(" ", "_"),
        FEN.replace(" ", "%20"),
        FEN.replace(" ", "+"),
        FEN.replace(" ", "\t"),
        FEN.replace(" ", "\N{NO-BREAK SPACE}"),
        FEN.replace(" - ", " – "),
        FEN.replace(" b ", " B "),
        FEN.replace(" b ", "\nb "),
        FEN.replace("KQkq", "HAha"),
        FEN.replace("KQkq", "kqKQ"),
        FEN.replace(" - ", " d3 "),
        FEN.replace("/8/8/", "/44/11111111/"),
        FEN.replace("0 1", "0 0"),
        quote(FEN, safe=""),
        f'"{FEN}"',
        f"'{FEN}'",
        f"“{FEN}”",
        f"`{FEN}`",
        f"```fen\n{FEN}\n```",
        f"{FEN}.",
        f"FEN: {FEN}",
        f"fen={FEN}",
        f"[fen]{FEN}[/fen]",
        f"position fen {FEN}",
        f'[FEN "{FEN}"]',
        f"{PLACEMENT} b KQkq -",
        f"{PLACEMENT} b KQkq",
        f'{PLACEMENT} b KQkq - bm Nf6; id "one";',
        f"https://lichess.org/analysis/{FEN.replace(' ', '_')}",
        f"https://lichess.org/analysis/standard/{FEN.replace(' ', '_')}?color=black#0",
        f"lichess.org/editor/{quote(FEN)}",
        f"<https://lichess.org/analysis/fromPosition/{FEN}>",
        f"https://www.chess.com/analysis?fen={quote(FEN, safe='')}&flip=true",
        f"https://www.chess.com/analysis?flip=false&fen={FEN.replace(' ', '+')}",
    ],
)
def test_every_spelling_gives_the_same_position(text):
    reading = read(text)
    assert [(game.fen, game.moves) for game in reading.games] == [(FEN, [])]
    assert reading.notes == []


@pytest.mark.parametrize(
    ("text", "fen", "noted"),
    [
        (PLACEMENT, f"{PLACEMENT} w KQkq - 0 1", ["White was assumed", "KQkq was assumed"]),
        (f"{PLACEMENT} b", FEN, ["KQkq was assumed"]),
        (f"{PLACEMENT}, Black to move", FEN, ["KQkq was assumed"]),
        (f"{FEN}\nWhat now?", FEN, ["“What now?” is not part of a game"]),
        (f"What now? {FEN}", FEN, ["“What now?” is not part of a game"]),
        ("4k3/8/8/8/8/8/4R3/4K3", "4k3/8/8/8/8/8/4R3/4K3 b - - 0 1", ["Black was assumed"]),
        (
            "4k3/pppp4/8/8/8/8/PPPP4/4K3 w KQkq - 0 1",
            "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1",
            ["castling rights KQkq"],
        ),
        ("r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1", "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", ["only Kq"]),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 1", "4k3/8/8/3P4/8/8/8/4K3 w - - 0 1", ["en passant"]),
    ],
)
def test_what_is_assumed_or_dropped_is_noted(text, fen, noted):
    reading = read(text)
    assert reading.games[0].fen == fen
    assert len(reading.notes) == len(noted)
    assert all(words in note for words, note in zip(noted, reading.notes, strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("6k1/5ppp/8/8/8/8/8/3R4 w - - 0 1", "king is missing for White"),
        ("r3k3/2N5/8/8/8/8/8/4K3 w - - 0 1", "Black is in check, but it is White's move"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "empty"),
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "first or last rank"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1", "more pieces or pawns"),
        ("4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1", "could have given this check"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "this one has 7"),
        ("4k3/8/8/7/8/8/8/4K3 w - - 0 1", "Rank 5 .* has 7 squares"),
        ("4k3/8/8/3S4/8/8/8/4K3 w - - 0 1", "“S”"),
        (f"{PLACEMENT} x KQkq - 0 1", "“x”"),
        (f"{PLACEMENT} b KQxq - 0 1", "“KQxq”"),
        (f"{PLACEMENT} b KQkq - -3 1", "“-3”"),
        (f"{PLACEMENT} b KQkq z9 0 1", "“z9”"),
        (f"{FEN} Sf6 c4", "“Sf6”"),
        (f"{FEN} 7", "“7”"),
        (f'[FEN "{FEN} and more"]', "“and more”"),
        ("qrknbbnr/pppppppp/8/8/8/8/PPPPPPPP/QRKNBBNR w KQkq - 0 1", "Chess960"),
        ("1rk4r/8/8/8/8/8/8/1RK4R w HBhb - 0 9", "Chess960"),
        (f"https://lichess.org/analysis/atomic/{FEN.replace(' ', '_')}", "atomic"),
        ("https://lichess.org/abcdEFGH", "never fetched"),
        ("https://www.chess.com/analysis/game/live/123456?tab=review", "never fetched"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_real_en_passant_square_and_the_counters_are_kept():
    fen = "4k3/8/8/3Pp3/8/8/8/4K3 w - e6 0 41"
    assert read(fen).games[0].fen == fen


def test_a_numbered_list_of_positions():
    assert [game.fen for game in read(f"1. {FEN}\n2. {FEN}\n3) {FEN}").games] == [FEN] * 3


def test_epd_operations_become_tags_and_counters():
    first, second = read(
        '4k3/8/8/8/8/8/8/4K2R w K - bm Rh8+ O-O; id "a; b"; hmvc 7; fmvn 31;\n'
        "4k3/8/8/8/8/8/8/4K2R b - -\n"
    ).games
    assert first.fen == "4k3/8/8/8/8/8/8/4K2R w K - 7 31"
    assert (first.moves, first.headers) == ([], {"bm": "Rh8+ O-O", "id": "a; b"})
    assert second.board().turn == chess.BLACK


@pytest.mark.parametrize(
    "text",
    [
        f"{FEN} 1... Nf6 2. c4",
        f"{FEN}\nNf6 c4",
        f"{PLACEMENT} b KQkq -\n1... Nf6 2. c4",
        f"position fen {FEN} moves g8f6 c2c4",
        f"http://127.0.0.1:7860/?tab=analyse&fen={quote(FEN)}&moves=g8f6_c2c4",
    ],
)
def test_moves_may_follow_a_position(text):
    (game,) = read(text).games
    assert (game.fen, game.moves) == (FEN, ["g8f6", "c2c4"])
