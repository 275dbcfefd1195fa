"""Requests and frames without a browser: saved state, actions, and the jobs behind them."""

import contextvars
import json
import threading

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassboard import Busy, api
from glassboard.web.page import Page
from glassboard.web.work import Job
from tests.web.conftest import Client

WAIT = 60


@pytest.fixture
def scripted(monkeypatch):
    """An opponent that plays its first legal move once `release` is set."""

    class Scripted:
        release, closed = threading.Event(), threading.Event()

        def __init__(self, game, model, **options):
            move = next(iter(game.board().legal_moves)).uci()
            self.thought = api.Thought(move, [api.Candidate(move, 1.0)], model=model)
            self.seen.append((game.moves, TOKEN.get(None)))

        def __iter__(self):
            yield self.thought
            assert self.release.wait(WAIT)

        def close(self):
            self.closed.set()

    Scripted.seen = []
    api.doctor(["stockfish"])
    monkeypatch.setattr(api, "Thinking", Scripted)
    yield Scripted
    Scripted.release.set()


TOKEN = contextvars.ContextVar("token")


def facing_stockfish(hints=False):
    client = Client()
    client.act("set", opponent="stockfish", hints=hints)
    return client


def moves(client):
    return client.saved("play").get("match", {}).get("game", {}).get("moves", [])


def until(stream, condition):
    return next(frame for frame in stream if condition(frame))


def thinking(client, scripted, move):
    stream = client.stream("move", text=move)
    until(stream, lambda _: scripted.seen)
    return stream


def test_a_reply_to_an_undone_move_is_dropped_even_though_it_is_legal(scripted):
    client = facing_stockfish()
    old = thinking(client, scripted, "e4")
    client.act("undo")
    assert scripted.closed.wait(WAIT)
    scripted.release.set()
    assert list(old) == []
    client.act("move", text="d4")
    assert [game for game, _ in scripted.seen] == [["e2e4"], ["d2d4"]]
    assert moves(client) == ["d2d4", "g8h6"]


def test_looking_back_or_flipping_does_not_start_the_model_again(scripted):
    client = facing_stockfish()
    streams = [thinking(client, scripted, "e4")]
    for name, args in (("go_to", {"ply": 0}), ("flip", {})):
        streams.append(client.stream(name, **args))
        assert next(streams[-1])["busy"]
    scripted.release.set()
    *_, last = streams[-1]
    assert (len(scripted.seen), len(moves(client)), last["board"]["ply"]) == (1, 2, 0)


def test_a_visitor_who_leaves_stops_the_model(scripted):
    thinking(facing_stockfish(), scripted, "e4").close()
    assert scripted.closed.wait(WAIT)


def test_the_request_s_context_reaches_the_model(scripted):
    """ZeroGPU finds the visitor's token there."""
    scripted.release.set()
    context = contextvars.copy_context()
    context.run(TOKEN.set, "visitor")
    context.run(facing_stockfish().act, "move", text="e4")
    assert scripted.seen[0][1] == "visitor"


def test_the_reply_does_not_wait_for_hints(scripted, monkeypatch):
    client, stuck = facing_stockfish(hints=True), threading.Event()
    monkeypatch.setattr(api, "opinion", lambda *_: stuck.wait(WAIT) and None)
    scripted.release.set()
    frame = until(client.stream("move", text="e4"), lambda _: len(moves(client)) == 2)
    assert frame["busy"] and frame["board"]["moves"]
    stuck.set()


def test_stockfish_s_figures_appear_while_the_model_is_still_thinking(scripted):
    client = facing_stockfish(hints=True)
    until(client.stream("move", text="e4"), lambda _: "bar engine" in client.html)
    assert "is thinking" in client.html and moves(client) == ["e2e4"]


def test_a_model_s_failure_keeps_the_game_and_can_be_retried(scripted, monkeypatch):
    def refuse(*_, **__):
        raise Busy("No time.")

    client = facing_stockfish()
    monkeypatch.setattr(api, "Thinking", refuse)
    client.act("move", text="e4")
    assert "No time." in client.html and moves(client) == ["e2e4"]
    monkeypatch.setattr(api, "Thinking", scripted)
    scripted.release.set()
    client.act("retry")
    assert len(moves(client)) == 2


def test_a_replaced_game_can_be_brought_back(scripted):
    scripted.release.set()
    client = facing_stockfish()
    client.act("move", text="e4")
    played = moves(client)
    client.act("new", color=chess.WHITE)
    client.act("new", color=chess.WHITE)
    client.act("resume")
    assert moves(client) == played


def test_book_moves_are_tagged_and_the_pgn_says_so():
    api.doctor(["stockfish"])
    client = facing_stockfish()
    client.act("set", book=True)
    client.act("move", text="e4")
    assert ">book<" in client.html
    client.act("resign")
    pgn = client.act("download")["download"]["text"]
    assert "opening book" in pgn and '[Result "0-1"]' in pgn


