"""A running server whose Stockfish fails, that is swapped for another, or that is asked to stop."""

import signal
import time
from pathlib import Path

import httpx2
import psutil
import pytest

from benchmarks.browser import Server
from benchmarks.client import Page

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


def play(page, move):
    """Make a move, and ask again as the page does for as long as models are loading."""
    frame = page.settle("move", text=move)
    while len(page.moves) % 2 and frame["poll"]:
        time.sleep(0.5)
        frame = page.settle("retry")


def begun(server):
    page = Page(server.url)
    page.settle("set", opponent="stockfish")
    play(page, "a3")
    return page


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_game_goes_on_when_every_stockfish_fails(server, fault):
    page = begun(server)
    before = page.moves
    for stockfish in psutil.Process(server.process.pid).children():
        stockfish.send_signal(fault)
    play(page, "h3")
    assert page.moves[:3] == [*before, "h2h3"]
    assert len(page.moves) == 4


def test_a_second_replica_takes_over_and_leaves_no_process_when_stopped(server):
    page = begun(server)
    with Server() as replica:
        moved = Page(replica.url, page.state)
        play(moved, "h3")
        assert moved.moves[:3] == [*page.moves, "h2h3"]
        assert len(moved.moves) == 4
        children = psutil.Process(replica.process.pid).children()
        children[0].suspend()
    _, alive = psutil.wait_procs(children, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize(
    "path",
    [
        "gradio_api/file=app.py",
        f"gradio_api/file={ROOT}/models/lcm/model.toml",
        "static/..%2f..%2fapp.py",
        "app.py",
    ],
)
def test_a_visitor_gets_none_of_the_hosts_files(server, path):
    text = httpx2.get(server.url + path).text
    assert "import serve" not in text
    assert "[weights]" not in text
