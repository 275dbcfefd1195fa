"""The cap, "move now" and failures, with players that misbehave. The cap is shortened here."""

import threading
import time
from collections import deque

import pytest

from glassboard import Busy, InputError, ModelUnavailable, api
from glassboard.game.record import Game
from glassboard.players import kinds
from glassboard.players.thought import Thought
from glassboard.runtime import roster, rounds, thinking


@pytest.fixture
def seat_player(tmp_path, monkeypatch):
    """Offer a generator function as a model, under the function's name."""
    players = {}
    monkeypatch.setenv("GLASSBOARD_MODELS", str(tmp_path))
    monkeypatch.setattr(kinds, "build", lambda card, *_: players[card.id])

    def offer(think):
        name = think.__name__
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.toml").write_text(f'format=1\nname="{name}"\nkind="stockfish"')
        players[name] = type(name, (), {"think": staticmethod(think)})
        return name

    return offer


@pytest.fixture
def stall():
    released = threading.Event()
    yield released.wait
    released.set()


@pytest.fixture
def short_cap(monkeypatch):
    monkeypatch.setattr(thinking, "CAP_SECONDS", 1.5)


def test_a_player_that_overruns_is_cut_off_with_its_last_thought(seat_player, stall, short_cap):
    @seat_player
    def slow(game, clock, options):
        yield Thought("e2e4")
        stall()
        yield Thought("d2d4")

    thought = api.think(Game(), slow, 1)
    assert (thought.move, thought.notes) == ("e2e4", ["The move cap ended its thinking."])


def test_no_thought_in_time_is_a_busy_server_and_no_other_model_waits(
    seat_player, stall, short_cap
):
    @seat_player
    def mute(game, clock, options):
        stall()
        yield Thought("e2e4")

    @seat_player
    def quick(game, clock, options):
        yield Thought("d2d4")

    with pytest.raises(Busy, match="try again"):
        api.think(Game(), mute, 1)
    first, second = thinking.think_together(Game(), [mute, quick], 1)
    assert (first.model, first.move, second.model, second.busy) == (quick, "d2d4", mute, True)


def test_time_spent_queueing_counts(seat_player):
    @seat_player
    def punctual(game, clock, options):
        yield Thought("e2e4", notes=[str(clock.deadline)])

    received = time.monotonic() - 5
    thought = api.Thinking(Game(), punctual, received=received).answer()
    assert received + 9 < float(thought.notes[0]) < received + 10
    assert thought.seconds >= 5


def test_a_busy_server_keeps_back_more_of_the_cap_until_it_is_quiet(seat_player, monkeypatch):
    @seat_player
    def punctual(game, clock, options):
        yield Thought("e2e4", notes=[str(clock.deadline)])

    def allowed():
        received = time.monotonic()
        thought = api.Thinking(Game(), punctual, received=received).answer()
        return float(thought.notes[0]) - received

    monkeypatch.setattr(rounds, "_begun", deque(maxlen=rounds._begun.maxlen))
    monkeypatch.setattr(roster, "serving", lambda: False)
    assert [allowed() for _ in range(3)] == pytest.approx([9.4] * 3)

    monkeypatch.setattr(roster, "serving", lambda: True)
    first, *_, last = crowded = [allowed() for _ in range(50)]
    assert first == pytest.approx(9.4)
    assert 8 < min(crowded) <= last < 8.5

    rounds._begun.extend([time.monotonic() - 11] * 50)
    assert allowed() == pytest.approx(9.4)


def test_move_now_ends_the_thinking_and_close_stops_the_player(seat_player):
    ended = threading.Event()

    @seat_player
    def searcher(game, clock, options):
        try:
            while clock.left > 0:
                yield Thought("e2e4")
                time.sleep(0.01)
            yield Thought("d2d4", notes=[str(clock.deadline)])
        finally:
            ended.set()

    hurried = api.Thinking(Game(), searcher)
    assert next(hurried).move == "e2e4"
    hurried.hurry()
    asked = time.monotonic()
    assert float(hurried.answer().notes[0]) <= asked

    ended.clear()
    closed = api.Thinking(Game(), searcher)
    next(closed)
    closed.close()
    assert list(closed) == []
    assert ended.wait(5)


def test_a_crash_keeps_the_last_thought_or_is_explained_without_its_details(seat_player):
    @seat_player
    def late(game, clock, options):
        yield Thought("e2e4")
        raise RuntimeError("CUDA out of memory at /secret")

    @seat_player
    def early(game, clock, options):
        raise RuntimeError("/secret")
        yield

    thought = api.think(Game(), late)
    assert thought.move == "e2e4"
    assert "ran out of memory" in thought.notes[0]
    with pytest.raises(ModelUnavailable, match="failed while thinking") as caught:
        api.think(Game(), early)
    assert "secret" not in str(caught.value) + thought.notes[0]


@pytest.mark.parametrize("seconds", [-1, 10.5, 1e300, float("nan"), "5", None])
def test_a_think_time_outside_the_cap_is_refused(seconds):
    with pytest.raises(InputError, match="from 0 to 10 seconds"):
        api.think(Game(), "stockfish", seconds)


@pytest.mark.parametrize("model", ["", "../lcm", "someone/repository", None])
def test_an_unknown_model_is_refused(model):
    with pytest.raises(InputError, match="no model called"):
        api.think(Game(), model)


def test_a_model_id_is_read_as_people_type_it():
    assert roster.seat(" Maia-1500 ").card.id == "maia-1500"
    with pytest.raises(InputError, match="Did you mean maia-1500"):
        roster.seat("maia1500")


def test_a_finished_game_has_no_move():
    with pytest.raises(InputError, match="Black wins by checkmate"):
        api.think("1. f3 e5 2. g4 Qh4#", "stockfish")
