"""Text cut into the tokens of PGN, FEN and EPD. Knows no rules of chess.

Every character belongs to a token, and whatever is nothing else is a `word`, which must later
prove to be a move. No pattern looks far past what it consumes, so time is linear in the text.
"""

import re
from collections.abc import Iterator

from glassboard.game import links
from glassboard.game.notation import DASHES, GLYPHS
from glassboard.game.position import FEN

_DASH = f"[-{DASHES}]"
_BREAK = r"""\s.…,;(){}\[\]"'`“”„‘’«»<>|$*"""
_WORD_END = rf"(?![^{_BREAK}])"
_HALF = r"(?:1/2|½|0[.,]5)"
# Before a square, a lone N is a knight whose move was typed with a gap.
_NOVELTY = rf"T?N(?![\s,.|{DASHES}-]{{0,9}}[a-hx])"
_OPCODE = r'(?:bm|am|id|hmvc|fmvn|ce|dm|pv|pm|sm|ac[dns]|eco|D\d|c\d(?= +"))'
_MOVE_AHEAD = r"[ \t]*+(?:\d++\.|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]|O-O)"

_KINDS = {
    "fen": rf"(?P<position>{FEN})(?:[ \t;]++(?P<operations>{_OPCODE}[ \t][^\n]*+))?",
    "result": rf"(?:1 ?[-:{DASHES}] ?0|0 ?[-:{DASHES}] ?1|{_HALF}(?: ?[-:{DASHES}] ?{_HALF})?)"
    rf"{_WORD_END}|\*(?!\*)",
    "number": rf"(?!00)(?P<count>[0-9]{{1,9}}+)(?![0-9/:]|{_DASH})[ \t]*+(?P<stops>[.…]*+)",
    "dots": r"[.…]++",
    "tag": r"\[[ \t]*+(?:(?P<name>[A-Za-z0-9][A-Za-z0-9_+#=:-]*+)[ \t]*+"
    r'(?:"(?P<value>(?>\\["\\]|[^\n])*?)"|["“„](?P<typed>[^\n]*?)["”“])[ \t]*+\]'
    r"|(?P<bare_name>[A-Z][A-Za-z]++)[ \t]++(?P<bare>[^\n\"\[\]]*+)\])",
    "broken_tag": r'\[[ \t]*+[A-Za-z][A-Za-z0-9_+#=:-]*+[ \t]*+["“„][^\n]*+',
    # Comments do not nest in the standard, but people nest them.
    "comment": r"\{[^{}]*+(?:\{[^{}]*+\}[^{}]*+){0,8}+\}",
    "loose_comment": r'\{[^}]*?(?:(?P<closed>\})|(?=\n\[Event ")|\Z)',
    "open": r"\(",
    "close": r"\)",
    "link": links.LINK,
    "mark": rf"\$[0-9]++|e\.p\.?|(?:ep|{_NOVELTY}|(?!{_DASH}++{_WORD_END})[-/{DASHES}{GLYPHS}]++"
    rf"|(?i:(?:(?:white|black) )?(?:resigns|wins)|(?:check|stale)?mate|draw)){_WORD_END}",
    "label": r"(?i:(?:fen|epd|pgn)(?:[ \t]*+[:=]|(?![^\s\]]))|\[/(?:pgn|fen)\]"
    r"|(?:position (?:startpos|fen)|startpos|moves)\b:?)",
    "separator": rf"(?<=\S);(?={_MOVE_AHEAD})|\*\*++|[,\[\]\"'`“”„‘’«»<>|]",
    "line_comment": rf";(?P<like_moves>(?={_MOVE_AHEAD}))?[^\n]*+|^%[^\n]*+",
    "word": rf"[^{_BREAK}]++(?:(?<=e)\.p\.?|\([QRBN]\))?|\S",
}
# Most of any game is plain SAN between spaces, which needs none of the patterns above.
_PLAIN_MOVE = r"(?P<move>[KQRBN]?[a-h]?x?[a-h][1-8][+#]?)(?=\s)"
_TOKEN = re.compile(
    rf"\s*+(?:{_PLAIN_MOVE}|{'|'.join(f'(?P<{kind}>{body})' for kind, body in _KINDS.items())})",
    re.MULTILINE,
)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\xad\x1a]")


def tokens(text: str, *, within_link: bool = False) -> Iterator[re.Match[str]]:
    """Each token's kind is its `lastgroup`. A link that carries a game gives that game's tokens."""
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "link" and not within_link and (held := links.unpack(token["link"])):
            yield from tokens(held, within_link=True)
        else:
            yield token
