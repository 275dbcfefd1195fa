"""The Arena and Models tabs, driven as the page's script drives them."""

import json

import pytest

from glassboard import api
from glassboard.game.read import read
from glassboard.web.arena import turn
from glassboard.web.work import Desk
from tests.web.conftest import Client

NEAR_MATE = "7k/8/5K2/8/8/8/R7/8 w - - 0 1"


@pytest.fixture
def arena(shared, monkeypatch):
    monkeypatch.setattr(turn, "PACE_SECONDS", 0)
    api.doctor(["maia-1100", "stockfish"])
    client = Client()
    client.act("show", tab="arena")
    client.act("set", white="stockfish", black="maia-1100", white_elo=0, black_elo=1500)
    return client


def moves(client):
    return client.saved("arena").get("bout", {}).get("game", {}).get("moves", [])


def run_until(client, plies):
    """The stream of a running game, left open once it has this many moves."""
    stream = client.stream("start")
    next(frame for frame in stream if len(moves(client)) >= plies)
    return stream


def test_a_game_runs_to_its_end_under_a_graph_and_goes_on_to_other_tabs(arena):
    arena.act("load", text=NEAR_MATE)
    arena.act("start")
    assert "White wins by checkmate" in arena.html
    assert "Maia 1100 played" in arena.html
    assert arena.html.count('class="strip"') == len(moves(arena)) + 1
    (game,) = read(arena.act("download")["download"]["text"]).games
    assert (game.fen, game.moves) == (NEAR_MATE, moves(arena))
    assert [game.headers[tag] for tag in ("White", "Black")] == ["Stockfish", "Maia 1100"]
    assert "game is over" in arena.act("start")["html"]
    arena.act("go_to", ply=1)
    assert arena.frame["board"]["arrows"][0]["move"] == moves(arena)[1]
    frame = next(arena.stream("send", tab="explain"))
    assert (frame["tab"], frame["board"]["ply"]) == ("explain", 1)


def test_step_plays_one_move_and_the_visitor_may_steer(arena):
    arena.act("swap")
    arena.act("start", stepping=True)
    assert moves(arena) == [api.think(api.Game(), "maia-1100").move]
    assert arena.act("move", text="a6")["ok"]
    arena.act("start", stepping=True)
    assert (len(moves(arena)), moves(arena)[1]) == (3, "a7a6")
    assert sorted(arena.saved("arena")["bout"]["chances"]) == ["0", "1", "2", "3"]


@pytest.mark.parametrize("how", ["pause", "other tab", "close", "reload"])
def test_the_game_stops_and_does_not_start_again_unasked(arena, how):
    arena.act("set", white="maia-1100")
    stream = run_until(arena, 1)
    if how == "close":
        stream.close()
        assert not arena.desk.sweep()
    elif how == "reload":
        arena.desk = Desk()
    else:
        arena.act("pause") if how == "pause" else arena.act("show", tab="models")
    arena.act("show", tab="arena")
    stopped = moves(arena)
    arena.act("flip")
    assert ("Continue" in arena.html, moves(arena)) == (True, stopped)
    stream.close()


def test_gpu_calls_are_spent_only_if_asked_for(arena, monkeypatch):
    asked, thinking = [], api.Thinking
    monkeypatch.setattr(
        api, "Thinking", lambda *a, **k: asked.append(k["gpu"]) or thinking(*a, **k)
    )
    arena.act("swap")
    arena.act("start", stepping=True)
    arena.act("set", gpu=True, black="maia-1100")
    arena.act("start", stepping=True)
    assert asked == [False, True]


def test_a_player_that_cannot_play_is_named_and_the_game_is_kept(with_stand_ins, arena):
    api.doctor(["lcm"])
    arena.act("load", text=NEAR_MATE)
    arena.act("set", black="lcm")
    arena.act("start")
    assert len(moves(arena)) == 1
    assert "needs the game from the first move" in arena.html
    assert not arena.act("set", black="nobody")["ok"]


def test_the_models_tab_keeps_our_figures_apart_from_the_authors(own_models):
    (own_models / "mine").mkdir()
    card = 'format=1\nname="<i>Mine</i>"\nkind="laya"\nhomepage="javascript:alert(1)"'
    (own_models / "mine" / "model.toml").write_text(card)
    elo = {"value": None, "low": None, "high": 987}
    rating = {"entrant": "mine", "weights": "w", "stockfish": "S", "elo": elo, "anchors": []}
    rows = {"format": 1, "models": {"mine": {"weights": "w", "rating": rating}}}
    (own_models / "results.json").write_text(json.dumps(rows))
    client = Client()
    client.act("show", tab="models")
    html = client.html
    assert all(f'id="model-{status.card.id}"' in html for status in api.models())
    assert html.count("below 987") == 2
    assert "<i>Mine" not in html
    assert "javascript:" not in html
    laya = html.partition('id="model-laya"')[2].partition("</article>")[0]
    assert (
        laya.index("Not measured here") < laya.index("Published by its authors") < laya.index("27%")
    )
    assert not client.act("open", query="?tab=models&moves=e2e4")["ok"]

    (own_models / "results.json").write_text("{")
    client.act("show", tab="models")
    assert "damaged" in client.html
