"""The shared pieces of the page, and what the tabs make of the data that they are given."""

import tomllib
from dataclasses import replace
from html.parser import HTMLParser

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassboard import api
from glassboard.game.record import Game
from glassboard.paths import ASSETS
from glassboard.web.analyse.inside import inside
from glassboard.web.analyse.state import Analyse
from glassboard.web.explain.state import Explain
from glassboard.web.explain.tree import ahead
from glassboard.web.html import el, join
from glassboard.web.page import Page
from glassboard.web.views.candidates import candidate_arrows, candidate_table
from glassboard.web.views.models import condition
from glassboard.web.views.moves import move_list
from glassboard.web.views.numbers import percent, prospects
from glassboard.web.views.sharing import query
from glassboard.web.views.source import example_game


class Parsed(HTMLParser):
    def __init__(self, *content):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(join(content))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)

    @property
    def text(self):
        return "".join(self.words)


@given(st.text("<>&\"'/= ab;#"))
def test_text_stays_text(text):
    parsed = Parsed(el("p", text, [None, [text]], title=text))
    assert parsed.tags == [("p", {"title": text})]
    assert parsed.text == text * 2


def test_only_certainty_is_all_or_nothing():
    shares = (0, 0.001, 0.005, 0.5, 0.995, 0.9999, 1)
    assert [percent(s) for s in shares] == ["0%", "<1%", "<1%", "50%", ">99%", ">99%", "100%"]


def test_a_score_says_whose_it_is():
    assert prospects(chess.BLACK, 0.41, None) == "Black's win chance 41%"
    assert prospects(chess.BLACK, 0.0, -2) == "White mates in 2"


def test_a_game_that_starts_with_black_is_numbered_from_its_fen():
    game = Game("r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23", ["a8a1"])
    assert Parsed(move_list(game, 1, {})).words == ["23", "…", "Ra1#"]


def test_a_model_s_state_is_shown():
    status = next(status for status in api.models() if status.card.id == "dagger")
    downloading = Parsed(condition(replace(status, state="downloading", progress=0.37)))
    assert "Downloading DAgger adapter: 37%" in downloading.text
    assert "negative result" in downloading.text
    assert any(attributes.get("aria-valuenow") == "37" for _, attributes in downloading.tags)


def test_a_candidate_keeps_its_promotion_and_a_written_eval_gets_no_bar():
    board = chess.Board("8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    thought = api.Thought("f7f8r", [api.Candidate("f7f8r", written_eval="+9.1")], model="dagger")
    parsed = Parsed(candidate_table(board, thought, None))
    assert "f8=R" in parsed.text and "+9.1" in parsed.text and "eval as written" in parsed.text
    assert {attributes.get("style") for _, attributes in parsed.tags} == {None, "--share:0.000"}


def test_arrows_thin_as_moves_get_worse_and_vanish_twenty_points_behind():
    chances = {"e2e4": 0.55, "d2d4": 0.5, "g2g4": 0.35}
    thought = api.Thought("e2e4", [api.Candidate(m, win_chance=w) for m, w in chances.items()])
    first, second, engine = candidate_arrows(thought, "c2c4")
    assert first["weight"] > second["weight"]
    assert [arrow["label"] for arrow in (first, second, engine)] == ["1", "2", "S"]


def test_an_audited_line_strikes_out_its_first_illegal_move():
    board, best = chess.Board(), api.Line("e2e4", ["e2e4"], 0.55, 50, None, 12)
    verdict = api.Verdict(best, 0.0, None)
    words = ["e2e4", "e7e5", "e4e5", "<b>"]
    entry = api.AuditedEntry("e2e4", "+0.3", words, words[:2], "e4e5", verdict)
    audit = api.Audit([entry], "e2e4", True, True, True, verdict, "e2e4", "It commits to e4.")
    thought = api.Thought("e2e4", [api.Candidate("e2e4")], trace="e2e4", model="dagger")
    model = api.ModelAnalysis("dagger", "DAgger adapter", thought, verdict=verdict, audit=audit)
    analysis = api.Analysis(
        board.fen(), stockfish=[best], models=[model], verdicts={"e2e4": verdict}
    )
    card, _ = inside(Analyse(), board, analysis)
    assert "1. e4 e5 e4e5 <b>+0.355%" in Parsed(card).text
    assert '<span class="illegal" title="Not a legal move">e4e5</span>' in card


def test_the_bar_in_explain_ignores_a_side_line_until_it_is_entered():
    sides = [api.SideLine(1, ["f7f6"], "human", 0.2, 0.1, -600, None)]
    rollout = api.Rollout(
        chess.STARTING_FEN,
        ["e2e4", "e7e5"],
        sides,
        False,
        "",
        0.55,
        50,
        None,
        False,
        0,
        None,
        1500,
        [],
    )
    line = ["e2e4", "f7f6"]
    chances = [ahead(Explain(line=line, ply=ply), rollout)[1] for ply in range(3)]
    assert chances == [0.55, 0.55, 0.9]


@pytest.mark.parametrize("name", tomllib.loads((ASSETS / "examples.toml").read_text("utf-8")))
def test_every_example_reads(name):
    assert example_game(name).board().is_valid()


@pytest.mark.parametrize("plies", [0, 5, 2000])
def test_a_link_reopens_its_position_and_fits_in_an_address(plies):
    fen = "r5k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 23"
    game = Game(fen, (["a8b8", "a1b1", "b8a8", "b1a1"] * 500)[:plies])
    link = query("analyse", game, plies)
    page = Page()
    page.on_open(None, link)
    assert len(link) < 8000 and page.tab == "analyse"
    assert page.states["analyse"].position.board().fen() == game.board().fen()
    assert api.read(f"https://example.org/{link}").games[0].board().fen() == game.board().fen()
