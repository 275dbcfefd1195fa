"""Builds HTML in which every plain string stays text. Only `el` and `join` make markup."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is safe to put in the page as it is."""

    __slots__ = ()


Content: TypeAlias = str | Iterable["Content"] | None

_VOID = {"input", "br"}


def join(*parts: Content) -> Html:
    """The parts one after another: text escaped, lists flattened, `None` left out."""
    pieces: list[str] = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(part if isinstance(part, Html) else escape(part))
        elif part is not None:
            pieces.append(join(*part))
    return Html("".join(pieces))


def el(tag: str, *children: Content, **attributes: str | float | bool | None) -> Html:
    """An element. `tag` may carry classes, as in "p.note.small".

    Underscores in an attribute's name become hyphens. `True` gives a bare attribute, and `False`
    or `None` none.
    """
    name, *classes = tag.split(".")
    written = "".join(
        f" {key.replace('_', '-')}" + ("" if value is True else f'="{escape(str(value))}"')
        for key, value in {"class": " ".join(classes).strip() or None, **attributes}.items()
        if value is not None and value is not False
    )
    closing = "" if name in _VOID else f"{join(*children)}</{name}>"
    return Html(f"<{name}{written}>{closing}")
