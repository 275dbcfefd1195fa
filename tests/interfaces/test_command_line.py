"""The installed `glassboard` command. Tables are checked in this process, which is quicker."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from glassboard import api, cli
from glassboard.game.read import MAX_BYTES
from tests.interfaces.calls import CALLS, FOOL

COMMAND = str(Path(sys.executable).with_name("glassboard"))
TWO_GAMES = f'[White "Café"]\n1. e4 *\n\n[White "B"]\n{FOOL} Qh4# 0-1\n'
SHOWN = {
    "read": "1. e4 Nf6",
    "think": "stockfish plays 2... Qh4#",
    "analyse": "mate in 1",
    "review": "2. g4??",
    "rollout": "2... Qh4#",
    "explain": "Qh4#",
    "check_text": "FALSE",
    "get_piece_positions": "Black wins by checkmate",
    "check_motif": "b5 c6 e8",
    "get_legal_moves": "O-O",
    "get_attackers": "Held back by a pin: black knight on c6",
    "models": "maia-1500",
}


def run(*arguments, stdin=b"", **environment):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | environment,
    )


def arguments(verb):
    words = [verb]
    for name, value in CALLS[verb][0].items():
        values = value if isinstance(value, list) else [str(value)]
        words += values if name == "source" else [f"--{name}", *values]
    return words


@pytest.mark.parametrize("verb", CALLS)
def test_a_verb_as_json(verb):
    done = run(*arguments(verb), "--json")
    assert done.returncode == 0, done.stderr
    assert CALLS[verb][1](json.loads(done.stdout))


@pytest.mark.parametrize("verb", CALLS)
def test_a_verb_as_tables(verb, capsys):
    assert cli.main(arguments(verb)) == 0
    assert SHOWN[verb] in capsys.readouterr().out


def test_the_inside_of_each_kind_of_model_is_shown(with_stand_ins, capsys):
    assert cli.main(["analyse", "1. e4", "--models", "laya,lcm", "dagger", "--seconds", "0"]) == 0
    shown = capsys.readouterr().out
    for words in ("Positions in its search", "Probability on illegal moves", "It commits"):
        assert words in shown


def test_a_source_is_text_a_file_or_standard_input(tmp_path):
    (path := tmp_path / "two games.pgn").write_bytes(TWO_GAMES.encode("latin-1"))
    ways = [run("read", TWO_GAMES, "--json"), run("read", path, "--json")]
    ways += [run("read", *dash, "--json", stdin=path.read_bytes()) for dash in ([], ["-"])]
    assert len({done.stdout for done in ways}) == 1
    assert json.loads(ways[0].stdout)["games"][0]["headers"] == {"White": "Café"}


def test_a_fen_needs_no_quotes_and_a_long_game_is_no_file_name(capsys):
    fen = "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 23"
    assert cli.main(["read", *fen.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"][0]["fen"] == fen
    assert cli.main(["read", "Nf3 Nf6 Ng1 Ng8 " * 400]) == 0


def test_a_game_is_picked_and_reviewed_as_pgn(capsys):
    assert cli.main(["review", TWO_GAMES, "--game", "2", "--pgn"]) == 0
    assert api.read(capsys.readouterr().out).games[0].key == api.read(TWO_GAMES).games[1].key


@pytest.mark.parametrize(
    ("given", "code", "cause"),
    [
        (["read", "1. e4 e5 2. Sf3"], 2, "Sf3"),
        (["read", "missing.pgn"], 2, "No such file"),
        (["read", "."], 2, "Is a directory"),
        (["review", TWO_GAMES, "--game", "3"], 2, "from 1 to 2"),
        (["think", FOOL, "--model", "nobody"], 2, "no model called"),
        (["think", FOOL, "--seconds", "soon"], 2, "--seconds"),
        (["think", f"{FOOL} Qh4#", "--model", "stockfish"], 2, "the game is over"),
        (["think", "4k3/8/8/8/8/8/8/R3K3 w - -", "--model", "lcm"], 3, "cannot move here"),
        (["get_attackers", FOOL], 2, "--square"),
        (["serve", "--port", "70000"], 2, "65535"),
        (["dance"], 2, "invalid choice"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(with_stand_ins, capsys, given, code, cause):
    assert cli.main(given) == code
    out, error = capsys.readouterr()
    assert out == "" and cause in error.splitlines()[-1]


def test_input_past_the_limit_is_refused():
    done = run("read", stdin=b"e" * (MAX_BYTES + 1))
    assert (done.returncode, b"5 MB" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "given",
    [
        ["read", '[White "\x1b[2J\x9b\x07[red]x[/b]"] 1. e4'],
        ["read", '[White "\x1b[2J\x9b\x07[red]x[/b]"] 1. e4 * 1. d4'],
        ["read", '[White "\x1b[2J\x9b\x07"] 1. e4', "--json"],
        ["read", "1. e4 \x1b]0;title\x07"],
        ["read", "\x1b[2J.pgn"],
        ["read", "e4", "--\x1b[2J"],
        ["check_text", FOOL, "--text", "\x1b[2J is good."],
    ],
)
def test_control_characters_and_markup_stay_harmless(capsys, given):
    cli.main(given)
    shown = "".join(capsys.readouterr())
    assert shown and shown.replace("\n", "").isprintable()
    assert ("[red]x[/b]" in shown) == ("[red]" in given[1])


def test_a_terminal_that_knows_only_ascii():
    done = run("read", stdin=TWO_GAMES.encode(), PYTHONIOENCODING="ascii")
    assert (done.returncode, b"Caf?" in done.stdout) == (0, True)


def test_a_closed_pipe_is_not_a_crash():
    pipe = subprocess.PIPE
    with subprocess.Popen([COMMAND, "read"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(b"1. e4")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_doctor_reports_a_missing_stockfish():
    assert run("doctor", "stockfish").returncode == 0
    done = run("doctor", "stockfish", "--json", GLASSBOARD_STOCKFISH="no-such-engine")
    assert done.returncode == 1
    assert "Stockfish was not found" in json.loads(done.stdout)[0]["reason"]


def test_with_no_command_it_serves_and_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("--port", taken.getsockname()[1])
    assert (done.returncode, b"cannot listen" in done.stderr) == (2, True)


def test_reading_imports_nothing_heavy():
    script = "import sys, glassboard.cli; assert not {'torch', 'gradio'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
