"""Where sentences end in text that is full of move numbers and annotation marks."""

import re

from glassboard.explain.checker.words import PLAIN, SAN

_STOP = re.compile(r"(?<![.!?])[.!?]+[\"'”’)]*[ \t]+|\n")
_MOVE = re.compile(rf"(?:\d+\.|{SAN}(?!\w))")
_NUMBER = re.compile(r"(?<![\w.])(?<!in )\d+$")
_ENDS_IN_MOVE = re.compile(rf"{SAN}$")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|e\.p|vs)$")


def split(text: str) -> list[str]:
    """The sentences of `text`. A line break always ends one."""
    ended, rest = take(text + "\n")
    return ended + [rest] * bool(rest)


def take(text: str) -> tuple[list[str], str]:
    """The sentences that have surely ended in text that is still arriving, and the rest."""
    # Whether a stop ends a sentence depends on the next word, so that word must be whole.
    settled = text[: max(text.rfind(" "), text.rfind("\n")) + 1]
    plain = settled.translate(PLAIN)
    sentences, start = [], 0
    for stop in _STOP.finditer(plain):
        if stop[0] == "\n" or _ends(plain, start, stop):
            # Markdown's stars read as spaces, and those that open the next sentence belong to it.
            end = stop.start() + len(settled[stop.start() : stop.end()].rstrip("*_`"))
            sentences.append(settled[start:end].strip())
            start = end
    return [sentence for sentence in sentences if sentence], text[start:]


def _ends(text: str, start: int, stop: re.Match[str]) -> bool:
    before = text[max(start, stop.start() - 12) : stop.start()]
    if stop.end() == len(text) or stop[0].startswith("..") or _ABBREVIATION.search(before):
        return False
    move_follows = _MOVE.match(text, stop.end())
    if stop[0][0] == ".":
        return not (_NUMBER.search(before) and (move_follows or before.strip().isdigit()))
    return not (_ENDS_IN_MOVE.search(before) and (move_follows or text[stop.end()].islower()))
