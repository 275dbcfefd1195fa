"""A few seconds of each recipe, from a PGN file to a model that the app loads and plays."""

import runpy
import signal
import subprocess
import sys
import time

import chess
import pytest
import torch
from safetensors.torch import load_file

from glassboard import api
from glassboard.players.catalogue import read_card
from training import command, loop


def arguments(pgn, folder, budget):
    out, work = folder / "models" / "fresh", folder / "work"
    return [str(pgn), f"--out={out}", f"--work={work}", f"--budget={budget}"]


def train(monkeypatch, kind, *words):
    monkeypatch.setattr(sys, "argv", ["training", *words])
    runpy.run_module(f"training.{kind}", run_name="__main__", alter_sys=True)


@pytest.mark.parametrize("kind", ["lcm", "laya", "dagger"])
def test_a_recipe_writes_a_model_that_the_app_plays(kind, pgn, tmp_path, monkeypatch, capsys):
    train(monkeypatch, kind, *arguments(pgn, tmp_path, 0.0005), '--credit=Zoë "Z" \\ 😀')

    card = read_card(tmp_path / "models" / "fresh")
    assert (card.kind, card.credit) == (kind, 'Zoë "Z" \\ 😀')
    assert card.figures["Stockfish's move first"].endswith("%")
    assert kind != "dagger" or "After 5 rounds" in capsys.readouterr().out

    monkeypatch.setenv("GLASSBOARD_MODELS", str(tmp_path / "models"))
    thought = api.think("1. e4 e5", "fresh", seconds=0)
    board = chess.Board()
    board.push_san("e4"), board.push_san("e5")
    assert chess.Move.from_uci(thought.move) in board.legal_moves
    assert type(thought.inside).__name__.lower() == f"{kind}inside"


def test_a_killed_run_resumes_and_ends_with_the_same_weights(pgn, tmp_path, monkeypatch, capsys):
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    words = [sys.executable, "-m", "training.lcm", *arguments(pgn, killed, 0.003)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(killed.glob("work/games-" + "?" * 12)):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL

    train(monkeypatch, "lcm", *arguments(pgn, killed, 0.003))
    printed = capsys.readouterr().out
    assert "Games: resuming at" in printed and "Labelling" not in printed

    train(monkeypatch, "lcm", *arguments(pgn, whole, 0.003))
    first, second = (load_file(f / "models/fresh/model.safetensors") for f in (killed, whole))
    torch.testing.assert_close(first, second, rtol=0, atol=2e-3)


def test_a_stage_is_reused_only_while_everything_before_it_is_unchanged(tmp_path):
    def steps_taken(first, second, games="these"):
        taken, model = [], torch.nn.Sequential(torch.nn.Linear(2, 2)).to(loop.DEVICE)

        def losses(_):
            taken.append(1)
            return {"size": model[0].weight.square().sum()}

        stages = loop.Stages(tmp_path, games)
        stages.train("First", model, losses, steps=first, rate=0.1)
        stages.train("Second", model, losses, steps=second, rate=0.1)
        return len(taken)

    assert steps_taken(2, 3) == 5
    assert steps_taken(2, 3) == 0
    assert steps_taken(2, 4) == 4
    assert steps_taken(1, 4) == 5
    assert steps_taken(2, 3, games="others") == 5


def test_one_short_game_is_enough_to_train_on(tmp_path, monkeypatch, capsys):
    (tmp_path / "one.pgn").write_text("1. e4 e5 2. Nf3 Nc6 *")
    train(monkeypatch, "lcm", *arguments(tmp_path / "one.pgn", tmp_path, 0.0005))
    assert "was not measured" in capsys.readouterr().out
    assert read_card(tmp_path / "models" / "fresh").figures == {}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.pgn"], "missing.pgn cannot be read"),
        (["notes.txt"], "no standard game"),
        (["notes.txt", "--budget=0"], "above 0"),
        (["notes.txt", "--budget=nan"], "above 0"),
    ],
)
def test_bad_input_gets_a_sentence(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Remember the milk.")
    monkeypatch.setattr(sys, "argv", ["training", *words])
    with pytest.raises(SystemExit) as stopped:
        command.main("lcm", train)
    assert message in f"{stopped.value} {capsys.readouterr().err}"
    assert not (tmp_path / "runs").exists()
