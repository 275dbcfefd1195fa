"""One server and one browser for all the page's tests, and a page that needs neither."""

import json
import time

import pytest
from playwright.sync_api import expect

from benchmarks.browser import LAPTOP, PATIENCE_SECONDS, Server, Visitor, chromium, find_chromium
from glassboard.web.frames import Request, frames
from glassboard.web.tab import Visit
from glassboard.web.work import Desk
from tests.explain.llm_server import LlmServer

expect.set_options(timeout=PATIENCE_SECONDS * 1000)

ABSENT = """
format = 1
name = "Absent <b>net</b>"
kind = "laya"

[weights]
repository = "example/absent"
"""


@pytest.fixture(scope="package")
def llm():
    with LlmServer() as running:
        running.script = [(503, [])]
        yield running


@pytest.fixture(scope="package")
def server(stand_ins, llm, tmp_path_factory):
    """The app, with tiny checkpoints for the published models and one model that is missing."""
    extra = tmp_path_factory.mktemp("models")
    (extra / "absent").mkdir()
    (extra / "absent" / "model.toml").write_text(ABSENT)
    environment = {
        "GLASSBOARD_WEIGHTS": str(stand_ins),
        "GLASSBOARD_MODELS": str(extra),
        "GLASSBOARD_LLM_URL": llm.url,
        "GLASSBOARD_LLM_MODEL": "scripted",
        "GLASSBOARD_LOCAL_LLM": "off",
    }
    with Server(environment) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def arrive(browser, server):
    """Brings a new visitor to the page. A script error or a request elsewhere fails the test."""
    contexts, faults = [], []

    def only_ours(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def arrive(query="", device=LAPTOP):
        context = browser.new_context(**device, reduced_motion="reduce")
        contexts.append(context)
        context.on("request", only_ours)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        visitor = Visitor(context.new_page())
        visitor.open(server.url + query)
        return visitor

    yield arrive
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visitor(arrive):
    return arrive()


class Client:
    """Does what the page's script does, without a browser or a server."""

    def __init__(self, state=None):
        self.desk, self.turn, self.state = Desk(), 0, state

    def stream(self, name, /, **args):
        self.turn += 1
        request = Request(turn=self.turn, state=self.state, actions=[{"name": name, "args": args}])
        for frame in frames(request, Visit(self.desk, time.monotonic())):
            self.state, self.frame = frame["state"], frame
            yield frame

    def act(self, name, /, **args):
        """The reply to an action, once all the work that it starts has ended."""
        *_, last = self.stream(name, **args)
        return last["replies"][0]

    def saved(self, tab):
        return json.loads(self.state)["tabs"][tab]

    @property
    def html(self):
        return "".join(self.frame["regions"].values())


@pytest.fixture
def client():
    return Client()
