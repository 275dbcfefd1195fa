"""The state of the whole page: read from the browser, changed by actions, and written back."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, Self
from urllib.parse import parse_qsl

import chess
from pydantic import ConfigDict, NonNegativeInt, ValidationError, validate_call

from glassboard.errors import InputError
from glassboard.game.notation import parse_move
from glassboard.game.read import continued, read_first
from glassboard.web.analyse.view import ANALYSE
from glassboard.web.arena.view import ARENA
from glassboard.web.explain.view import EXPLAIN
from glassboard.web.html import Content
from glassboard.web.models.view import MODELS
from glassboard.web.play.view import PLAY
from glassboard.web.tab import Download, Handover, Saved, Tab, TabState, Visit
from glassboard.web.views.controls import notes

TABS: dict[str, Tab[Any]] = {
    "play": PLAY,
    "analyse": ANALYSE,
    "explain": EXPLAIN,
    "arena": ARENA,
    "models": MODELS,
}


class _Envelope(Saved):
    """The saved format. A change that an older state would not satisfy needs a new version."""

    version: Literal[1]
    tab: str
    tabs: dict[str, dict[str, Any]]


@dataclass
class Page:
    tab: str = "play"
    states: dict[str, TabState] = field(
        default_factory=lambda: {name: tab.state() for name, tab in TABS.items()}
    )
    unreadable: str | None = None
    """Why some of the saved state was left out, if it was."""

    @classmethod
    def load(cls, saved: str | None) -> Self:
        """The page as it was saved. A tab that cannot be read starts afresh; the rest are kept."""
        page = cls()
        if saved is None:
            return page
        try:
            envelope = _Envelope.model_validate_json(saved)
        except ValidationError:
            page.unreadable = "What this browser had saved is damaged or from another version."
            return page
        if envelope.tab in TABS:
            page.tab = envelope.tab
        for name, tab in TABS.items():
            try:
                page.states[name] = tab.state.model_validate(envelope.tabs.get(name, {}))
            except ValidationError as error:
                cause = error.errors()[0].get("ctx", {}).get("error", "It is damaged.")
                page.unreadable = f"The saved game of the {tab.title} tab was not loaded. {cause}"
        return page

    def dump(self) -> str:
        tabs = {
            name: state.model_dump(mode="json", exclude_defaults=True)
            for name, state in self.states.items()
        }
        return json.dumps({"version": 1, "tab": self.tab, "tabs": tabs}, separators=(",", ":"))

    def act(self, visit: Visit, name: str, arguments: dict[str, Any]) -> Content | Download:
        """Run an action of the page or of its open tab, and give its reply."""
        for owner in (self, self.states[self.tab]):
            if method := getattr(type(owner), f"on_{name}", None):
                try:
                    return _checked(method)(owner, visit, **arguments)
                except ValidationError as error:
                    fault = error.errors()[0]
                    raise InputError(f"{str(fault['loc'][0])[:40]}: {fault['msg']}.") from None
        raise InputError("This page is out of date. Reload it.")

    def on_show(self, visit: Visit, tab: str) -> None:
        self.tab = _known(tab)

    def on_reset(self, visit: Visit) -> None:
        self.states[self.tab] = TABS[self.tab].state()

    def on_send(
        self,
        visit: Visit,
        tab: str,
        ply: NonNegativeInt | None = None,
        move: str | None = None,
        review: bool = False,
    ) -> None:
        """Take the game on the board to another tab: at `ply` if given, and asking about `move`."""
        self._deliver(tab, replace(self.states[self.tab].hand_over(), review=review), ply, move)

    def on_open(self, visit: Visit, query: str) -> Content:
        """Follow the link by which the page was opened."""
        asked = dict(parse_qsl(query.removeprefix("?")))
        if not asked.keys() & {"fen", "moves"}:
            self.tab = _known(asked.get("tab", self.tab))
            return None
        reading = read_first(asked.get("fen", chess.STARTING_FEN))
        game = continued(reading.games[0], asked.get("moves", "").replace("_", " ").split())
        ply = asked.get("ply", "")[:6]
        self._deliver(
            asked.get("tab", "analyse"),
            Handover(game, len(game.moves)),
            int(ply) if ply.isdecimal() else None,
            asked.get("move"),
        )
        return notes(reading.notes)

    def _deliver(self, tab: str, handover: Handover, ply: int | None, move: str | None) -> None:
        game = handover.game
        ply = handover.ply if ply is None else min(ply, len(game.moves))
        asked = parse_move(game.until(ply).board(), move).uci() if move else None
        self.states[_known(tab)].receive(replace(handover, ply=ply, move=asked))
        self.tab = tab


def _known(tab: str) -> str:
    if tab not in TABS:
        raise InputError(f"There is no such tab. The tabs are {', '.join(TABS)}.")
    return tab


@cache
def _checked(action: Callable[..., Content | Download]) -> Callable[..., Content | Download]:
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    return validate_call(config=config)(action)
