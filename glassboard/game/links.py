"""The position or moves that an analysis link carries in its own text. No link is ever fetched."""

import re
from urllib.parse import parse_qs, unquote

LINK = r"(?i:https?://|www\.|lichess\.org/|chess\.com/)[^\n]*+"
"""A pattern for a link. It runs to the end of the line, as a FEN inside it may hold spaces."""

_BOARD_PATH = re.compile(
    r"/(?:analysis|editor)/(?:(?P<kind>pgn|standard|fromPosition|chess960|crazyhouse|antichess"
    r"|atomic|horde|kingOfTheHill|racingKings|threeCheck)/)?(?P<rest>.+)"
)


def unpack(link: str) -> str | None:
    """The link's content as text for the reader, or `None` if it only points to a page."""
    address, _, query = link.strip(" \t\"'`<>()[]“”").partition("?")
    fields = {name: values[0] for name, values in parse_qs(query.partition("#")[0]).items()}
    if "pgn" in fields:
        return fields["pgn"]
    if "fen" in fields or "moves" in fields:
        moves = fields.get("moves", fields.get("moveList", ""))
        return f"{fields.get('fen', '')} moves {moves.replace('_', ' ')}"
    path = _BOARD_PATH.search(re.sub(r"#\d*$", "", address))
    if not path:
        return None
    content = unquote(path["rest"]).replace("_", " ")
    if path["kind"] == "pgn":
        return content.replace("+", " ")
    if content.count("/") < 7:
        return None
    if path["kind"] in (None, "standard", "fromPosition"):
        return content
    return f'[Variant "{path["kind"]}"]'
