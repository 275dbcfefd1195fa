"""The box that takes a FEN, a game or a file, and the picker for a file of several games."""

import json
import tomllib
from collections.abc import Callable
from functools import cache

from glassboard.errors import InputError
from glassboard.game import export
from glassboard.game.read import MAX_BYTES, TOO_LARGE, read
from glassboard.game.record import Game
from glassboard.paths import ASSETS
from glassboard.web.html import Content, Html, el
from glassboard.web.views.controls import action, fold, notes, options

_NOTES_IN_VIEW = 3


def source_form(verb: str) -> Html:
    """Its text goes to the `load` action and its file to `upload`."""
    box = el(
        "textarea",
        name="text",
        rows=2,
        placeholder="Paste a FEN, PGN, analysis link or moves",
        aria_label="Position or game",
        autocapitalize="off",
        spellcheck="false",
        required=True,
    )
    examples = [el("option", "Examples…", value="", selected=True, hidden=True)]
    examples += options({name: name for name in _examples()}, None)
    chooser = el("label.button", "Open a file", el("input.spoken", type="file"))
    return el(
        "form.stack",
        box,
        el("div.buttons.even", el("button.button.primary", verb), chooser),
        el("select", examples, name="example", aria_label="Examples", **action("example")),
        el("output"),
        id="source",
        data_limit=MAX_BYTES,
        data_refusal=el("p.problem", TOO_LARGE),
        **action("load"),
    )


def take_source(source: str | bytes, use: Callable[[Game], None]) -> Content:
    """Read `source` and `use` its first game. Gives what belongs under the box."""
    reading = read(source)
    use(reading.games[0])
    count = len(reading.notes)
    if len(reading.games) == 1 and count <= _NOTES_IN_VIEW:
        return notes(reading.notes)
    remarks = fold(
        "source-notes", f"Notes: {count}", notes(reading.notes), opened=count <= _NOTES_IN_VIEW
    )
    return [_picker(reading.games) if len(reading.games) > 1 else None, remarks if count else None]


def example_game(name: str) -> Game:
    if name not in _examples():
        raise InputError("There is no such example. Reload the page.")
    return read(_examples()[name]).games[0]


@cache
def _examples() -> dict[str, str]:
    return tomllib.loads((ASSETS / "examples.toml").read_text(encoding="utf-8"))


def _picker(games: list[Game]) -> Html:
    """The server keeps no file, so each entry carries its own game."""
    entries = (
        el("option", f"{number}. {export.title(game) or _untitled(game)}", value=_packed(game))
        for number, game in enumerate(games, 1)
    )
    select = el("select", entries, name="game", **action("pick"))
    return el("label.field.wide", f"{len(games):,} games", select)


def _untitled(game: Game) -> str:
    return f"{len(game.moves)} plies" if game.moves else game.fen


def _packed(game: Game) -> str:
    return json.dumps(vars(game), separators=(",", ":"))
