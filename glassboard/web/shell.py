"""What every tab shares: the empty page, its styles, the navigation and the help."""

from urllib.parse import quote

import chess
import chess.svg

from glassboard.paths import ASSETS
from glassboard.web.html import Content, Html, el, join
from glassboard.web.views.controls import action

_KEYS = {
    "← →": "Step through the moves",
    "Home End": "Go to the start or the end",
    "m": "Type a move, such as Nf3 or g1f3",
    "Esc": "Leave a text box, or put a piece back",
    "f": "Flip the board",
    "h": "Hide or show all hints in Play",
    "u": "Undo your last move in Play",
    "n": "Make the model move now",
    "a": "Ask all the chosen models in Analyse",
    "p s": "Start or pause the Arena's game; play one move",
    "?": "Open or close this help",
}


def skeleton() -> Html:
    """The board and the named regions that frames fill."""

    def region(name: str, tag: str = "div") -> Html:
        return el(tag, data_region=name)

    board = el(
        "div.board",
        el("div.squares"),
        el("div.pieces"),
        el("svg.arrows", viewBox="0 0 8 8", aria_hidden="true"),
        el("div.promotion", hidden=True),
        role="group",
    )
    table = el(
        "div.table", region("above"), region("gauge"), board, map(region, ["below", "tools"])
    )
    return el(
        "div",
        el("header.masthead", data_region="navigation", data_shared=True),
        el("div.stage", table, (region(name, "section") for name in ("mind", "game", "more"))),
        el("div.toast", role="alert"),
        el("p.lost", "The server is not answering. Your game is safe; trying again…", role="alert"),
        el("div.spoken", data_region="spoken", data_shared=True, aria_live="polite"),
        id="glassboard",
    )


def styles() -> str:
    """Our style sheets, and python-chess's pieces as background images."""
    sheets = [path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("style/*.css"))]
    for symbol in chess.svg.PIECES:
        picture = quote(chess.svg.piece(chess.Piece.from_symbol(symbol)))
        image = f'background-image: url("data:image/svg+xml,{picture}")'
        sheets.append(f'#glassboard [data-piece="{symbol}"] {{ {image} }}')
    return "\n".join(sheets)


def navigation(titles: dict[str, str], current: str) -> Html:
    tabs = (
        el("button", title, aria_current=name == current and "page", **action("show", tab=name))
        for name, title in titles.items()
    )
    return join(
        el("h1", el("span.logo", data_piece="N"), "Glassboard"),
        el("nav", tabs, aria_label="Tabs"),
        el("details", el("summary.button.slim", "Help", data_keys="?"), _help()),
    )


def _help() -> Content:
    rows = (
        [el("dt", ([el("kbd", key), " "] for key in keys.split())), el("dd", meaning)]
        for keys, meaning in _KEYS.items()
    )
    return el(
        "div.card.help",
        el("h2", "Keys"),
        el("dl", rows),
        el("h2", "Numbers"),
        el(
            "p",
            "A win chance is an expected score, so a dead draw is 50%. A probability is how "
            "likely a model thinks a move is to be played, not how good it is. A move that loses "
            "5, 10 or 15 points of win chance is an inaccuracy, a mistake or a blunder.",
        ),
        el("p", "Orange is the model and green is Stockfish. Hover over a move to see it."),
    )
