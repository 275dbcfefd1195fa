"""The UCI engine: whole games through python-chess's client, and the protocol line by line."""

import math
import queue
import subprocess
import sys
import threading

import chess
import chess.engine
import pytest
from chess.engine import Limit

from glassboard import api
from glassboard.terminal.uci_search import Go
from glassboard.uci import Engine

PATIENCE = 90
COMMAND = [sys.executable, "-m", "glassboard.cli", "uci", "--model"]


class Gui:
    def __init__(self, model):
        self._commands, self._replies = queue.Queue(), queue.Queue()
        engine = Engine(model, self._replies.put)
        self._thread = threading.Thread(target=engine.run, args=(iter(self._commands.get, None),))
        self._thread.start()

    def ask(self, *commands, until):
        """Every line up to the first that starts with `until`."""
        for command in commands:
            self._commands.put(command)
        lines = [self._replies.get(timeout=PATIENCE)]
        while not lines[-1].startswith(until):
            lines.append(self._replies.get(timeout=PATIENCE))
        return lines

    def move(self, *commands):
        return self.ask(*commands, until="bestmove")[-1].split()[1]

    def close(self):
        self._commands.put("quit")
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()


@pytest.fixture
def gui(with_stand_ins):
    opened = []
    yield lambda model: opened.append(Gui(model)) or opened[-1]
    for one in opened:
        one.close()


def test_python_chess_plays_whole_games_on_the_clock_and_by_nodes(shared, caplog):
    with (
        chess.engine.SimpleEngine.popen_uci([*COMMAND, "maia-1100"], timeout=PATIENCE) as maia,
        chess.engine.SimpleEngine.popen_uci([*COMMAND, "stockfish"], timeout=PATIENCE) as fish,
    ):
        assert maia.id["name"].startswith("Maia 1100")
        fish.configure({"UCI_LimitStrength": True, "UCI_Elo": 2850})
        clock = Limit(white_clock=60, black_clock=60, white_inc=1, black_inc=1)
        for color in chess.COLORS:
            board = chess.Board()
            while not board.is_game_over():
                engine, limit = (
                    (maia, clock) if board.turn == color else (fish, Limit(0.02, nodes=5000))
                )
                board.push(engine.play(board, limit, game=color).move)
            assert len(board.move_stack) > 3
        lines = maia.analyse(chess.Board(), Limit(time=5), multipv=3)
        thought = api.think(api.Game(), "maia-1100")
        assert [one["pv"][0].uci() for one in lines] == [c.move for c in thought.candidates[:3]]
        assert not any("score" in one for one in lines)
    assert [r.message for r in caplog.records if r.name == "chess.engine"] == []


@pytest.mark.parametrize("model", ["lcm", "laya", "dagger"])
def test_each_kind_answers_every_limit_with_a_legal_move(gui, model):
    engine, board = gui(model), chess.Board()
    for limit in [
        "movetime 150",
        "nodes 3 movetime 300",
        "wtime 900 btime 900",
        "wtime -5 btime 0",
    ]:
        moves = " ".join(move.uci() for move in board.move_stack)
        board.push_uci(engine.move(f"position startpos moves {moves}", f"go {limit}"))
    assert len(board.move_stack) == 4


@pytest.mark.parametrize("model", ["laya", "lcm"])
def test_an_infinite_search_answers_isready_and_holds_its_move_until_stop(gui, model):
    engine = gui(model)
    lines = engine.ask("position startpos", "go infinite", until="info depth")
    lines += engine.ask("isready", until="readyok")
    assert not any(line.startswith("bestmove") for line in lines)
    chess.Board().push_uci(engine.move("stop"))
    assert engine.ask("stop", "isready", until="readyok") == ["readyok"]


def test_pondering_ends_on_a_hit(gui):
    engine = gui("laya")
    lines = engine.ask(
        "setoption name ponder value true", "go ponder movetime 1", until="info depth"
    )
    assert not any(line.startswith("bestmove") for line in lines)
    chess.Board().push_uci(engine.move("ponderhit"))


