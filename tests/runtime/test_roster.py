"""Cards, loading, downloads and self-checks."""

import hashlib
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from glassboard import InputError, ModelUnavailable, api
from glassboard.game.record import Game
from glassboard.players.catalogue import read_card
from glassboard.runtime import roster
from glassboard.settings import settings

FORMAT_1 = """
format = 1
name = "Mine"
kind = "laya"
summary = "s"
caution = "c"
credit = "me"
licence = "MIT"
homepage = "https://example.org"
miniature = true
heavy = true
order = 5
[weights]
repository = "a/b"
revision = "main"
folder = "f"
file = "w"
urls = ["https://example.org/w"]
sha256 = "00"
[base]
repository = "a/c"
[figures]
Rating = "1000"
[[checks]]
name = "n"
source = "1. e4"
top = ["e7e5"]
min_win_chance = 0.1
max_second_win_chance = 0.9
max_illegal_probability = 0.5
unaided = true
"""


@pytest.fixture
def hosted(tmp_path, monkeypatch):
    """Add a model of the host's own."""
    (tmp_path / "models/mine").mkdir(parents=True)
    monkeypatch.setenv("GLASSBOARD_MODELS", str(tmp_path / "models"))
    return tmp_path / "models/mine"


def test_importing_the_package_loads_no_model():
    code = "import sys, glassboard.api; print({'torch', 'gradio', 'spaces'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_format_1_card_opens_whole(hosted, encoding):
    (hosted / "model.toml").write_text(FORMAT_1, encoding=encoding, newline="\r\n")
    card = read_card(hosted)
    assert (card.id, card.base.repository, card.checks[0].top) == ("mine", "a/c", ["e7e5"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('format = 1\nname = "x"\nkind = "gpt"', "kind"),
        ('format = 1\nname = "x"\nkind = "laya"\nrepo = "a/b"', "repo"),
        ('format = 1\nname = "x"\nkind = "lcm"\nweights.repository = "a/b"', "must be a commit"),
        ("name = x", "not TOML"),
    ],
)
def test_a_bad_card_names_its_fault(hosted, text, cause):
    (hosted / "model.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        api.models()


def test_a_bad_setting_names_its_variable(monkeypatch):
    monkeypatch.setenv("GLASSBOARD_DEVICE", "tpu")
    with pytest.raises(InputError, match="GLASSBOARD_DEVICE"):
        settings()


def test_another_checkpoint_of_a_known_kind_needs_only_a_card(hosted, stand_ins):
    shutil.copytree(stand_ins / "laya", hosted, dirs_exist_ok=True)
    (hosted / "model.toml").write_text('format = 1\nname = "Mine"\nkind = "laya"')
    thought = api.think("1. e4", "mine", seconds=0)
    assert (thought.model, len(thought.candidates)) == ("mine", 20)


def test_a_damaged_model_is_unavailable_and_the_rest_work(stand_ins, tmp_path, monkeypatch):
    shutil.copytree(stand_ins / "lcm", tmp_path / "lcm")
    weights = tmp_path / "lcm/model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    monkeypatch.setenv("GLASSBOARD_WEIGHTS", str(tmp_path))
    with pytest.raises(ModelUnavailable, match=r"LCM is unavailable.*damaged") as caught:
        api.think(Game(), "lcm")
    assert str(tmp_path) not in str(caught.value)
    assert api.think(Game(), "stockfish", 0).move


def test_offline_a_missing_model_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSBOARD_WEIGHTS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *_: tmp_path)
    for status in api.doctor(["laya", "maia-1100"]):
        assert status.state == "unavailable"
        assert "HF_HUB_OFFLINE" in status.reason


def test_doctor_fails_random_weights_and_passes_real_ones(with_stand_ins, shared):
    statuses = {s.card.id: s for s in api.doctor(["lcm", "laya", "dagger", "maia-1500"])}
    for model in ("lcm", "laya", "dagger"):
        assert statuses[model].state == "ready"
        assert statuses[model].failed_checks
    assert [check.ok for check in statuses["maia-1500"].checks] == [True]
    assert statuses["laya"].checks[-1].name == statuses["dagger"].checks[-1].name
    assert statuses["laya"].checks[-1].ok
    assert statuses["dagger"].checks[-1].ok


def test_the_default_is_a_sound_published_model_else_a_miniature(stand_ins, tmp_path, monkeypatch):
    (tmp_path / "lcm").symlink_to(stand_ins / "lcm")
    monkeypatch.setenv("GLASSBOARD_WEIGHTS", str(tmp_path))
    assert roster.seat(api.default_model()).card.miniature
    roster.seat("lcm").load()
    assert api.default_model() == "lcm"
    roster.seat("lcm").run_checks()
    assert roster.seat(api.default_model()).card.miniature


def test_lower_precision_is_named_and_compared_with_float32(with_stand_ins, monkeypatch):
    monkeypatch.setenv("GLASSBOARD_PRECISION", "bfloat16")
    assert api.think(Game(), "laya", 0).notes == ["Computed in bfloat16."]
    comparison = api.doctor(["laya"])[0].checks[-1]
    assert "0.00 points on average" not in comparison.detail
    assert "points on average" in comparison.detail


def test_a_download_is_verified_and_a_cut_one_passed_over(hosted, shared, tmp_path, monkeypatch):
    content = (shared / "weights/maia/maia-1100.pb.gz").read_bytes()
    (tmp_path / "whole").write_bytes(content)
    (tmp_path / "cut").write_bytes(content[:5000])
    monkeypatch.setattr(huggingface_hub, "is_offline_mode", lambda: False)
    monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *_: tmp_path)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def status_from(*names):
            urls = [f"http://127.0.0.1:{server.server_port}/{name}" for name in names]
            (hosted / "model.toml").write_text(
                f'format = 1\nname = "x"\nkind = "maia"\n[weights]\nfile = "net.gz"\n'
                f'urls = {urls}\nsha256 = "{hashlib.sha256(content).hexdigest()}"'
            )
            roster._seats.cache_clear()
            return api.doctor(["mine"])[0]

        assert "checksum" in status_from("cut").reason
        assert "could not be downloaded" in status_from("absent").reason
        assert status_from("absent", "cut", "whole").state == "ready"
        server.shutdown()
    assert status_from("whole").state == "ready"
