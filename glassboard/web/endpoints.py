"""Every verb as an HTTP endpoint, which Gradio also offers as an MCP tool.

Arguments are only ever text and numbers: nothing that a visitor sends is opened or fetched.
"""

import inspect
from collections.abc import Callable
from typing import Any

import gradio as gr
from gradio.events import api as add_endpoint
from pydantic import TypeAdapter, ValidationError

from glassboard.errors import GlassboardError, InputError
from glassboard.verbs import REQUIRED, VERBS, Field, Verb, as_json, words

# These may run for many seconds outside the move cap, so the rest wait in Gradio's queue.
_AT_ONCE = {"read": 2, "review": 2}
_KIND_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list[str]: "a list of strings",
}


def register() -> None:
    """Add the endpoints to the `gr.Blocks` being built."""
    for verb in VERBS:
        limit = _AT_ONCE.get(verb.name)
        add_endpoint(_endpoint(verb), api_name=verb.name, concurrency_limit=limit or "default")


def _endpoint(verb: Verb) -> Callable[..., str]:
    """A function with the signature and docstring from which Gradio makes its schemas.

    It returns JSON as a string, since Gradio would send anything else to MCP as Python's `repr`.
    """

    def endpoint(*values: Any) -> str:
        try:
            arguments = {
                field.name: _checked(field, value)
                for field, value in zip(verb.fields, values, strict=False)
                if value is not None or verb.default(field) is REQUIRED
            }
            return as_json((verb.for_visitors or verb.function)(**arguments))
        except GlassboardError as error:
            raise gr.Error(str(error), print_exception=False) from None

    parameters = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD,
            default=verb.default(field),
            annotation=field.kind | None if verb.default(field) is None else field.kind,
        )
        for field in verb.fields
    ]
    described = "".join(f"\n    {field.name}: {field.help}" for field in verb.fields)
    endpoint.__name__ = verb.name
    endpoint.__doc__ = f"{verb.summary}\n\nArgs:{described}\n\nReturns:\n    The result as JSON."
    endpoint.__annotations__ = {one.name: one.annotation for one in parameters} | {"return": str}
    vars(endpoint)["__signature__"] = inspect.Signature(parameters, return_annotation=str)
    return endpoint


def _checked(field: Field, value: object) -> object:
    """Gradio passes on whatever JSON it was sent."""
    if isinstance(value, str) and field.kind in (str, list[str]):
        return value if field.kind is str else words(value)
    try:
        return TypeAdapter(field.kind).validate_python(value)
    except ValidationError:
        raise InputError(f"`{field.name}` must be {_KIND_NAMES[field.kind]}.") from None
