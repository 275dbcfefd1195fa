"""Several models beside Stockfish."""

import threading
from dataclasses import replace

import pytest

from glassboard import InputError, api
from glassboard.measure import analysis
from glassboard.runtime import roster, thinking

SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5"


@pytest.fixture(autouse=True)
def searches_end_by_nodes(monkeypatch):
    """Small searches that a loaded machine does not cut short."""
    monkeypatch.setattr(analysis, "_FIRST_NODES", 50_000)
    monkeypatch.setattr(analysis, "_DEEPER_NODES", 100_000)
    for limit in ("_FIRST_SECONDS", "_DEEPER_SECONDS", "CAP_SECONDS"):
        monkeypatch.setattr(analysis, limit, 60)
    monkeypatch.setattr(thinking, "CAP_SECONDS", 60)


def test_stockfish_comes_first_and_the_models_fill_in(with_stand_ins):
    models = ["laya", "lcm", "dagger"]
    first, *_, last = steps = list(api.analysing(SCHOLAR, models, 0))
    assert (len(first.stockfish), first.models, first.pending) == (3, [], models)
    assert [step.done for step in steps] == [False] * (len(steps) - 1) + [True]
    assert ([model.model for model in last.models], last.pending) == (models, [])
    assert [model.audit is not None for model in last.models] == [False, False, True]

    board = api.read(SCHOLAR).games[0].board()
    assert set(last.verdicts) == {move.uci() for move in board.legal_moves}
    assert last.stockfish[0] == last.table[0].line and last.table[0].loss == 0
    assert [row.loss for row in last.table] == sorted(row.loss for row in last.table)
    for model in last.models:
        (row,) = [r for r in last.table if model.model in r.cells and r.cells[model.model].chosen]
        assert (row.move, row.loss) == (model.thought.move, model.verdict.loss)


def test_each_model_shows_only_its_own_kind_of_number(with_stand_ins):
    cells = api.analyse(SCHOLAR, ["laya", "lcm"], 0).table[0].cells
    laya, lcm = cells["laya"].candidate, cells["lcm"].candidate
    assert (laya.win_chance is None, lcm.probability is None) == (False, False)
    assert lcm.win_chance is None


def test_a_model_that_cannot_play_is_shown_with_its_reason(with_stand_ins):
    result = api.analyse("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", ["lcm", "stockfish"], 1)
    refused, answered = result.models
    assert (refused.thought, refused.verdict) == (None, None)
    assert "cannot move here" in refused.refusal
    assert (answered.thought.move, answered.flags) == ("a1a8", [])


def test_a_slow_model_holds_back_neither_stockfish_nor_the_others(with_stand_ins, monkeypatch):
    player, release = roster.seat("lcm").player(), threading.Event()
    think = player.think

    def slow(*arguments):
        release.wait(30)
        yield from think(*arguments)

    monkeypatch.setattr(player, "think", slow)
    steps = api.analysing(SCHOLAR, ["lcm", "stockfish"], 0)
    assert next(step for step in steps if step.models).pending == ["lcm"]
    release.set()
    assert [bool(model.thought) for model in list(steps)[-1].models] == [True, True]


def test_a_models_fault_is_flagged(with_stand_ins, monkeypatch):
    player = roster.seat("lcm").player()
    think = player.think
    monkeypatch.setattr(player, "think", lambda *a: (replace(t, move="g8f6") for t in think(*a)))
    (model,) = api.analyse(SCHOLAR, ["lcm"], 0).models
    assert [flag.text for flag in model.flags] == ["Allowed mate in one: Qxf7#."]
    assert model.verdict.label == "blunder"


def test_maia_shows_the_tempting_blunder(shared):
    # The Blackburne Shilling trap: beginners take the second pawn as well.
    result = api.analyse("1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5", ["maia-1500"], 0)
    popular = result.popularity
    assert popular.ratings == list(range(1100, 2000, 100))
    trends = {trend.san: trend for trend in popular.moves}
    assert trends["Nxf7"].tempting and not trends["Bxf7+"].tempting
    assert trends["Nxf7"].shares[0] > trends["Nxf7"].shares[-1]
    (candidate,) = [c for c in result.models[0].thought.candidates if c.move == "e5f7"]
    assert trends["Nxf7"].shares[4] == pytest.approx(candidate.probability)


def test_asking_a_model_does_not_weaken_stockfishs_lines(monkeypatch):
    monkeypatch.setattr(analysis, "_DEEPER_NODES", 400_000)
    smothered = "r3r2k/pp4pp/8/6N1/2Q5/8/Pq3PPP/5RK1 w - - 0 25"
    first, *_, last = api.analysing(smothered, ["stockfish"], 0)
    assert first.stockfish == api.analyse(smothered, []).stockfish
    assert (last.stockfish[0].move, last.stockfish[0].mate) == ("g5f7", 4)
    scores = [verdict.line.score for verdict in last.verdicts.values()]
    assert scores == sorted(scores, reverse=True)


def test_with_no_models_stockfish_answers_alone():
    (only,) = api.analysing("6k1/5ppp/8/8/8/8/8/R3K3", [])
    assert (only.done, only.stockfish[0].mate, only.popularity) == (True, 1, None)
    assert "White was assumed" in only.notes[0]


def test_the_rules_answer_for_a_finished_game():
    result = api.analyse("1. f3 e5 2. g4 Qh4#", ["stockfish"])
    assert (result.outcome, result.stockfish, result.models) == ("Black wins by checkmate", [], [])


def test_history_is_part_of_the_question():
    played = "6k1/5ppp/8/8/8/8/5PPP/5QK1 w Qe1 Kh8 Qf1 Kg8 Qe1 Kh8 Qf1"
    bare = api.analyse(api.read(played).games[0].board().fen(), [])
    assert bare.stockfish[0].win_chance < 0.3
    assert api.analyse(played, []).stockfish[0].win_chance == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("models", "seconds"), [(["nobody"], 1), (["stockfish"], 61), ([], -1)])
def test_bad_options_are_refused_before_any_result(models, seconds):
    with pytest.raises(InputError):
        next(api.analysing(SCHOLAR, models, seconds))
