"""Buttons that take the position elsewhere: to another tab, or to the clipboard."""

from urllib.parse import urlencode

import chess

from glassboard.game.record import Game
from glassboard.web.html import Html, el
from glassboard.web.views.controls import action, button

_LONGEST_QUERY = 7000
"""Servers and proxies refuse an address much longer than this."""
_OTHER_TABS = {"play": "Play from here", "analyse": "Analyse", "explain": "Explain"}


def query(tab: str, game: Game, ply: int, move: str | None = None) -> str:
    """What follows the page's address in a link to a position, with as much history as fits."""
    parts = {
        "tab": tab,
        "fen": game.fen.replace(" ", "_")
        if game.fen != chess.STARTING_FEN or not game.moves
        else "",
        "moves": "_".join(game.moves),
        "ply": str(ply) if ply < len(game.moves) else "",
        "move": move,
    }
    text = "?" + urlencode({name: value for name, value in parts.items() if value}, safe="/")
    if len(text) <= _LONGEST_QUERY:
        return text
    start = max(0, ply - 100)  # Nothing older can matter to a repetition.
    recent = Game(game.until(start).board().fen(), game.moves[start:ply])
    return query(tab, recent, len(recent.moves), move)


def onward(tab: str, board: chess.Board, link: str) -> Html:
    """From `tab` to the others, and its position as a link, a FEN or a PGN."""
    sends = (
        button(text, **action("send", tab=to)) for to, text in _OTHER_TABS.items() if to != tab
    )
    return el(
        "div.stack",
        el("div.buttons.even", sends),
        el(
            "div.buttons.even",
            button(
                "Link", title="Copy a link to this position", aria_label="Copy link", data_link=link
            ),
            button("FEN", title="Copy the FEN", aria_label="Copy FEN", data_copy=board.fen()),
            button(
                "PGN", title="Download the PGN", aria_label="Download PGN", **action("download")
            ),
        ),
        id="onward",
    )
