"""What the Gradio app is built from, on a Space and off one."""

import gradio as gr
import pytest

from glassboard.web import app

SPACE = {"SPACE_ID": "example/glassboard"}
SIGN_IN = {"OAUTH_CLIENT_ID": "client"}


@pytest.mark.parametrize(
    ("environment", "shown"), [({}, 0), (SPACE, 0), (SIGN_IN, 0), (SPACE | SIGN_IN, 1)]
)
def test_the_button_appears_only_where_it_can_work(monkeypatch, environment, shown):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    made = []
    # The real button would have Gradio look for a Hugging Face account.
    monkeypatch.setattr(gr, "LoginButton", lambda **options: made.append(options))
    app.build("script")
    assert len(made) == shown


def test_the_page_s_event_is_queued_and_private():
    page = [event for event in app.build("script").fns.values() if event.name == "_respond"]
    assert [(event.queue, event.api_visibility) for event in page] == [(True, "private")]
