"""The repository as a Space: its card, its requirements, and publishing it."""

import json
import subprocess
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from glassboard.paths import MODELS
from glassboard.players import kinds
from glassboard.players.catalogue import read_cards
from tests.shipping.hub import loopback_hub

ROOT = Path(__file__).resolve().parents[2]
ZEROGPU_TORCH = {"2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0"}


@pytest.fixture
def card():
    return SpaceCard.load(ROOT / "README.md").data.to_dict()


def test_the_card_describes_a_gradio_space_that_can_run_this_app(card):
    assert (card["sdk"], card["python_version"]) == ("gradio", "3.12")
    assert card["sdk_version"].split(".")[0] == version("gradio").split(".")[0]
    assert (ROOT / card["app_file"]).is_file()
    assert len(card["short_description"]) <= 60
    assert (card["hf_oauth"], card["hf_oauth_scopes"]) == (True, ["inference-api"])


def test_the_card_preloads_what_the_loaders_fetch_and_no_more(card):
    sources = {}
    for model in read_cards(MODELS).values():
        sources[model.weights.repository] = model.weights.revision, kinds.FILES.get(model.kind)
        sources[model.base.repository] = model.base.revision, kinds.BASE_FILES
    del sources[None]
    assert set(sources) <= set(card["models"])
    entries = [entry.split() for entry in card["preload_from_hub"]]
    assert {entry[0] for entry in entries} == set(sources)
    # The base model's repository holds nothing large besides its weights, and comes whole.
    assert entries.pop() == [read_cards(MODELS)["dagger"].base.repository]
    for repository, files, *commit in entries:
        revision, patterns = sources[repository]
        assert commit == ([revision] if revision else [])
        assert all(any(fnmatch(name, p) for p in patterns) for name in files.split(","))


def test_the_requirements_install_alone_and_agree_with_the_builders_pins(card):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    wanted = {requirement.name: requirement for requirement in map(Requirement, lines)}
    assert not any(requirement.url for requirement in wanted.values())
    assert card["sdk_version"] in wanted["gradio"].specifier
    assert str(wanted["torch"].specifier).removeprefix("==") in ZEROGPU_TORCH
    assert all(limit.operator == ">=" for limit in wanted["spaces"].specifier)
    assert (ROOT / "packages.txt").read_text().split() == ["stockfish"]
    assert not (ROOT / "spaces/__init__.py").exists()


def publish(hub, *options):
    command = [sys.executable, ROOT / "spaces/publish.py", "someone/something", *options]
    return subprocess.check_output(command, env=hub.environment, text=True)


def committed(hub, kind):
    bodies = (body for _, path, body in hub.requests if "/commit/" in path)
    operations = [json.loads(line) for body in bodies for line in body.splitlines()]
    return {operation["value"]["path"] for operation in operations if operation["key"] == kind}


def test_a_dry_run_sends_nothing_and_lists_what_a_new_space_gets(tmp_path):
    with loopback_hub(tmp_path) as hub:
        *listed, _ = publish(hub, "--dry-run").splitlines()
        assert hub.requests == []
        assert publish(hub).strip() == f"{hub.url}/spaces/someone/something"
    (created,) = [json.loads(body) for _, path, body in hub.requests if path.endswith("/create")]
    assert (created["sdk"], created["hardware"]) == ("gradio", "zero-a10g")
    assert committed(hub, "file") == set(listed)
    assert {"app.py", "packages.txt", "models/laya-mini/model.safetensors"} <= set(listed)
    assert not [name for name in listed if name.startswith(("tests/", "."))]


def test_an_update_removes_stale_files_and_keeps_the_hardware(tmp_path):
    with loopback_hub(tmp_path, {"glassboard/old.py": b"", "notes.txt": b""}) as hub:
        publish(hub)
    assert committed(hub, "deletedFile") == {"glassboard/old.py"}
    assert not [path for _, path, _ in hub.requests if path.endswith(("/create", "/hardware"))]
