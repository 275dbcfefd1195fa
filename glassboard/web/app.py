"""The Gradio app: one HTML component, one queued event that drives it, and the API's endpoints."""

import hashlib
import signal
import time
from collections.abc import Iterator
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from glassboard import api
from glassboard.paths import ASSETS
from glassboard.settings import settings
from glassboard.web import endpoints, shell
from glassboard.web.frames import Request, frames
from glassboard.web.tab import Visit
from glassboard.web.work import desk_of

_SCRIPTS = ASSETS / "script"
_REQUESTS_AT_ONCE = 128
_QUEUE_SIZE = 512

# A queued event, because only those fetch the visitor's ZeroGPU token.
_ON_LOAD = """
import(new URL("SCRIPTS/main.js", document.baseURI)).then(({ start }) =>
  start(element.querySelector("#glassboard"), {
    request: (request) => trigger("submit", request),
    onFrame: (receive) => watch("value", () => receive(props.value)),
  }),
);
"""


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve the page, the HTTP API and the MCP tools until interrupted. Models load meanwhile."""
    # Ending as Ctrl-C does runs the exit handlers, which stop Stockfish and the GPU workers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    api.start()
    scripts = _scripts_address()
    app = build(scripts).queue(max_size=_QUEUE_SIZE, default_concurrency_limit=_REQUESTS_AT_ONCE)
    app.launch(
        server_name=host,
        server_port=port,
        max_threads=_REQUESTS_AT_ONCE,
        ssr_mode=False,
        mcp_server=True,
        run_history=False,
        enable_monitoring=False,
        max_file_size="5mb",
        footer_links=["api"],
        favicon_path=ASSETS / "icon.svg",
        head=f"<style>{shell.styles()}</style>",
        theme=_theme(),
        app_kwargs={
            "routes": [Mount(f"/{scripts}", StaticFiles(directory=_SCRIPTS))],
            "middleware": [Middleware(_stamp_arrival)],
        },
    )


def build(scripts: str) -> gr.Blocks:
    """The app, whose page loads its scripts from the path `scripts`."""
    with gr.Blocks(title="Glassboard", analytics_enabled=False, fill_width=True) as app:
        page = gr.HTML(
            html_template=shell.skeleton(),
            js_on_load=_ON_LOAD.replace("SCRIPTS", scripts),
            apply_default_css=False,
        )
        page.submit(
            _respond,
            outputs=page,
            api_visibility="private",
            show_progress="hidden",
            trigger_mode="multiple",
        )
        endpoints.register()
        # Gradio refuses to start with this button unless the Space has turned sign-in on.
        if settings().space_id and settings().oauth_client_id:
            gr.LoginButton(size="sm", elem_id="sign-in")
    built: gr.Blocks = app
    return built


def _respond(event: gr.EventData, http: gr.Request, token: gr.OAuthToken | None) -> Iterator[Any]:
    visit = Visit(
        desk_of(str(http.session_hash)), http.state.received, token.token if token else None
    )
    yield from frames(Request.model_validate(event._data), visit)
    # Gradio sends a stream's last value again when it ends, perhaps on top of a newer frame.
    yield gr.skip()


def _stamp_arrival(app: ASGIApp) -> ASGIApp:
    """Notes when a request came in, so that time in Gradio's queue counts against the cap."""

    async def stamped(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope.setdefault("state", {})["received"] = time.monotonic()
        await app(scope, receive, send)

    return stamped


def _scripts_address() -> str:
    """A path that changes with the scripts, so that no browser runs stale ones from its cache."""
    text = b"".join(path.read_bytes() for path in sorted(_SCRIPTS.iterdir()))
    return f"script/{hashlib.sha256(text).hexdigest()[:12]}"


def _theme() -> gr.themes.Base:
    """System fonts, since Gradio's own are fetched from Google."""
    theme = gr.themes.Base(
        font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
    return theme.set(body_background_fill="#f1f3f5", body_background_fill_dark="#14181d")
