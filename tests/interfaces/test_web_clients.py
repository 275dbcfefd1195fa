"""The HTTP API through gradio_client, and the MCP tools through the mcp client."""

import asyncio
import json

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from glassboard.verbs import VERBS
from tests.interfaces.calls import CALLS, FOOL


@pytest.fixture(scope="module")
def http(server):
    client = Client(server.url, verbose=False)
    yield lambda verb, **fields: json.loads(client.predict(**fields, api_name=f"/{verb}"))
    client.close()


@pytest.fixture(scope="module")
def mcp(server):
    async def ask(method, *arguments):
        async with (
            streamable_http_client(f"{server.url}gradio_api/mcp/") as (receive, send, _),
            ClientSession(receive, send) as session,
        ):
            await session.initialize()
            return await getattr(session, method)(*arguments)

    return lambda *arguments: asyncio.run(ask(*arguments))


def test_the_tools_are_the_verbs_with_every_field_described(mcp):
    tools = {tool.name: tool for tool in mcp("list_tools").tools}
    assert list(tools) == [verb.name for verb in VERBS] == list(CALLS)
    for verb in VERBS:
        fields = tools[verb.name].inputSchema["properties"]
        assert verb.summary in tools[verb.name].description
        assert {name: one["description"] for name, one in fields.items()} == {
            field.name: field.help for field in verb.fields
        }
    assert tools["think"].inputSchema["required"] == ["source", "model"]


@pytest.mark.parametrize("verb", CALLS)
def test_a_verb_over_http(http, verb):
    fields, is_right = CALLS[verb]
    assert is_right(http(verb, **fields))


@pytest.mark.parametrize("verb", CALLS)
def test_a_verb_as_an_mcp_tool(mcp, verb):
    fields, is_right = CALLS[verb]
    reply = mcp("call_tool", verb, fields)
    assert not reply.isError, reply.content
    assert is_right(json.loads(reply.content[0].text))


@pytest.mark.parametrize(
    ("verb", "fields", "cause"),
    [
        ("read", {"source": "1. e4 e5 2. Sf3"}, "Sf3"),
        ("read", {"source": None}, "must be text"),
        ("read", {"source": ["e4"]}, "must be text"),
        ("think", {"source": FOOL, "model": "stockfisch"}, "Did you mean stockfish"),
        ("think", {"source": FOOL, "model": "stockfish", "seconds": "long"}, "must be a number"),
        ("think", {"source": FOOL, "model": "stockfish", "seconds": 60}, "from 0 to 10"),
        ("analyse", {"source": FOOL, "models": [1]}, "must be a list of strings"),
    ],
)
def test_bad_input_gets_its_cause_over_http(http, verb, fields, cause):
    with pytest.raises(AppError, match=cause):
        http(verb, **fields)


def test_bad_input_gets_its_cause_from_mcp(mcp):
    reply = mcp("call_tool", "read", {"source": "1. e4 e5 2. Sf3"})
    assert reply.isError and "Sf3" in reply.content[0].text


def test_a_list_may_be_sent_as_text(http):
    assert http("get_piece_positions", source=FOOL, moves="d5, a3")["turn"] == "black"


def test_a_source_is_never_a_path_or_an_address(http, mcp, llm, tmp_path):
    (path := tmp_path / "game.pgn").write_text(FOOL)
    for source in (str(path), path.as_uri(), f"{llm.url}/game.pgn"):
        with pytest.raises(AppError):
            http("read", source=source)
        assert mcp("call_tool", "read", {"source": source}).isError
    upload = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
    assert "validation error" in mcp("call_tool", "read", {"source": upload}).content[0].text


def test_a_visitor_cannot_spend_the_hosts_key(http, mcp, llm):
    for writer in ("auto", "endpoint"):
        fields = {"source": FOOL, "writer": writer}
        assert http("explain", **fields)["writer"] == "rules"
        assert json.loads(mcp("call_tool", "explain", fields).content[0].text)["writer"] == "rules"
    assert llm.requests == []
