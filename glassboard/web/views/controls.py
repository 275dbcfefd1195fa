"""Buttons, fields, cards and messages. `assets/script/controls.js` gives them their behaviour."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from glassboard.web.html import Content, Html, el

_ICONS = {
    "start": "M3 3v10M13 3L7 8l6 5",
    "back": "M11 3L5 8l6 5",
    "forward": "M5 3l6 5-6 5",
    "end": "M13 3v10M3 3l6 5-6 5",
    "flip": "M5 13V3M2 6l3-3 3 3M11 3v10M8 10l3 3 3-3",
}


def action(name: str, /, **arguments: object) -> dict[str, Any]:
    """The attributes that make an element run an action."""
    return {"data_act": name, "data_args": json.dumps(arguments) if arguments else None}


def button(label: Content, style: str = "", *, enabled: bool = True, **attributes: Any) -> Html:
    # Not `disabled`, which would throw the keyboard's focus back to the top of the page.
    given = attributes if enabled else {"aria_disabled": "true"}
    return el(f"button.button.{style}", label, type="button", **given)


def link(label: Content, **attributes: Any) -> Html:
    return el("button.link", label, type="button", **attributes)


def buttons(*items: Content) -> Html:
    return el("div.buttons.even", items)


def icon(name: str) -> Html:
    return el("svg.icon", el("path", d=_ICONS[name]), viewBox="0 0 16 16", aria_hidden="true")


def options(choices: Mapping[Any, str], chosen: object) -> list[Html]:
    return [el("option", text, value=key, selected=key == chosen) for key, text in choices.items()]


def menu(label: str, name: str, entries: Content, style: str = "") -> Html:
    """A drop-down list whose choice goes to the `set` action as `name`."""
    select = el("select", entries, name=name, aria_label=label, **action("set"))
    return el(f"label.field.{style}", label, select, id=f"field-{name}")


def switch(label: str, name: str, on: bool, **attributes: Any) -> Html:
    """An on-off switch whose state goes to the `set` action as `name`."""
    given = {"name": name, "checked": on, **action("set"), **attributes}
    return el("label.switch", label, el("input", type="checkbox", role="switch", **given))


def card(name: str, *content: Content, title: Content = None, aside: Content = None) -> Html:
    """A panel. Its `name` keeps it the same element from frame to frame."""
    head = el("div.card-head", el("h2", title), aside) if title else None
    return el(f"div.card.{name}", head, content, id=name)


def fold(name: str, summary: Content, *content: Content, opened: bool = False) -> Html:
    body = el("div.stack", content)
    return el("details.fold", el("summary", summary), body, id=name, open=opened)


def table(head: Iterable[str], rows: Iterable[Sequence[Content]], style: str = "") -> Html:
    """A table whose first column names each row."""
    titles = el("tr", (el("th", title, scope="col") for title in head))
    body = (el("tr", el("th", row[0], scope="row"), (el("td", c) for c in row[1:])) for row in rows)
    return el(f"table.{style}", el("thead", titles), el("tbody", body))


def notes(sentences: Iterable[str], tone: str = "note") -> list[Html]:
    return [el(f"p.{tone}", sentence) for sentence in sentences]


def tag(text: str, title: str | None = None) -> Html:
    return el("span.tag", text, title=title)


def waiting(text: str) -> Html:
    return el("p.waiting", text)


def progress(share: float, label: str) -> Html:
    return el(
        "div.progress",
        style=f"--share:{share:.3f}",
        role="progressbar",
        aria_label=label,
        aria_valuenow=round(100 * share),
    )


def failure(message: str) -> Html:
    """A job's error, and a way to run it again."""
    return el("p.problem", message, " ", link("Try again", **action("retry")))


def timer(elapsed: float, limit: float) -> Html:
    """A clock that the browser keeps ticking."""
    return el(
        "span.timer",
        f"{elapsed:.1f} s",
        role="timer",
        style=f"--share:{min(1.0, elapsed / limit):.3f}",
        data_elapsed=f"{elapsed:.2f}",
        data_limit=limit,
    )
