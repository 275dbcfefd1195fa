"""Matches between real players: pairing, figures, the ladder of anchors, and resuming."""

import io
import json
import subprocess
import sys

import chess.pgn
import pytest

from glassboard import InputError, ModelUnavailable, api
from glassboard.game.record import Game
from glassboard.measure.arena import fixtures
from glassboard.measure.arena.entrants import Entrant, anchor
from glassboard.measure.arena.journal import journal
from glassboard.measure.arena.openings import openings
from glassboard.measure.arena.tally import Pair, pairs

STRONG, WEAK = "stockfish:nodes=1500", "stockfish:nodes=1"
ALONE = api.Compute(jobs=1)
ENDINGS = "\n".join(f"7k/8/5K2/8/8/8/{rank}/8 w - - 88 90" for rank in ("R7", "1R6", "2Q5", "4R3"))


def games_in(path):
    text = io.StringIO(path.read_text())
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert not any(game.errors for game in games)
    return games


def play(pgn, first=STRONG, second=WEAK, **options):
    options = {"games": 4, "rated": False, "book": ENDINGS, "compute": ALONE, **options}
    *_, last = api.matching(first, second, pgn=pgn, **options)
    return last


def test_each_opening_is_played_with_both_colours_and_the_figures_match_the_pgn(tmp_path):
    result = play(tmp_path / "m.pgn", book=None)
    games = games_in(tmp_path / "m.pgn")
    assert [game.headers["White"] for game in games] == [STRONG, WEAK, STRONG, WEAK]
    starts = [list(game.mainline_moves())[:8] for game in games]
    assert starts[0] == starts[1] != starts[2] == starts[3]
    ends = [game.end().board() for game in games]
    assert all(board.is_game_over(claim_draw=True) for board in ends)
    winners = [
        game.headers["Black" if board.turn else "White"] if board.is_checkmate() else None
        for game, board in zip(games, ends, strict=True)
    ]
    score = result.score
    assert [score.wins, score.draws, score.losses] == list(map(winners.count, (STRONG, None, WEAK)))
    assert score.wins > score.losses


def test_a_file_cut_anywhere_is_resumed_with_nothing_lost_or_doubled(tmp_path):
    path, conditions = tmp_path / "m.pgn", "a v b"
    headers = {"White": "a", "Black": "b", "Result": "0-1"}
    games = [Game(moves=["e2e4", "e7e5"], headers={**headers, "Round": f"1.1.{n}"}) for n in (1, 2)]
    with journal(path, conditions) as record:
        for game in games:
            record.add(game, {0: "A note."})
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        with journal(path, conditions) as record:
            assert len(record.games) == whole[:length].count(b"e5 0-1")
            for game in games[len(record.games) :]:
                record.add(game, {0: "A note."})
        assert path.read_bytes() == whole


def test_a_killed_match_resumes_and_leaves_no_worker(tmp_path, run):
    (tmp_path / "endings.epd").write_text(ENDINGS)
    words = ["match", STRONG, WEAK, "--games=8", "--no-rating", "--openings=endings.epd", "--pgn=m"]
    command = [sys.executable, "-m", "glassboard.cli", *words, "--jobs=2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Game 1 of 8")
        process.kill()
        process.stderr.read()  # The workers share this pipe, so it ends only when they have.
    before = (tmp_path / "m").read_text().partition("\n\n[Event")[0]
    code, out, _ = run(*words, "--jobs=1", "--json")
    assert (code, json.loads(out)["played"]) == (0, 8)
    assert (tmp_path / "m").read_text().startswith(before)
    rounds = sorted(game.headers["Round"] for game in games_in(tmp_path / "m"))
    assert rounds == [f"1.{pair}.{leg}" for pair in range(1, 5) for leg in (1, 2)]


def test_asking_for_more_games_adds_only_the_rest(tmp_path):
    play(path := tmp_path / "m.pgn", games=2)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert play(path).played == len(games_in(path)) == 4


@pytest.mark.parametrize("content", ["my notes", '[Event "Club"]\n\n1. e4 e5 1-0\n', "1. e4 *\n"])
def test_somebody_elses_file_is_left_alone(tmp_path, content):
    (path := tmp_path / "m.pgn").write_text(content)
    with pytest.raises(InputError, match="something other than this match"):
        play(path)
    assert path.read_text() == content


def test_other_conditions_or_a_second_writer_are_refused(tmp_path):
    play(path := tmp_path / "m.pgn", games=2)
    with pytest.raises(InputError, match="other conditions"):
        play(path, second="stockfish:nodes=2")
    with journal(tmp_path / "n.pgn", ""), pytest.raises(InputError, match="Another match"):
        play(tmp_path / "n.pgn")


