"""The Play tab as a visitor meets it, in Chromium against the running app."""

import random

import chess
import chess.pgn
import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE


def board_of(visitor, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in visitor.moves():
        board.push_san(san)
    return board


def play_from(visitor, source):
    visitor.page.get_by_text("From a position").click()
    visitor.paste(source)
    visitor.settle()


@pytest.mark.parametrize("model", ["maia-1900", "stockfish"])
def test_a_whole_game_is_played_to_its_end_and_downloads(visitor, model, shared):
    visitor.face(model)
    board, choices = chess.Board(), random.Random(1)
    while not visitor.find("#ending").count():
        # The king walks up the board, which keeps the game short.
        moves = [move for move in board.legal_moves if not move.promotion]
        walks = [move for move in moves if move.from_square == board.king(chess.WHITE)]
        forward = [move for move in walks if move.to_square > move.from_square + 1]
        move = choices.choice(forward or moves) if board.move_stack else board.parse_san("e3")
        visitor.drag(move.uci())
        visitor.settle()
        played = board_of(visitor)
        assert played.move_stack[len(board.move_stack)] == move
        board = played
        assert visitor.pieces().board_fen() == board.board_fen()
    assert board.is_checkmate()
    expect(visitor.find("#ending")).to_contain_text("Black wins by checkmate")
    assert visitor.find(".square.check").count() == 1
    game = visitor.download("Download PGN")
    assert list(game.mainline_moves()) == board.move_stack
    assert (game.headers["White"], game.headers["Result"]) == ("You", "0-1")


def test_each_published_format_moves_and_shows_what_it_has(visitor):
    visitor.face("lcm")
    visitor.type_move("e4")
    visitor.settle()
    expect(visitor.find("#thought")).to_contain_text("LCM played 1…")
    expect(visitor.find("#thought thead")).to_contain_text("probability")
    expect(visitor.find("#thought thead")).to_contain_text("Black's win chance")
    expect(visitor.find("#thought .tag")).to_contain_text("CPU")

    visitor.face("laya")
    expect(visitor.find("#opponent")).to_contain_text("Failed the self-check")
    visitor.choose("Think time", "1")
    visitor.type_move("Nf3")
    visitor.settle()
    expect(visitor.find("#thought thead")).to_contain_text("LayaChessBlack's win chance")
    assert visitor.find(".arrows .badge").count() >= 1

    visitor.face("dagger")
    expect(visitor.find("#opponent .caution")).to_contain_text("negative result")
    visitor.type_move(next(iter(board_of(visitor).legal_moves)).uci())
    expect(visitor.find("#trace")).not_to_be_empty()
    visitor.page.keyboard.press("Escape")
    visitor.page.keyboard.press("n")
    visitor.settle()
    # Random weights write no legal move: the failure is shown and the game goes on.
    expect(visitor.find("#thought .note").first).to_contain_text("legal")
    assert len(board_of(visitor).move_stack) == 6

    visitor.face("absent")
    expect(visitor.find("#opponent .problem")).to_contain_text("Absent <b>net</b> is unavailable")
    visitor.type_move(next(iter(board_of(visitor).legal_moves)).uci())
    expect(visitor.find("#thought")).to_contain_text("The game is kept")
    visitor.face("stockfish")
    assert len(visitor.moves()) == 8


def test_a_reply_is_dropped_after_undo_a_new_game_or_another_model(visitor):
    visitor.face("laya")
    thinking = visitor.find("#thought table")
    visitor.drag("e2e4")
    assert visitor.pieces().piece_at(chess.E4), "one's own move appears at once"
    expect(thinking).to_be_visible()
    expect(visitor.find(".timer")).to_be_visible()
    visitor.press("Undo")
    visitor.settle()
    assert visitor.moves() == []

    visitor.drag("d2d4")
    expect(thinking).to_be_visible()
    visitor.press("New game as White")
    visitor.settle()
    assert visitor.moves() == []

    visitor.drag("c2c4")
    expect(thinking).to_be_visible()
    visitor.face("stockfish")
    expect(visitor.find("#thought h2")).to_contain_text("Stockfish played")

    visitor.face("laya")
    visitor.type_move("Nc3")
    visitor.press("Move now")
    visitor.settle()
    assert visitor.moves()[::2] == ["c4", "Nc3"]
    assert len(visitor.moves()) == 4


def test_two_browsers_play_two_games(arrive):
    first, second = arrive(), arrive()
    for one in (first, second):
        one.face("stockfish")
    first.type_move("e4")
    second.type_move("d4")
    for one, move in ((first, "e4"), (second, "d4")):
        one.settle()
        assert [one.moves()[0], len(one.moves())] == [move, 2]


def test_promotion_offers_four_pieces_and_cancel(visitor):
    fen = "8/5P1k/5K2/8/8/8/8/8 w - - 0 1"
    visitor.face("stockfish")
    play_from(visitor, fen)
    visitor.drag("f7f8")
    assert visitor.find(".promotion button").count() == 5
    visitor.press("Cancel")
    assert visitor.pieces().board_fen() == fen.split()[0]
    visitor.drag("f7f8")
    visitor.press("Rook")
    visitor.settle()
    assert visitor.moves() == ["f8=R", "Kh6"]


def test_the_keyboard_does_everything(visitor):
    keys = visitor.page.keyboard
    visitor.face("stockfish")
    play_from(visitor, "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5")
    keys.press("Escape")
    keys.press("m")
    keys.type("Ke3\n")
    expect(visitor.find(".tools .problem")).to_contain_text("not a legal move")
    expect(visitor.find(".tools input")).to_have_value("Ke3")
    visitor.type_move("0-0")
    visitor.settle()
    assert visitor.moves()[6] == "O-O"
    expect(visitor.find(".tools input")).to_have_value("")

    for _ in range(7):
        keys.press("ArrowLeft")
    assert visitor.pieces().board_fen() == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
    expect(visitor.find(".ply[aria-current]")).to_have_text("e4")
    keys.press("Escape")
    keys.press("End")
    visitor.settle()
    assert visitor.find(".arrow").count() >= 1

    keys.press("h")
    visitor.settle()
    for hint in (".arrow", ".gauge", ".candidates", ".verdict"):
        assert visitor.find(hint).count() == 0
    assert "win chance" not in visitor.find(".stage").inner_text()

    keys.press("u")
    visitor.settle()
    visitor.drag("e1h1")
    visitor.settle()
    assert visitor.moves()[6] == "O-O"


def test_a1_is_dark_from_either_side(visitor):
    def brightness(square):
        script = "square => getComputedStyle(square).getPropertyValue('--colour')"
        return int(visitor.find(f'.square[data-name="{square}"]').evaluate(script)[1:], 16)

    for flipped in (False, True):
        assert brightness("a1") < brightness("h1")
        (ax, ay), (hx, hy) = visitor.centre("a1"), visitor.centre("h8")
        assert (ax > hx, ay < hy) == (flipped, flipped)
        rook = visitor.find('.piece[data-on="a1"]').bounding_box()
        assert (rook["x"] + rook["width"] / 2) == pytest.approx(ax, abs=1)
        visitor.press("Flip the board")
        visitor.settle()


def test_board_and_candidates_fit_the_first_screen_of_a_laptop(visitor, shared):
    visitor.face("maia-1500")
    visitor.press("New game as Black")
    visitor.settle()
    for part in (".board", ".tools", ".candidates", ".verdict"):
        expect(visitor.find(part)).to_be_in_viewport(ratio=1)
    before = visitor.pieces()
    visitor.find(".candidates tbody tr").nth(1).hover()
    assert visitor.pieces() != before
    visitor.find("h1").hover()
    assert visitor.pieces() == before


def test_a_phone_plays_by_tapping(arrive):
    visitor = arrive(device=PHONE)
    visitor.face("stockfish")
    visitor.page.evaluate("scrollTo(0, 0)")
    visitor.page.touchscreen.tap(*visitor.centre("g1"))
    targets = visitor.find(".square.target").evaluate_all("all => all.map(s => s.dataset.name)")
    assert targets == ["f3", "h3"]
    visitor.page.touchscreen.tap(*visitor.centre("f3"))
    visitor.settle()
    assert visitor.moves()[0] == "Nf3"
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_game_survives_a_reload_and_a_restart(visitor, server):
    visitor.face("stockfish")
    visitor.type_move("e4")
    visitor.settle()
    moves = visitor.moves()
    visitor.page.reload()
    visitor.settle()
    assert visitor.moves() == moves
    expect(visitor.find("#thought h2")).to_contain_text("Stockfish played")

    server.stop()
    visitor.drag("g1f3")
    expect(visitor.find(".lost")).to_be_visible()
    server.start()
    expect(visitor.find("button.ply")).to_have_count(4)
    assert visitor.moves()[:3] == [*moves, "Nf3"]


def test_a_saved_game_that_cannot_be_read_is_set_aside(visitor):
    visitor.page.evaluate("""sessionStorage.setItem("glassboard", '{"version": 99}')""")
    visitor.page.reload()
    expect(visitor.find(".toast")).to_contain_text("another version")
    assert "99" in visitor.page.evaluate("localStorage.getItem('glassboard.unreadable')")
    assert visitor.pieces().board_fen() == chess.STARTING_BOARD_FEN
