"""The command line: every verb, `serve` and `doctor`.

To add a command, write a function that adds its parser with `command` and list it in `_COMMANDS`.
"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any, NoReturn

from glassboard import api, uci
from glassboard.errors import GlassboardError, InputError
from glassboard.game.read import read_first
from glassboard.terminal import arena, reports, screen
from glassboard.terminal.source import read_source
from glassboard.verbs import REQUIRED, VERBS, Field, Verb, as_json, entries, words

OK, UNHEALTHY, BAD_INPUT, UNAVAILABLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 3, 130, 141

Run = Callable[[argparse.Namespace], int]
AddCommand = Callable[[str, str, Run], argparse.ArgumentParser]
"""Takes a command's name, its summary and the function that runs it and gives the exit code."""

_WITH_PGN = ("review", "rollout")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. With no command, serve the app."""
    given = list(sys.argv[1:] if argv is None else argv)
    if not given or given[0].startswith(("--host", "--port")):
        given.insert(0, "serve")
    try:
        options = _parser().parse_args(given)
        code: int = options.run(options)
        sys.stdout.flush()
    except GlassboardError as error:
        screen.warn(f"glassboard: {error}")
        return BAD_INPUT if isinstance(error, InputError) else UNAVAILABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return code


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="glassboard", description="Play small chess models and see inside them.")
    parser.add_argument("--version", action="version", version=version("glassboard"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, summary: str, run: Run) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    for add in _COMMANDS:
        add(command)
    return parser


def _add_serve(command: AddCommand) -> None:
    parser = command(
        "serve", "Serve the app, its HTTP API and its MCP tools (the default).", _serve
    )
    parser.add_argument("--host", help="The address to listen on. Default: 127.0.0.1.")
    parser.add_argument("--port", type=int, help="Default: 7860, or the next that is free.")


def _serve(options: argparse.Namespace) -> int:
    if options.port is not None and not 0 < options.port < 65536:
        raise InputError("The port must be a number from 1 to 65535.")
    from glassboard.web.app import serve  # Gradio takes seconds to import.

    try:
        serve(options.host, options.port)
    except OSError as error:
        raise InputError(f"The server cannot listen there. {error}") from None
    return OK


def _add_doctor(command: AddCommand) -> None:
    parser = command("doctor", "Load the models and run their self-checks.", _doctor)
    parser.add_argument("models", nargs="*", metavar="MODEL", help="Default: every model.")
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")


def _doctor(options: argparse.Namespace) -> int:
    """A model that cannot be had is a fault only if it was named, or is Stockfish."""
    with screen.status("Loading the models and checking them"):
        statuses = api.doctor(options.models or None)
    if options.json:
        print(as_json(entries(statuses)))
    else:
        screen.show(reports.doctor(entries(statuses)))
    needed = [one for one in statuses if options.models or one.card.kind == "stockfish"]
    missing = any(one.state != "ready" for one in needed)
    return UNHEALTHY if missing or any(one.failed_checks for one in statuses) else OK


def _add_verbs(command: AddCommand) -> None:
    for verb in VERBS:
        parser = command(verb.name, verb.summary, partial(_run_verb, verb))
        for field in verb.fields:
            _add_field(parser, verb, field)
        if verb.fields and verb.name != "read":
            parser.add_argument("--game", type=int, help="Which game, as `read` numbers them.")
        formats = parser.add_mutually_exclusive_group()
        formats.add_argument("--json", action="store_true", help="Print the result as JSON.")
        if verb.name in _WITH_PGN:
            formats.add_argument("--pgn", action="store_true", help="Print only the PGN.")
        parser.set_defaults(game=None, pgn=False)


def _add_field(parser: argparse.ArgumentParser, verb: Verb, field: Field) -> None:
    if field.name == "source":
        parser.add_argument(
            "source", nargs="*", help=f"{field.help} Or a file. Default: standard input."
        )
        return
    default = verb.default(field)
    how: dict[str, Any] = {"type": field.kind}
    if field.kind is bool:
        how = {"action": "store_true"}
    elif field.kind == list[str]:
        how = {"action": "extend", "nargs": "+"}
    shown = f" Default: {default}." if default and default is not REQUIRED else ""
    required = default is REQUIRED and field.name not in ("model", "models")
    parser.add_argument(f"--{field.name}", help=field.help + shown, required=required, **how)


def _run_verb(verb: Verb, options: argparse.Namespace) -> int:
    arguments = {
        field.name: value for field in verb.fields if (value := _value(field, options)) is not None
    }
    with screen.status(f"Running {verb.name}") as progress:
        if verb.name == "review":
            result: Any = _review(arguments["source"], progress)
        else:
            result = verb.function(**arguments)
    if options.json:
        print(as_json(result))
    elif options.pgn:
        screen.write(result.pgn)
        screen.warn(*result.notes)
    else:
        screen.show(reports.report(verb.name, result, partial(_game, arguments.get("source", ""))))
    return OK


def _value(field: Field, options: argparse.Namespace) -> Any:
    value = getattr(options, field.name)
    if field.name == "source":
        source = read_source(value)
        return source if options.game is None else _nth_game(source, options.game)
    if value is None and field.name in ("model", "models"):
        return api.default_model() if field.name == "model" else [api.default_model()]
    return words(" ".join(value)) if isinstance(value, list) else value


def _nth_game(source: str | bytes, number: int) -> api.Game:
    games = api.read(source).games
    if not 1 <= number <= len(games):
        raise InputError(f"--game must be from 1 to {len(games)}: that many games were read.")
    return games[number - 1]


def _game(source: api.Source) -> api.Game:
    return source if isinstance(source, api.Game) else read_first(source).games[0]


def _review(source: api.Source, progress: Callable[[str], None]) -> api.Review:
    for review in api.reviewing(source):
        progress(f"Reviewed {len(review.moves)} of {review.total} plies")
    return review


_COMMANDS: list[Callable[[AddCommand], None]] = [
    _add_serve,
    _add_verbs,
    _add_doctor,
    arena.add_commands,
    uci.add_command,
]

if __name__ == "__main__":
    sys.exit(main())