def test_nodes_multipv_and_scores_reach_the_info_lines(gui):
    engine = gui("laya")
    lines = engine.ask(
        "setoption name MultiPV value 3",
        "position startpos moves a2a4 h7h5 a4a5",
        "go nodes 4",
        until="bestmove",
    )
    assert [line.split()[3:7:3] for line in lines[-4:-1]] == [["multipv", "cp"]] * 3
    assert all(" nodes 5 " in line for line in lines[-4:-1])
    lines = engine.ask("position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1", "go depth 2", until="bestmove")
    assert " score mate 1 " in lines[-4]
    assert lines[-1] == "bestmove a1a8"
    assert engine.move("position startpos", "go searchmoves a2a3 h2h3 nodes 1") in ("a2a3", "h2h3")


def test_it_plays_on_past_a_draw_that_nobody_claimed(gui):
    shuffle = "g1f3 g8f6 f3g1 f6g8 " * 2
    chess.Board().push_uci(gui("lcm").move(f"position startpos moves {shuffle}", "go movetime 500"))


@pytest.mark.parametrize(
    ("position", "go", "cause"),
    [
        ("startpos moves e2e5", "nodes 1", "not a legal move"),
        ("fen 8/8/8/8/8/8/8/K7 w - - 0 1", "nodes 1", "king is missing"),
        ("fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1", "nodes 1", "from the first move"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "nodes 1", "checkmate"),
        ("startpos", "movetime soon", "whole number"),
    ],
)
def test_a_fault_is_named_no_move_is_made_up_and_the_engine_goes_on(gui, position, go, cause):
    engine = gui("lcm")
    lines = engine.ask(f"position {position}", f"go {go}", until="bestmove")
    assert (lines[-1], cause in lines[0]) == ("bestmove (none)", True)
    chess.Board().push_uci(engine.move("ucinewgame", "go nodes 1"))


def test_options_are_checked_and_the_book_is_named(gui):
    engine = gui("lcm")
    offered = " ".join(engine.ask("uci", until="uciok"))
    assert "Temperature" in offered
    assert "UCI_Elo" not in offered
    wrong = ["setoption name MultiPV value 0", "setoption name Hash value 16", "hello"]
    lines = engine.ask(*wrong, "", "joho isready", until="readyok")
    assert [line.startswith("info string") for line in lines] == [True, True, True, False]
    lines = engine.ask("setoption name OwnBook value true", "go movetime 100", until="bestmove")
    assert any("opening book" in line for line in lines)


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("movetime 30000", 29.9),
        ("wtime 1 btime 60000 binc 1000", 2.7),
        ("btime 1000 binc 10000", 0.4),
        ("btime 8000 movestogo 4", 1.9),
        ("btime 50", 0.001),
        ("nodes 5", math.inf),
    ],
)
def test_the_clock_is_shared_out_and_never_used_up(words, seconds):
    go = Go.read(words.split(), chess.Board())
    assert go.seconds(chess.BLACK, 0.1) == pytest.approx(seconds)


def test_standard_output_holds_only_the_protocol(tmp_path):
    script = (
        "import os, sys; from glassboard import api, cli; models = api.models\n"
        "api.models = lambda: (print('noise'), os.write(1, b'noise'), models())[2]\n"
        "sys.exit(cli.main(['uci', '--model', sys.argv[1]]))"
    )

    def talk(model):
        said = b"\xef\xbb\xbfuci\r\n\xff\r\nisready\r\ngo nodes 100\r\n"
        command = [sys.executable, "-c", script, model]
        done = subprocess.run(command, input=said, capture_output=True, timeout=PATIENCE)
        assert b"noise" in done.stderr
        return done.returncode, done.stdout.decode("ascii").splitlines()

    code, lines = talk("stockfish")
    assert {line.split()[0] for line in lines} == {
        "id",
        "option",
        "uciok",
        "readyok",
        "info",
        "bestmove",
    }
    assert (code, lines[-1].split()[0]) == (0, "bestmove")
    code, lines = talk("laya")
    assert (code, "LayaChess is unavailable" in lines[-1]) == (3, True)
