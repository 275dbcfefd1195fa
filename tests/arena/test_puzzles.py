"""Puzzle files as people have them, the metrics, and the results file."""

import json

import pytest

from glassboard import InputError, api
from glassboard.game.read import MAX_BYTES
from glassboard.game.record import Game
from glassboard.measure.arena.entrants import Entrant
from glassboard.measure.arena.suite import read_suite
from glassboard.paths import ASSETS, MODELS

HEAD = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"
ROWS = [
    "a,6k1/p4ppp/8/8/8/8/8/R2R2K1 b - - 0 1,a7a6 d1d8,600,80,90,10,mate mateIn1,https://x.test,",
    "b,r5k1/p4ppp/8/8/8/8/3R4/3R2K1 b - - 0 1,a7a6 d2d8 a8d8 d1d8,1300,80,90,10,mate short,,",
]
CSV = "\n".join([HEAD, *ROWS]) + "\n"
EPD = """6k1/5ppp/8/8/8/8/8/3R2K1 w - - bm Rd8#; id "Back rank.001";
6k1/5ppp/8/8/8/8/8/3R2K1 w - - am Rd8; id "Back rank.002";
6k1/5ppp/8/8/8/8/8/3R2K1 w - - bm Kf2 Rd8+; id "Either 3";
"""


def solve(model, source, **options):
    *_, last = api.solving(model, source, compute=api.Compute(jobs=1), **options)
    return last


def scripted(monkeypatch, *thoughts):
    replies = iter(thoughts)
    monkeypatch.setattr(Entrant, "move", lambda *_: next(replies))


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(ROWS),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.replace(",", ";"),
        CSV.replace(",", "\t"),
        "\n" + CSV.replace(",", ", ") + "\n\n",
        "\n".join('"' + line.replace(",", '","') + '"' for line in CSV.splitlines()),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(saved):
    puzzles, notes = read_suite(saved)
    assert (puzzles, notes) == read_suite(CSV)
    assert (puzzles[1].game.moves, puzzles[1].solution) == (["a7a6"], ["d2d8", "a8d8", "d1d8"])
    assert (puzzles[1].rating, puzzles[1].themes, notes) == (1300, ["mate", "short"], [])


def test_a_bad_row_is_named_and_the_rest_are_kept():
    puzzles, notes = read_suite(CSV.replace("a7a6 d1d8", "a7a6 d1e8") + "c,nonsense\n")
    assert len(puzzles) == 1
    assert notes[0].startswith("Line 2 was left out. “d1e8”")
    assert notes[1].startswith("Line 4 was left out.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "Not a FEN"),
        (HEAD, "no position"),
        ("Id,FEN\n", "columns FEN and Moves"),
        (b"\x28\xb5\x2f\xfd\x00", "compressed"),
        (EPD.splitlines()[0].replace("Rd8#", "Qd8"), "Qd8"),
    ],
)
def test_a_useless_file_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_suite(source)