def saved(**tabs):
    return json.dumps({"version": 1, "tab": "play", "tabs": tabs})


@pytest.mark.parametrize(
    "match",
    [
        {"game": {"moves": ["e2e5"]}},
        {"game": {"fen": "6k1/5ppp/8/8/8/8/8/3R4 w - - 0 1"}},
        {"game": {"moves": "e2e4"}},
        {"game": {"moves": ["e2e4"]}, "thoughts": {"0": {"move": "d2d4"}}},
        {
            "game": {"moves": ["e2e4"]},
            "thoughts": {"0": {"move": "e2e4", "candidates": [{"move": "?"}]}},
        },
        {"labels": {"0": "<b>"}},
    ],
)
def test_a_damaged_game_is_refused_and_the_other_tabs_are_kept(match):
    page = Page.load(saved(play={"match": match}, analyse={"game": {"moves": ["d2d4"]}}))
    assert "Play tab" in page.unreadable
    assert page.states["play"].match.game.moves == []
    assert page.states["analyse"].game.moves == ["d2d4"]


def test_a_game_saved_by_version_one_still_loads():
    thought = {
        "move": "e7e5",
        "model": "gone",
        "candidates": [{"move": "e7e5", "probability": 0.4}],
    }
    match = {"game": {"moves": ["e2e4", "e7e5"]}, "thoughts": {"1": thought}}
    client = Client(saved(play={"match": match, "opponent": "gone"}))
    client.act("retry")
    assert not client.frame["unreadable"]
    assert "gone played 1… e5" in client.html and "40%" in client.html


def test_half_a_character_in_a_pasted_game_does_not_jam_the_page(client):
    client.desk.job = lambda *_, **__: Job()
    client.act("show", tab="analyse")
    client.act("load", text='[White "a\ud800"]\n\n1. e4 e5')
    assert "a?" in client.html
    assert not Page.load(client.state).unreadable


def test_an_unexpected_error_is_not_shown_and_leaves_a_way_out(client, monkeypatch):
    monkeypatch.setattr(api, "writers", lambda _: 1 / 0)
    client.act("show", tab="explain")
    assert "Start this tab afresh" in client.html and "division" not in client.html
    assert client.act("show", tab="play")["ok"] and client.frame["board"]


@pytest.mark.parametrize(
    "query", ["?fen=nonsense", "?moves=e2e5", "?tab=<b>", "?moves=e2e4&move=e4"]
)
def test_a_bad_link_says_why_and_changes_nothing(client, query):
    client.act("set", hints=False)
    before = client.state
    reply = client.act("open", query=query)
    assert not reply["ok"] and "<b>" not in reply["html"] and "went wrong" not in reply["html"]
    assert client.state == before


_TABS = st.sampled_from(["play", "analyse", "explain"])
_PLIES = st.integers(-1, 6)
_SOURCES = ["1. f3 e5 2. g4 Qh4#", "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23", "e4 e5 Nf3", "?"]
_PLAIN = [
    "undo",
    "resign",
    "swap",
    "resume",
    "flip",
    "hurry",
    "clear",
    "here",
    "best",
    "ask",
    "download",
    "reset",
]
_ACTIONS = st.one_of(
    st.tuples(st.just("move"), st.integers(0, 40)),
    st.tuples(st.sampled_from(_PLAIN), st.just({})),
    st.tuples(st.just("show"), st.fixed_dictionaries({"tab": _TABS})),
    st.tuples(st.just("send"), st.fixed_dictionaries({"tab": _TABS}, optional={"ply": _PLIES})),
    st.tuples(st.sampled_from(["go_to", "leave"]), st.fixed_dictionaries({"ply": _PLIES})),
    st.tuples(st.just("load"), st.fixed_dictionaries({"text": st.sampled_from(_SOURCES)})),
    st.tuples(st.just("new"), st.fixed_dictionaries({"color": st.booleans()})),
)


@settings(max_examples=40)
@given(st.lists(_ACTIONS, min_size=6, max_size=20))
def test_any_run_of_actions_draws_and_saves_and_a_refusal_changes_nothing(actions):
    client = Client()
    client.desk.job = lambda *_, **__: Job()  # No job ever gets anywhere.
    client.act("retry")
    for name, args in actions:
        if name == "move":
            legal = list(client.frame["board"]["moves"]) or ["a1a1"]
            args = {"text": legal[args % len(legal)]}
        before = client.state
        reply = client.act(name, **args)
        assert "went wrong" not in reply["html"] + client.html
        assert reply["ok"] or client.state == before
        assert Page.load(client.state).dump() == client.state
