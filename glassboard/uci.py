"""Any model as a UCI engine: reads commands, keeps the position and options, and starts searches.

Standard output carries the protocol and nothing else. Faults are `info string` lines, and a search
that has no move of the model's own answers `bestmove (none)`.
"""

import argparse
import io
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import version

import chess

from glassboard import api
from glassboard.errors import InputError
from glassboard.game.notation import one_line, quoted
from glassboard.game.read import checked_game
from glassboard.game.record import Game
from glassboard.terminal.arena import AddCommand
from glassboard.terminal.uci_search import Go, Search

_SPINS = {
    "MultiPV": (1, 1, 256),
    "Move Overhead": (100, 0, 10_000),
    "Temperature": (0, 0, 200),
    "UCI_Elo": (1500, 1350, 2850),
}
"""Each option's default, least and most."""
_SWITCHES = ("OwnBook", "Ponder", "UCI_LimitStrength")
_ONLY_FOR = {
    "Temperature": ("lcm", "maia"),
    "UCI_Elo": ("stockfish",),
    "UCI_LimitStrength": ("stockfish",),
}
_SET_OPTION = re.compile(r"name (.+?)(?: value ?(.*))?", re.IGNORECASE)


class Engine:
    """One dialogue with a GUI. The model starts to load at once."""

    def __init__(self, model: str, write: Callable[[str], None]) -> None:
        if ":" in model:
            raise InputError("Give the model's id alone. Its settings are UCI options.")
        self._card = {one.card.id: one.card for one in api.models()}[api.entrant(model).model]
        self._write = write
        self._writing = threading.Lock()
        defaults = {name: spin[0] for name, spin in _SPINS.items()} | dict.fromkeys(_SWITCHES, 0)
        self._options = {
            name: value
            for name, value in defaults.items()
            if self._card.kind in _ONLY_FOR.get(name, (self._card.kind,))
        }
        self._game: Game | None = Game()
        self._search: Search | None = None
        self._loaded: Future[None] = Future()
        threading.Thread(target=self._load, daemon=True).start()

    def run(self, lines: Iterable[str]) -> None:
        """Obey `lines` until `quit`. At their end, a search that has a limit may still finish."""
        commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._introduce,
            "isready": self._ready,
            "setoption": self._set_option,
            "ucinewgame": lambda _: self._position(["startpos"]),
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self._stop(),
            "ponderhit": self._ponder_hit,
            "debug": lambda _: None,
        }
        try:
            for line in lines:
                words = line.split()
                # The protocol has an engine skip what it does not know and read on.
                at = next((i for i, w in enumerate(words) if w in commands or w == "quit"), None)
                try:
                    if at is None and words:
                        raise InputError(f"Unknown command {quoted(line)}.")
                    if at is not None and words[at] == "quit":
                        return
                    if at is not None:
                        commands[words[at]](words[at + 1 :])
                except InputError as error:
                    self._say(f"info string {error}")
            if self._search:
                self._search.finish()
        finally:
            if self._search:
                self._search.abandon()

    def _say(self, line: str) -> None:
        plain = one_line(line).translate(str.maketrans("“”", '""'))
        with self._writing:
            self._write(plain.encode("ascii", "replace").decode())

    def _load(self) -> None:
        try:
            api.Thinking(Game(), self._card.id, seconds=0.001, capped=False).answer()
        except Exception as error:
            self._loaded.set_exception(error)
        else:
            self._loaded.set_result(None)

    def _wait_for_model(self) -> None:
        """A model that cannot be had ends the engine, which every GUI reports."""
        if error := self._loaded.exception():
            self._say(f"info string {error}")
            raise error

    def _introduce(self, _: list[str]) -> None:
        self._say(f"id name {self._card.name} (Glassboard {version('glassboard')})")
        self._say(f"id author {self._card.credit or 'unknown'}")
        for name in self._options:
            kind = "check default false"
            if name in _SPINS:
                kind = "spin default {} min {} max {}".format(*_SPINS[name])
            self._say(f"option name {name} type {kind}")
        self._say("uciok")

    def _ready(self, _: list[str]) -> None:
        self._wait_for_model()
        self._say("readyok")

    def _set_option(self, words: list[str]) -> None:
        asked = _SET_OPTION.fullmatch(" ".join(words))
        known = {name.lower(): name for name in self._options}
        if not asked or not (name := known.get(asked[1].lower())):
            raise InputError(
                f"There is no such option. The options are {', '.join(known.values())}."
            )
        value = (asked[2] or "").lower()
        if name in _SWITCHES:
            if value not in ("true", "false"):
                raise InputError(f"{name} must be true or false.")
            self._options[name] = value == "true"
            return
        _default, least, most = _SPINS[name]
        if not (re.fullmatch("[0-9]{1,9}", value) and least <= int(value) <= most):
            raise InputError(f"{name} must be a whole number from {least} to {most}.")
        self._options[name] = int(value)

    def _position(self, words: list[str]) -> None:
        self._game = None  # After a fault, no move may be given for the position before it.
        split = words.index("moves") if "moves" in words else len(words)
        if words[:split] != ["startpos"] and words[:1] != ["fen"]:
            raise InputError("position takes startpos or fen, then moves.")
        fen = " ".join(words[1:split]) if words[0] == "fen" else chess.STARTING_FEN
        self._game = checked_game(fen, words[split + 1 :])

    def _go(self, words: list[str]) -> None:
        self._wait_for_model()
        if self._search:
            self._search.finish()
        try:
            if self._game is None:
                raise InputError("There is no valid position to search.")
            go = Go.read(words, self._game.board())
        except InputError as error:
            self._say(f"info string {error}")
            self._say("bestmove (none)")
        else:
            self._search = Search(self._card.id, self._game, go, dict(self._options), self._say)

    def _stop(self) -> None:
        if self._search:
            self._search.stop()

    def _ponder_hit(self, _: list[str]) -> None:
        if self._search:
            self._search.ponder_hit()


def add_command(command: AddCommand) -> None:
    parser = command("uci", "Run a model as a UCI engine, for chess GUIs and lichess-bot.", _serve)
    parser.add_argument("--model", required=True, metavar="ID", help="Such as maia-1500.")


def _serve(options: argparse.Namespace) -> int:
    # Whatever a library prints, from Python or from C, goes to standard error instead.
    protocol = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def write(line: str) -> None:
        with suppress(BrokenPipeError):  # The GUI has gone, and its input ends next.
            os.write(protocol, f"{line}\n".encode())

    commands = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
    Engine(options.model, write).run(commands)
    return 0
