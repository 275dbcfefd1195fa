"""Draws the Models tab: the table of figures, then each kind of model and its checkpoints."""

from glassboard import api
from glassboard.errors import InputError
from glassboard.web.html import Content, Html, el
from glassboard.web.models.kinds import KINDS, diagram
from glassboard.web.models.league import league
from glassboard.web.tab import Handover, Tab, TabState, View, Visit
from glassboard.web.views.controls import tag
from glassboard.web.views.models import condition, miniature_tag, short_state

_NO_BOARD = "The Models tab has no board. Use Play, Analyse, Explain or Arena."


class Models(TabState):
    def hand_over(self) -> Handover:
        raise InputError(_NO_BOARD)

    def receive(self, handover: Handover) -> None:
        raise InputError(_NO_BOARD)


def draw(state: Models, visit: Visit) -> View:
    try:
        table = league(rows := api.figures())
    except InputError as error:
        rows, table = {}, el("p.problem", str(error))
    statuses = api.models()
    families = (
        el(
            "section.card.family",
            el("div.how", el("div.stack", el("h2", kind.title), el("p", kind.text)), diagram(kind)),
            el(
                "div.members",
                (_member(s, rows.get(s.card.id)) for s in statuses if s.card.kind == id_),
            ),
            id=f"kind-{id_}",
        )
        for id_, kind in KINDS.items()
    )
    return View(None, {"more": el("div.models-page", table, families)})


def _member(status: api.ModelStatus, row: api.Figures | None) -> Html:
    card, passed = status.card, [check for check in status.checks if check.ok]
    state = tag(short_state(status) or "ready")
    # A host writes the address, and a script must not pass for one.
    linked = (card.homepage or "").startswith(("https://", "http://"))
    credit = [
        f"By {card.credit}" if card.credit else None,
        f"Licence: {card.licence}" if card.licence else None,
        el("a", "Homepage", href=card.homepage, target="_blank", rel="noopener")
        if linked
        else None,
    ]
    return el(
        "article.member",
        el("div.card-head", el("h3", card.name), el("span", miniature_tag(card.id), " ", state)),
        el("p", card.summary),
        el("p.soft.small.credit", (el("span", part) for part in credit if part)),
        condition(status),
        (el("p.small.by-engine", f"✓ Self-check: {check.name}") for check in passed),
        None if card.kind == "stockfish" else _measured(row),
        _figures(
            "From its training" if card.miniature else "Published by its authors", card.figures
        ),
        id=f"model-{card.id}",
    )


def _measured(row: api.Figures | None) -> Content:
    if row is None:
        return el("p.soft.small", "Not measured here.")
    found = {"Rating": row.rating and api.elo_figure(row.rating.elo)}
    found |= {api.METRICS[key]: row.figure(key) for key in ("top_1", "solved")}
    return _figures("Measured here", {name: str(one) for name, one in found.items() if one})


def _figures(source: str, figures: dict[str, str]) -> Content:
    pairs = ([el("dt", name), el("dd", value)] for name, value in figures.items())
    return el("div.figures", el("h4", source), el("dl", pairs)) if figures else None


MODELS = Tab("Models", Models, draw)
