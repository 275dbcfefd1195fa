"""A model fetched from a Hub on loopback, by the real client."""

import json
import subprocess
import sys

import pytest

from tests.shipping.hub import loopback_hub

FETCH = """
import json, time
from glassboard import ModelUnavailable
from glassboard.players import kinds
from glassboard.runtime import roster

time.sleep = lambda seconds: None  # The client pauses between its retries.
progress = []
try:
    (folder,) = kinds.fetch(roster.seat("mine").card, lambda *done: progress.append(done))
    files = {path.name: path.stat().st_size for path in folder.iterdir()}
    print(json.dumps({"files": files, "progress": progress}))
except ModelUnavailable as error:
    print(json.dumps({"error": str(error)}))
"""
FILES = {"model.safetensors": bytes(50_000), "chess_meta.json": b"{}", "train_state.pt": b"huge"}


@pytest.fixture
def fetch(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/model.toml").write_text(
        'format = 1\nname = "Mine"\nkind = "laya"\nweights.repository = "someone/something"'
    )

    def run(hub):
        environment = hub.environment | {"GLASSBOARD_MODELS": str(tmp_path)}
        return json.loads(subprocess.check_output([sys.executable, "-c", FETCH], env=environment))

    return run


def test_a_download_cut_short_is_reported_and_the_next_one_is_whole(fetch, tmp_path):
    with loopback_hub(tmp_path / "home", FILES) as hub:
        hub.cut_at = {"model.safetensors": 1000}
        assert "could not be downloaded" in fetch(hub)["error"]
        hub.cut_at = {}
        result = fetch(hub)
    assert result["files"] == {"model.safetensors": 50_000, "chess_meta.json": 2}
    done, total = result["progress"][-1]
    assert done == total >= 50_000
    assert not [path for _, path, _ in hub.requests if "train_state" in path]


def test_a_refusal_is_named(fetch, tmp_path):
    with loopback_hub(tmp_path / "home") as hub:
        assert fetch(hub) == {"error": "The Hub refused someone/something (HTTP 404)."}
