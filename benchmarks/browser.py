"""The real app in a process of its own, and a visitor who uses it through Chromium.

The browser tests and the benchmarks share these.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chess
import chess.pgn
from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
PATIENCE_SECONDS = 180
LAPTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
}


class Server:
    """`python app.py` on a free port of this machine."""

    def __init__(
        self, environment: Mapping[str, str] | None = None, script: str = "app.py"
    ) -> None:
        self._script = script
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self._environment = {**(environment or {}), "GRADIO_SERVER_PORT": str(self.port)}

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, self._script],
            cwd=ROOT,
            env=os.environ | self._environment,
            stdout=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError("The app did not start.")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on the PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """One person at the page. Every step waits for what a person would wait for."""

    def __init__(self, page: Page) -> None:
        self.page = page
        page.set_default_timeout(PATIENCE_SECONDS * 1000)

    def open(self, url: str) -> None:
        self.page.goto(url)
        self.settle()

    def settle(self) -> None:
        """Wait until the server has nothing more to add."""
        self.page.wait_for_selector('#glassboard[data-status="idle"]')

    def find(self, selector: str) -> Locator:
        return self.page.locator(f"#glassboard {selector}").locator("visible=true")

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def choose(self, label: str, value: str) -> None:
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)
        self.settle()

    def face(self, model: str) -> None:
        """Choose an opponent, and wait until it has loaded."""
        self.choose("Opponent", model)
        self.find("#opponent .waiting").wait_for(state="hidden")
        self.settle()

    def type_move(self, text: str) -> None:
        box = self.page.get_by_role("textbox", name="Type a move")
        box.fill(text)
        box.press("Enter")

    def paste(self, text: str) -> None:
        box = self.page.get_by_role("textbox", name="Position or game")
        box.fill(text)
        box.press("Enter")

    def download(self, button: str) -> chess.pgn.Game | None:
        with self.page.expect_download() as download:
            self.press(button)
        with download.value.path().open(encoding="utf-8") as file:
            return chess.pgn.read_game(file)

    def centre(self, square: str) -> tuple[float, float]:
        box = self.find(f'.square[data-name="{square}"]').bounding_box()
        assert box
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, move: str) -> None:
        self.page.mouse.move(*self.centre(move[:2]))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(move[2:4]), steps=2)
        self.page.mouse.up()

    def moves(self) -> list[str]:
        """The score sheet, in SAN."""
        plies = self.find(".move-list").locator("button.ply")
        sans: list[str] = plies.evaluate_all("plies => plies.map(ply => ply.firstChild.data)")
        return sans

    def pieces(self) -> chess.BaseBoard:
        """The pieces as they are drawn."""
        script = "pieces => pieces.map(piece => [piece.dataset.on, piece.dataset.piece])"
        board = chess.BaseBoard(None)
        for square, symbol in self.find(".piece").evaluate_all(script):
            board.set_piece_at(chess.parse_square(square), chess.Piece.from_symbol(symbol))
        return board
