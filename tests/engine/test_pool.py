"""Stockfish's processes: shared, killed, frozen and left behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import chess
import psutil
import pytest

from glassboard import ModelUnavailable
from glassboard.engine import pool
from glassboard.engine.search import search

IDLE_PROGRAM = """
import sys
from glassboard.engine import pool
print(pool.run(lambda engine: engine.transport.get_pid()), flush=True)
sys.stdin.read()
"""


def test_simultaneous_requests_each_get_their_full_search():
    alone = search(chess.Board(), depth=10, seconds=60)
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: search(chess.Board(), depth=10, seconds=60), range(3)))
    assert results == [alone] * 3
    assert alone[0].depth == 10


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_the_next_request_works_after_a_kill_or_a_freeze(fault):
    pid = pool.run(lambda engine: engine.transport.get_pid())
    os.kill(pid, fault)
    assert search(chess.Board(), depth=1, seconds=0.1)
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_a_program_exits_and_leaves_no_process(ending):
    with subprocess.Popen(
        [sys.executable, "-c", IDLE_PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        stockfish = psutil.Process(int(program.stdout.readline()))
        program.send_signal(ending) if ending else program.stdin.close()
        program.wait(30)
    _, alive = psutil.wait_procs([stockfish], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_missing_stockfish_says_how_to_get_it(monkeypatch):
    pool.shut_down()
    monkeypatch.setenv("GLASSBOARD_STOCKFISH", "no-such-program")
    with pytest.raises(ModelUnavailable, match="apt install stockfish"):
        search(chess.Board(), depth=1)