def test_a_huge_file_needs_a_limit():
    huge = HEAD + f"\n{ROWS[0]}" * (MAX_BYTES // len(ROWS[0]))
    with pytest.raises(InputError, match="Give a limit"):
        read_suite(huge)
    assert len(read_suite(huge, 3)[0]) == 3


@pytest.mark.parametrize(
    ("name", "count"), [("puzzles_with_history.csv", 100), ("epd/wac.epd", 300)]
)
def test_real_files_are_read_whole(shared, name, count):
    puzzles, notes = read_suite((shared / "data" / name).read_bytes())
    assert (len(puzzles), notes) == (count, [])
    assert all(one.game.from_start if one.solution else one.best for one in puzzles)


def test_a_game_gives_one_position_with_its_history():
    (finished, open_), _ = read_suite("1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 e5 *")
    assert finished.game == Game(moves=["f2f3", "e7e5", "g2g4"])
    assert open_.game == Game(moves=["e2e4", "e7e5"])
    puzzles, notes = read_suite((ASSETS / "positions.pgn").read_bytes())
    assert (len({one.game.board().epd() for one in puzzles}), notes) == (200, [])


def test_stockfish_solves_by_rating_and_theme():
    result = solve("stockfish", CSV)
    assert (result.metrics.solved.value, result.metrics.top_1.value) == (1, 1)
    assert (result.metrics.centipawn_loss.value, result.metrics.illegal) == (0, None)
    assert list(result.by_rating) == ["400–799", "1200–1599"]
    assert [(name, share.count) for name, share in result.by_theme.items()] == [
        ("mate", 2),
        ("mateIn1", 1),
        ("short", 1),
    ]
    themes = {name: share.value for name, share in solve("stockfish", EPD).by_theme.items()}
    assert themes == {"Back rank": 0.5, "Either": 1}


def test_a_line_must_be_finished_and_any_mate_will_do(monkeypatch):
    scripted(monkeypatch, api.Thought("d2d8"), api.Thought("g1g2"))
    result = solve("stockfish", ROWS[1])
    assert (result.metrics.solved.value, result.metrics.top_1.value) == (0, 1)
    scripted(monkeypatch, api.Thought("c1c8"))
    assert solve("stockfish", ROWS[0].replace("R2R2K1", "2RR2K1")).metrics.solved.value == 1


def test_each_metric_measures_what_it_says(monkeypatch):
    candidates = [api.Candidate("d1d8", win_chance=0.7), api.Candidate("d1d2", win_chance=0.25)]
    inside = api.DaggerInside([], "a1a1", unaided=False)
    scripted(monkeypatch, api.Thought("d1d2", candidates, inside=inside))
    # White mates with Rd8, and after Rd2 is mated by Re1.
    metrics = solve("stockfish", "6k1/4rppp/8/8/8/8/5PPP/3R2K1 w - - 0 1").metrics
    assert (metrics.top_1.value, metrics.top_3.value, metrics.blunders.value) == (0, 1, 1)
    assert (metrics.centipawn_loss.value, metrics.win_chance_error.value) == (1000, 0.25)
    assert (metrics.illegal.value, metrics.solved) == (1, None)


def test_a_model_that_needs_history_is_skipped_where_there_is_none(with_stand_ins, run, tmp_path):
    (tmp_path / "p.csv").write_text(CSV)
    code, out, _ = run("puzzles", "lcm", "p.csv")
    assert code == 0
    assert "2 of 2 positions were skipped" in out
    assert "%" not in out
    result = solve("lcm", f"1. e4 e5 *\n{EPD}")
    assert (result.tried, result.skipped) == (1, 3)
    assert 0 < result.metrics.illegal.value <= 1


def test_rate_takes_a_hosts_checkpoint_to_a_row_until_its_weights_change(
    shared, own_models, run, tmp_path, monkeypatch
):
    bundled = (MODELS / "results.json").read_bytes()
    (mine := own_models / "mine").mkdir()
    (mine / "model.toml").write_text('format=1\nname="Mine"\nkind="maia"\nweights.file="w.pb.gz"')
    (mine / "w.pb.gz").symlink_to(shared / "weights" / "maia" / "maia-1100.pb.gz")
    (tmp_path / "p.csv").write_text(CSV)
    words = ["--games=2", "--limit=2", "--puzzles=p.csv", "--jobs=1"]
    code, out, err = run("rate", "laya", "mine", *words, "--json")
    assert code == 3
    assert "LayaChess is unavailable" in err
    row = api.figures()["mine"]
    assert json.loads(out)["mine"]["weights"] == row.weights
    assert (row.rating.games, row.positions.tried, row.puzzles.metrics.solved.count) == (2, 2, 2)
    assert row.files == {"puzzles": "p.csv", "positions": "positions.pgn"}
    assert (MODELS / "results.json").read_bytes() == bundled

    (mine / "w.pb.gz").unlink()
    (mine / "w.pb.gz").symlink_to(shared / "weights" / "maia" / "maia-1900.pb.gz")
    monkeypatch.setenv("GLASSBOARD_MODELS", str(own_models.rename(tmp_path / "moved")))
    api.doctor(["mine"])
    assert "mine" not in api.figures()
    assert run("puzzles", "mine", "p.csv", "--record", "--jobs=1")[0] == 0
    assert api.figures()["mine"].rating is None


def test_a_damaged_results_file_is_reported_and_kept(shared, own_models, run, tmp_path):
    (own_models / "results.json").write_text("{")
    (tmp_path / "p.csv").write_text(CSV)
    code, out, err = run("puzzles", "maia-1500", "p.csv", "--record", "--jobs=1")
    assert (code, (own_models / "results.json").read_text()) == (2, "{")
    assert "Puzzles solved" in out
    assert "damaged" in err
