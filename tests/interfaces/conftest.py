"""One server for the HTTP, MCP and documentation tests, and a stand-in LLM that it could call."""

import pytest

from benchmarks.browser import Server
from tests.explain.llm_server import LlmServer, says


@pytest.fixture(scope="session")
def llm():
    with LlmServer() as running:
        running.script = [says("The game goes on.")]
        yield running


@pytest.fixture(scope="session")
def server(llm):
    hosts_llm = {"URL": llm.url, "MODEL": "stand-in", "KEY": "the-hosts-key"}
    with Server({f"GLASSBOARD_LLM_{name}": value for name, value in hosts_llm.items()}) as running:
        yield running
