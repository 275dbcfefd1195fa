"""Tokens gathered into one draft for each game in a text, before any move is tried on a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from glassboard.game.notation import quoted, spellings
from glassboard.game.record import MAX_PLIES
from glassboard.game.tokens import tokens

MAX_DEPTH = 100
TOO_LONG = f"The game is longer than the limit of {MAX_PLIES:,} plies (half-moves)."

_OPERATION = re.compile(r'([a-zA-Z]\w*+)[ \t]++(?:"([^"]*+)"|([^;]*+))|\w++', re.ASCII)
_PROSE = re.compile(r"(?![Oo]-?[Oo])[^\W\d]\D*")
_TAG_NAMES = {name.lower(): name for name in ("FEN", "SetUp", "Variant", "Result")}


@dataclass(frozen=True)
class Number:
    """A move number as written, and how many moves came before it."""

    ply: int
    count: int
    for_black: bool


@dataclass
class Draft:
    """A game as written: its tags, and the words and move numbers of its main line."""

    headers: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    numbers: list[Number] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)
    fault: str | None = None
    bare_fen: bool = False
    has_link: bool = False
    depth: int = 0

    @property
    def is_game(self) -> bool:
        """Otherwise it is prose, such as a title above a game."""
        if self.headers or not self.words:
            return bool(self.headers)
        numbered = bool(self.numbers) and self.numbers[0].ply == 0 and self.numbers[0].count == 1
        return numbered or bool(spellings(self.words[0]))

    def refuse(self, fault: str) -> None:
        self.fault = self.fault or fault


def drafts(text: str) -> Iterator[Draft]:
    """Every game in `text`, and every stretch of prose between games, in order.

    A game with a fault is given as soon as the fault is met, and the rest of it is passed over.
    """
    draft, given, previous = Draft(), False, None
    for token in tokens(text):
        if (previous == "result" and not draft.depth) or _starts_game(draft, token):
            if not given:
                yield from _finished(draft)
            draft, given = Draft(), False
        _add(draft, token, previous)
        if draft.fault and not given and draft.is_game:
            given = True
            yield draft
        previous = token.lastgroup
    if not given:
        yield from _finished(draft)


def _finished(draft: Draft) -> Iterator[Draft]:
    if draft.depth:
        draft.refuse("A variation opens with “(” and is never closed.")
    if draft.headers or draft.words or draft.fault:
        yield draft


def _starts_game(draft: Draft, token: re.Match[str]) -> bool:
    match token.lastgroup:
        case "tag" | "broken_tag":
            name = _tag_name(token)
            repeated = name in ("Event", "FEN") and name in draft.headers
            return bool(draft.words or draft.bare_fen or repeated)
        case "fen" if not draft.depth:
            return bool(draft.words or "FEN" in draft.headers)
        case "word" if draft.bare_fen and not (draft.words or draft.numbers or draft.depth):
            # A remark after a whole FEN. After part of one, the word may be a broken field.
            return len(draft.headers["FEN"].split()) == 6 and bool(_PROSE.fullmatch(token["word"]))
        case "number" if token["count"] == "1" and token["stops"] == "." and not draft.depth:
            on_new_line = "\n" in token[0]
            return (on_new_line and len(draft.words) > 1) or bool(draft.words and not draft.is_game)
    return False


def _add(draft: Draft, token: re.Match[str], previous: str | None) -> None:
    match kind := token.lastgroup:
        case "open":
            draft.depth += 1
            draft.notes["Only the main line was read. Variations were left out."] = None
            if draft.depth > MAX_DEPTH:
                draft.refuse(f"Variations are nested deeper than the limit of {MAX_DEPTH}.")
        case "close" if draft.depth:
            draft.depth -= 1
        case "close" if previous != "number":
            draft.refuse("A “)” closes a variation that was never opened.")
        case "loose_comment" if not token["closed"]:
            draft.refuse(f"The comment {quoted(token[kind])} is never closed with “}}”.")
        case "loose_comment":
            draft.notes[f"All of {quoted(token[kind])}, up to “}}”, was read as a comment."] = None
        case _ if draft.depth:
            pass
        case "move" | "word" | "link":
            draft.words.append(token[kind])
            draft.has_link |= kind == "link"
            if len(draft.words) > MAX_PLIES:
                draft.refuse(TOO_LONG)
        case "number":
            if previous == "fen" and not token["stops"] and "\n" not in token[0]:
                draft.refuse(f"{quoted(token['count'])} after the FEN is not a FEN field.")
            for_black = token["stops"] not in ("", ".")
            draft.numbers.append(Number(len(draft.words), int(token["count"]), for_black))
        case "dots" if previous == "number":
            draft.numbers[-1] = replace(draft.numbers[-1], for_black=True)
        case "result" if token[kind] != "*" and draft.is_game:
            if draft.headers.get("Result", "*") == "*":
                draft.headers["Result"] = _result(token[kind])
        case "tag":
            draft.headers[_tag_name(token)] = _tag_value(token)
        case "broken_tag":
            draft.headers.setdefault("Event", "?")
            draft.refuse(f'The tag {quoted(token[kind])} does not end with "] on its line.')
        case "fen":
            draft.bare_fen = True
            draft.numbers.clear()
            draft.headers["FEN"] = token["position"]
            draft.headers |= _operations(token["operations"] or "")
        case "line_comment" if token["like_moves"] is not None:
            draft.notes[f"{quoted(token[kind])} was read as a comment, as “;” starts one."] = None


def _tag_name(token: re.Match[str]) -> str:
    name = token["name"] or token["bare_name"] or ""
    return _TAG_NAMES.get(name.lower(), name)


def _tag_value(token: re.Match[str]) -> str:
    if token["value"] is not None:
        return re.sub(r'\\(["\\])', r"\1", token["value"])
    return token["typed"] or (token["bare"] or "").strip(" '")


def _result(written: str) -> str:
    if written.startswith(("1/2", "½", "0.5", "0,5")):
        return "1/2-1/2"
    return "1-0" if written.startswith("1") else "0-1"


def _operations(text: str) -> dict[str, str]:
    """An EPD line's operations, such as `bm` and `id`, to be kept as tags."""
    return {name: (held or bare).strip() for name, held, bare in _OPERATION.findall(text) if name}
