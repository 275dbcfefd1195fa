"""All that reaches the terminal. Text stays text: no escape code or markup in it has any effect."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from glassboard.game.notation import one_line

_PIPE_WIDTH = 200


@dataclass(frozen=True)
class Table:
    """A heading that starts with `>` has its column set to the right."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = str | Table


def show(blocks: Iterable[Block]) -> None:
    """Print paragraphs and tables, with a blank line between them. Empty ones are left out."""
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(_harmless(block).strip("\n"))
        elif block.rows:
            with console.capture() as drawn:
                console.print(_drawn(block))
            parts.append("\n".join(line.rstrip() for line in drawn.get().splitlines()))
    _put("\n\n".join(filter(None, parts)) + "\n")


def write(text: str) -> None:
    """Print text as it is, but for characters that would act on the terminal."""
    _put(_harmless(text))


def warn(*lines: str) -> None:
    for line in lines:
        print(one_line(line), file=sys.stderr)


@contextmanager
def status(message: str) -> Iterator[Callable[[str], None]]:
    """A spinner on standard error, if that is a terminal. Yields a function to change its words."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    with Console(stderr=True).status(message) as spinner:
        yield spinner.update


def _put(text: str) -> None:
    """A name that the terminal's encoding lacks must not cost the whole report."""
    encoding = sys.stdout.encoding
    sys.stdout.write(text.encode(encoding, "replace").decode(encoding))


def _harmless(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))


def _drawn(table: Table) -> RichTable:
    columns = [
        Column(
            Text(one_line(heading.removeprefix(">"))),
            justify="right" if heading.startswith(">") else "left",
            overflow="fold",
        )
        for heading in table.headings
    ]
    drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        drawn.add_row(*(Text(one_line(cell)) for cell in row))
    return drawn
