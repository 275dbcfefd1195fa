"""Answers one request of the page with a stream of frames. Each frame is the whole picture."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from pydantic import BaseModel, Field, field_validator

from glassboard import api
from glassboard.web.html import el, join
from glassboard.web.page import TABS, Page
from glassboard.web.shell import navigation
from glassboard.web.tab import Download, View, Visit
from glassboard.web.views.controls import action, button, card, failure
from glassboard.web.views.models import is_loading
from glassboard.web.work import message_of

Frame = dict[str, Any]

_FRAME_SECONDS = 0.15
"""Progress is drawn no more often than this. A finished job is drawn at once."""
_HEARTBEAT_SECONDS = 2.0
"""The browser takes a much longer silence for a lost connection."""


class Action(BaseModel):
    name: str
    args: dict[str, Any] = {}

    @field_validator("args")
    @classmethod
    def _encodable(cls, args: dict[str, Any]) -> Any:
        """Half an emoji can be pasted, but could never be sent back."""
        return json.loads(json.dumps(args, ensure_ascii=False).encode(errors="replace"))


class Request(BaseModel):
    turn: int
    """Counts the page's requests, so that a late frame can be told from a current one."""
    state: str | None = Field(default=None, max_length=30_000_000)
    actions: list[Action] = Field(default=[], max_length=1000)


def frames(request: Request, visit: Visit) -> Iterator[Frame]:
    """Apply the actions, then draw until no job is running or a newer request takes over."""
    desk = visit.desk
    with desk.lock:
        if request.turn < desk.turn:
            return
        desk.turn = request.turn
        desk.lock.notify_all()
        if request.actions:
            desk.forget_failures()
        page = Page.load(request.state)
        replies = [_reply(page, visit, asked) for asked in request.actions]
    if page.unreadable and replies:
        replies[-1]["html"] = join(el("p.problem", page.unreadable), replies[-1]["html"])
    if any(asked.name in ("load", "upload") for asked in request.actions):
        visit = replace(visit, received=time.monotonic())  # Reading a large file takes a while.
    constant = {"turn": request.turn, "replies": replies}
    try:
        while True:
            with desk.lock:
                if desk.turn != request.turn:
                    return
                seen = (desk.turn, desk.finished), desk.progress
                frame = constant | _draw(page, visit) | {"busy": desk.sweep()}
            yield frame
            if not frame["busy"]:
                return
            _wait_for_news(visit, *seen)
            visit = replace(visit, received=time.monotonic())  # Later jobs get a cap of their own.
    finally:
        with desk.lock:
            if desk.turn == request.turn:
                desk.sweep()  # If the visitor has left, nobody wants what is still running.


def _reply(page: Page, visit: Visit, asked: Action) -> dict[str, Any]:
    try:
        reply = page.act(visit, asked.name, asked.args)
    except Exception as error:
        return {"ok": False, "html": el("p.problem", message_of(error))}
    if isinstance(reply, Download):
        return {"ok": True, "html": join(), "download": asdict(reply)}
    return {"ok": True, "html": join(reply)}


def _draw(page: Page, visit: Visit) -> Frame:
    try:
        view = TABS[page.tab].draw(page.states[page.tab], visit)
    except Exception as error:
        # The state comes back with every request, so without a way out the tab would stay broken.
        reset = button("Start this tab afresh", **action("reset"))
        view = View(None, {"more": card("broken", failure(message_of(error)), reset)})
    titles = {name: tab.title for name, tab in TABS.items()}
    regions = {"navigation": navigation(titles, page.tab), **view.regions}
    return {
        "tab": page.tab,
        "state": page.dump(),
        "unreadable": bool(page.unreadable),
        "board": view.board and vars(view.board),
        "regions": {name: str(join(content)) for name, content in regions.items()},
        "poll": any(map(is_loading, api.models())),
    }


def _wait_for_news(visit: Visit, events: tuple[int, int], progress: int) -> None:
    desk = visit.desk
    heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
    with desk.lock:
        while not desk.lock.wait_for(lambda: (desk.turn, desk.finished) != events, _FRAME_SECONDS):
            if desk.progress != progress or time.monotonic() > heartbeat:
                return
