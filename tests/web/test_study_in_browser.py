"""The Analyse and Explain tabs as a visitor meets them, in Chromium against the running app."""

import chess
from playwright.sync_api import expect

from benchmarks.browser import PHONE
from tests.explain.llm_server import END, calls, says, words

MARKUP = "<img src=x onerror=alert(1)>"
SCHOLAR = "e2e4_e7e5_f1c4_b8c6_d1h5_g8f6"
TWO_GAMES = f"""[White "{MARKUP}"]
[Black "Café"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Second"]

1. d4 d5 *
"""


def placement(sans):
    board = chess.Board()
    for san in sans.split():
        board.push_san(san)
    return board.board_fen()


def test_every_model_is_shown_beside_stockfish_and_inside(visitor, shared):
    for model in ("lcm", "laya", "dagger", "maia-1900"):
        visitor.face(model)
    visitor.press("Analyse")
    visitor.page.get_by_text("Choose models").click()
    visitor.choose("Think time", "0")
    visitor.paste("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6")
    visitor.settle()
    expect(visitor.find(".engine-line").first).to_contain_text("mate in 1")
    head = visitor.find(".by-models thead").inner_text()
    assert all(name in head for name in ("LCM", "LayaChess", "DAgger", "Maia 1500", "Stockfish"))
    expect(visitor.find("#models")).to_contain_text("Win chances are White's")
    expect(visitor.find("#models")).to_contain_text("Missed mate in one: Qxf7#")

    visitor.press("Inside LayaChess")
    visitor.choose("About the move", "h5f7")
    expect(visitor.find("#question")).to_contain_text("white plays Qxf7# (queen h5-f7, takes pawn")
    assert visitor.find("#inside .columns span").count() == 10
    visitor.press("Inside LCM")
    expect(visitor.find("#inside")).to_contain_text("Probability on illegal moves")
    expect(visitor.find(".arrow.plan").first).to_be_visible()
    visitor.press("Inside DAgger adapter")
    expect(visitor.find("#inside")).to_contain_text("It commits")
    visitor.press("Inside Maia 1500")
    expect(visitor.find(".by-rating thead")).to_contain_text("1900")

    before = visitor.pieces()
    mate = visitor.find(".engine-line .move").first
    mate.hover()
    assert visitor.pieces().piece_at(chess.F7).symbol() == "Q" != before.piece_at(chess.F7).symbol()
    mate.click()
    expect(visitor.find("#ending")).to_have_text("White wins by checkmate")


def test_a_file_is_picked_from_reviewed_and_varied(arrive):
    visitor = arrive("?tab=analyse")
    file = {"name": "games.pgn", "mimeType": "text/plain", "buffer": TWO_GAMES.encode("latin-1")}
    visitor.page.get_by_label("Open a file").set_input_files(file)
    expect(visitor.find(".seat > b")).to_have_text(["Café", MARKUP])
    assert visitor.find("img").count() == 0

    visitor.paste("1. e4 e5 2. Ke3 Nc6")
    expect(visitor.find("#source .problem")).to_contain_text("Ke3")
    expect(visitor.find("textarea")).to_have_value("1. e4 e5 2. Ke3 Nc6")
    assert len(visitor.moves()) == 7

    visitor.press("Review the game")
    visitor.press("Black's next blunder of 1")
    expect(visitor.find("#review .verdict")).to_contain_text("3… Nf6?? Blunder")
    review = visitor.download("Annotated PGN")
    assert chess.pgn.NAG_BLUNDER in list(review.mainline())[5].nags

    visitor.find(".graph .strip").nth(2).click()
    assert visitor.pieces().board_fen() == placement("e4 e5")
    expect(visitor.find(".piece.movable").first).to_be_visible()
    visitor.drag("g1f3")
    expect(visitor.find("#tried")).to_contain_text("2. Nf3")
    assert len(visitor.moves()) == 7
    visitor.find("button.ply").nth(4).click()
    expect(visitor.find("#tried")).to_have_count(0)
    assert visitor.pieces().board_fen() == placement("e4 e5 Bc4 Nc6 Qh5")

    visitor.find("#source output select").select_option(index=1)
    expect(visitor.find("button.ply")).to_have_text(["d4", "d5"])

    file["buffer"] = b" " * (5 * 1024 * 1024 + 1)
    visitor.page.get_by_label("Open a file").set_input_files(file)
    expect(visitor.find("#source .problem")).to_contain_text("limit of 5 MB")


def test_a_link_and_one_click_carry_the_history_between_tabs(arrive, server):
    visitor = arrive(f"?tab=explain&moves={SCHOLAR}&ply=5&move=Nf6")
    assert visitor.page.url == server.url
    expect(visitor.find("#idea h2")).to_contain_text("3… Nf6?? Blunder")
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.press("Copy link")
    expect(visitor.find(".toast")).to_have_text("Copied.")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{server.url}?tab=explain&moves={SCHOLAR[:-5]}&move=g8f6"

    visitor.press("Play from here")
    expect(visitor.find("button.ply")).to_have_text(["e4", "e5", "Bc4", "Nc6", "Qh5"])
    expect(visitor.find(".board.flipped")).to_be_visible()
    visitor.press("Resign")
    visitor.press("Review the game")
    expect(visitor.find("#review .accuracy")).to_be_visible()


def test_an_explanation_is_checked_clickable_and_takes_questions(arrive, llm):
    true, false = "White plays Qxf7# and wins. ", "The black queen is on h4. "
    llm.script = [
        calls("get_piece_positions", {"moves": []}),
        (
            200,
            [
                *words(true + MARKUP + " is text. Here "),
                llm.gate,
                *words("it ends. " + false),
                *END,
            ],
        ),
        says(false),
    ]
    visitor = arrive("?tab=explain", PHONE)
    visitor.paste("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6")
    expect(visitor.find("#idea")).to_contain_text("Qxf7#")
    expect(visitor.find("#talk .prose-text")).to_contain_text(true)
    llm.gate.set()
    expect(visitor.find("#talk")).to_contain_text("Sentences dropped: 1")
    expect(visitor.find("#talk")).to_contain_text("Questions that it put to the board: 1")
    assert "h4" not in visitor.find("#talk .prose-text").inner_text()
    assert visitor.find("img").count() == 0

    visitor.find("#talk .move").first.tap()
    expect(visitor.find("#tree [aria-current]")).to_have_text("4. Qxf7#")
    assert visitor.pieces().board_fen() == placement("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#")

    llm.script = [says("The bishop on c4 is the reason.")]
    visitor.page.get_by_label("Follow-up question").fill("Why not take the queen?")
    visitor.press("Ask")
    visitor.find("#talk .spot").get_by_text("c4").tap()
    expect(visitor.find(".square.pointed")).to_have_attribute("data-name", "c4")
    visitor.settle()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390

    asked = len(llm.requests)
    visitor.page.reload()
    expect(visitor.find("#talk")).to_contain_text("The bishop on c4 is the reason.")
    visitor.settle()
    assert len(llm.requests) == asked, "a finished answer is not paid for twice"
    assert [move.uci() for move in visitor.download("Download PGN").mainline_moves()] == ["h5f7"]

    llm.script = [(429, [])]
    visitor.press("Previous move")
    visitor.type_move("Qxh7")
    expect(visitor.find("#talk .caution")).to_be_visible()
    expect(visitor.find("#idea .prose-text")).to_contain_text("Qxh7")
    assert visitor.page.locator("#sign-in").count() == 0