def test_both_players_are_rated_and_an_anchor_rates_its_opponent(tmp_path):
    result = play(tmp_path / "m.pgn", games=2, rated=True)
    assert [(one.entrant, one.games) for one in result.ratings] == [(STRONG, 2), (WEAK, 2)]
    result = play(tmp_path / "n.pgn", "stockfish:1350", STRONG, rated=True)
    (rating,) = result.ratings
    assert (rating.entrant, result.played, rating.anchors[0].elo) == (STRONG, 4, 1350)
    assert rating.anchors[0].tally.wins == result.score.losses


@pytest.mark.parametrize(
    ("results", "next_anchor"), [(("1-0", "0-1"), 2000), (("0-1", "1-0"), 1350)]
)
def test_the_ladder_moves_towards_the_player(results, next_anchor):
    series, lines, played = fixtures.Series(2, Entrant("x"), None), [Game()] * 10, {}
    first_stage = list(fixtures.due(series, lines, played))
    assert {one.white for one in first_stage} == {Entrant("x"), anchor(1500)}
    for index, one in enumerate(first_stage):
        assert list(fixtures.due(series, lines, played)) == first_stage[index:]
        played[one.round] = Game(headers={"Result": results[index % 2], "BlackElo": "1500"})
    assert next(fixtures.due(series, lines, played)).black == anchor(next_anchor)


def test_a_pair_reads_from_either_side_and_half_a_pair_does_not_count():
    played = {
        "1.1.1": Game(headers={"Result": "1-0", "WhiteElo": "1350"}),
        "1.1.2": Game(headers={"Result": "1/2-1/2", "BlackElo": "1350"}),
        "1.2.1": Game(headers={"Result": "1-0"}),
    }
    assert pairs(played, 1) == {1: Pair((1, 0.5), None)}
    assert pairs(played, 1, for_opponent=True) == {1: Pair((0.5, 0), 1350)}


def test_openings_past_the_book_are_all_different_and_keep_their_order():
    more, _ = openings(70)
    assert more[:50] == openings(50)[0]
    keys = [game.key for game in more]
    assert not any(a[: len(b)] == b for a in keys for b in keys if a is not b)
    with pytest.raises(InputError, match="at most 8 games"):
        openings(5, f"{ENDINGS}\n{ENDINGS}")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Maia-1500", "maia-1500"),
        ("laya", "laya:nodes=7"),
        ("laya: Seconds=0.5", "laya:seconds=0.5"),
        ("lcm:temperature=1", "lcm:temperature=1"),
        ("stockfish:1500", "stockfish:elo=1500,nodes=9000"),
    ],
)
def test_a_shared_limit_goes_to_those_that_search_but_never_weakens_an_anchor(text, name):
    assert api.entrant(text, nodes=7).name == name
    assert api.entrant(name) == api.entrant(text, nodes=7)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["maia-150"], "Did you mean"),
        (["maia-1500:1500"], "has no setting"),
        (["laya:nodes=many"], "nodes must be a number"),
        (["laya", "--seconds=nan"], "seconds must be a number"),
        (["stockfish", "--games=3"], "come in pairs"),
        (["stockfish", "--jobs=0"], "number of jobs"),
        (["stockfish:1500"], "Name an opponent"),
        (["stockfish", "stockfish:500", "--jobs=1"], "plays from"),
        (["stockfish", "--pgn=no/such/folder.pgn", "--jobs=1"], "Cannot write"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(run, tmp_path, words, cause):
    code, out, err = run("match", *words)
    assert (code, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in err


def test_a_model_that_cannot_play_forfeits_nothing(tmp_path, with_stand_ins, own_models):
    (own_models / "absent").mkdir()
    card = 'format = 1\nname = "Absent"\nkind = "laya"\n[weights]\nrepository = "example/absent"'
    (own_models / "absent" / "model.toml").write_text(card)
    with pytest.raises(ModelUnavailable, match="Absent is unavailable"):
        play(tmp_path / "m.pgn", "absent")
    with pytest.raises(ModelUnavailable, match="start from the first move"):
        play(tmp_path / "m.pgn", "lcm")
    assert not (tmp_path / "m.pgn").exists()


def test_moves_that_a_trace_failed_to_write_are_named(tmp_path, with_stand_ins):
    book = "7k/8/6K1/8/8/8/8/R7 b - - 99 80"
    result = play(tmp_path / "m.pgn", "dagger:seconds=0.01", games=2, book=book)
    assert "wrote no legal move 1 times" in result.notes[-1]
    assert "picked among the legal moves" in " ".join((tmp_path / "m.pgn").read_text().split())


def test_one_model_on_both_sides_shares_no_search(with_stand_ins):
    game = Game(moves=["h2h3", "a7a6"])
    deep = Entrant("laya", nodes=12).move(game)
    assert deep.inside.positions == 13
    assert Entrant("laya", nodes=1).move(game).inside.positions == 2
