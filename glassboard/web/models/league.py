"""The table that puts every measured model on one yardstick, and says how each figure was got."""

from collections.abc import Iterator

from glassboard import api
from glassboard.web.html import Content, Html, el
from glassboard.web.views.controls import card, fold
from glassboard.web.views.models import miniature_tag, name_of

_MEANINGS = (
    "The small figures are 95% intervals: where two overlap much, the order is not settled. "
    "Ratings are on Stockfish's UCI_Elo scale, which is not Lichess's or FIDE's. "
    "The authors' figures below come from other positions, so they compare only roughly. "
    "For a model that reads moves, “illegal moves” is the probability that it gives them. "
    "A dash means that the model has no such number, or that it was not measured."
)
_MARGIN = 150


def league(rows: dict[str, api.Figures]) -> Html:
    title = "Measured here, on one yardstick"
    if not rows:
        empty = el("p.soft", "No model has been measured. The host can run `glassboard rate`.")
        return card("league", empty, title=title)
    ranked = sorted(rows, key=lambda model: -_strength(rows[model]))
    ends = [n for row in rows.values() if row.rating for n in vars(row.rating.elo).values() if n]
    scale = (min(ends, default=0) - _MARGIN, max(ends, default=0) + _MARGIN)
    head = (el("th", name, scope="col") for name in ["Model", "Rating", "", *api.METRICS.values()])
    body = (_row(model, rows[model], scale) for model in ranked)
    table = el("table", el("thead", el("tr", head)), el("tbody", body))
    methods = (el("p.small", el("b", name_of(m)), ": ", " ".join(_method(rows[m]))) for m in ranked)
    return card(
        "league",
        el("div.scrolls", table, tabindex=0, role="group", aria_label=title),
        el("p.soft.small", _MEANINGS),
        fold("league-methods", "How each was measured", methods),
        title=title,
    )


def _row(model: str, row: api.Figures, scale: tuple[int, int]) -> Html:
    metrics = (_cell(row.figure(key)) for key in api.METRICS)
    return el(
        "tr",
        el("th", name_of(model), " ", miniature_tag(model), scope="row"),
        _cell(api.elo_figure(row.rating.elo) if row.rating else None),
        el("td.spread", _spread(row.rating.elo, *scale) if row.rating else None),
        metrics,
    )


def _cell(figure: api.Figure | None) -> Html:
    if figure is None:
        return el("td.soft", "–")
    return el("td", el("b", figure.value), el("small", figure.interval))


def _spread(elo: api.Elo, least: int, most: int) -> Content:
    """The interval as a bar, and the rating as a dot on it. An open end runs to the edge."""

    def place(rating: int) -> str:
        return f"{100 * (rating - least) / (most - least):.1f}%"

    low, high = place(elo.low or least), place(elo.high or most)
    dot = None if elo.value is None else el("i", style=f"left:{place(elo.value)}")
    return el("div", el("span", style=f"left:{low};right:calc(100% - {high})"), dot)


def _strength(row: api.Figures) -> int:
    return next(filter(None, vars(row.rating.elo).values()), 0) if row.rating else -10_000


def _method(row: api.Figures) -> Iterator[str]:
    def played_as(entrant: str) -> str:
        limits = entrant.partition(":")[2]
        return f"with {limits}" if limits else "with no search"

    if rating := row.rating:
        anchors = "; ".join(
            f"{one.elo} Elo ({one.nodes:,} nodes a move): won {one.tally.wins}, "
            f"drew {one.tally.draws}, lost {one.tally.losses}"
            for one in rating.anchors
        )
        yield f"{rating.games} games {played_as(rating.entrant)} against {rating.stockfish}"
        yield f"at {anchors}."
    for what, run in (("positions", row.positions), ("puzzles", row.puzzles)):
        if run:
            yield f"{run.tried:,} {what} of {row.files.get(what)}, {played_as(run.entrant)}."
