"""Sends the page's own requests over HTTP, for when a browser a visitor would cost too much."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

import httpx2
from gradio_client.utils import apply_diff


class Page:
    """One visitor's page without its browser: it holds the state and follows the frames."""

    def __init__(self, url: str, state: str | None = None) -> None:
        # An idle connection could be closed by the server just as it is used again.
        once = {"connection": "close"}
        self._http = httpx2.Client(base_url=f"{url}gradio_api", headers=once, timeout=120)
        self._session, self._turn = uuid.uuid4().hex, 0
        self.state = state

    @property
    def moves(self) -> list[str]:
        play = json.loads(self.state or "")["tabs"]["play"]
        return list(play.get("match", {}).get("game", {}).get("moves", []))

    def act(self, name: str, **arguments: object) -> Iterator[dict[str, Any]]:
        self._turn += 1
        actions = [{"name": name, "args": arguments}]
        request = {"turn": self._turn, "state": self.state, "actions": actions}
        body = {"data": [], "event_data": request, "fn_index": 0, "session_hash": self._session}
        self._http.post("/queue/join", json=body).raise_for_status()
        frame = None
        with self._http.stream("GET", f"/queue/data?session_hash={self._session}") as events:
            for line in filter(None, events.iter_lines()):
                message = json.loads(line.removeprefix("data:"))
                if message["msg"] == "process_generating":
                    (data,) = message["output"]["data"]
                    frame = data if frame is None else apply_diff(frame, data)
                    if "state" in frame:
                        self.state = frame["state"]
                        yield frame

    def settle(self, name: str, **arguments: object) -> dict[str, Any]:
        *_, last = self.act(name, **arguments)
        return last
