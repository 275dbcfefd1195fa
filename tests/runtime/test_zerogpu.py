"""The whole app under the real `spaces` package, against a stand-in scheduler on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from gradio_client import Client

from benchmarks.browser import Server

TOKEN = "e30.e30.visitor"


class Scheduler(BaseHTTPRequestHandler):
    """Answers `/schedule` with the server's `reply`: a status and a body, or a queue."""

    def do_POST(self):
        address = urlsplit(self.path)
        self.server.calls.append((address.path, dict(parse_qsl(address.query))))
        status, body = self.server.reply if address.path == "/schedule" else (200, {})
        self.send_response(status)
        self.send_header(
            "content-type", "application/json" if body != "queue" else "text/event-stream"
        )
        self.end_headers()
        if body == "queue":
            self.server.queue_moves.wait(60)
            self.wfile.write(b"event: failed\n\n")
        else:
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def granted(gpu="works", idle=False):
    return 200, {"idle": idle, "nvidiaIndex": 0, "nvidiaUUID": gpu, "allowToken": "t"}


class Space:
    def __init__(self, scheduler, client):
        self.scheduler, self.client = scheduler, client

    def ask(self, reply, verb="think", **fields):
        self.scheduler.reply = reply
        self.scheduler.calls.clear()
        return json.loads(self.client.predict(source="1. e4", api_name=f"/{verb}", **fields))

    def calls(self, path):
        return [query for called, query in self.scheduler.calls if called == path]


@pytest.fixture(scope="module")
def space(stand_ins, tmp_path_factory):
    cgroup = tmp_path_factory.mktemp("zerogpu") / "cgroup"
    cgroup.write_text("0::/space\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Scheduler) as scheduler:
        scheduler.calls, scheduler.queue_moves = [], threading.Event()
        threading.Thread(target=scheduler.serve_forever, daemon=True).start()
        environment = {
            "GLASSBOARD_WEIGHTS": str(stand_ins),
            "GLASSBOARD_LOCAL_LLM": "off",
            "SPACES_ZERO_GPU": "true",
            "SPACES_ZERO_DEVICE_API_URL": f"http://127.0.0.1:{scheduler.server_port}",
            "ZEROGPU_PROC_SELF_CGROUP_PATH": str(cgroup),
        }
        with Server(environment, script="tests/runtime/zerogpu_app.py") as server:
            assert scheduler.calls == [("/startup-report", {})]
            yield Space(scheduler, Client(server.url, headers={"x-ip-token": TOKEN}, verbose=False))
            scheduler.queue_moves.set()
        scheduler.shutdown()


def test_a_cold_worker_answers_and_then_is_reused(space):
    cold = space.ask(granted(), model="laya", seconds=0)
    assert (cold["device"], len(cold["candidates"])) == ("zerogpu", 20)
    assert [call["token"] for call in space.calls("/schedule")] == [TOKEN]
    assert len(space.calls("/allow")) == 1

    warm = space.ask(granted(idle=True), model="dagger", seconds=1)
    assert warm["device"] == "zerogpu"
    assert warm["trace"]
    assert space.calls("/allow") == []


def test_light_models_make_no_gpu_call(space):
    assert space.ask(granted(), model="lcm")["device"] == "cpu"
    assert space.calls("/schedule") == []


def test_an_analysis_makes_one_call_for_both_heavy_models(space):
    analysis = space.ask(granted(), "analyse", models=["laya", "dagger", "lcm"], seconds=2)
    assert json.dumps(analysis).count('"device": "zerogpu"') == 2
    assert len(space.calls("/schedule")) == 1


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((429, {"left": 3, "wait": 3600}), "quota is used up"),
        ((429, {"left": 100, "wait": 0}), "quota is used up"),
        ((429, {"left": 100, "wait": -1}), "GPU call failed"),
        ((503, {}), "GPU call failed"),
        (granted("raises"), "GPU call failed"),
        (granted("dies"), "GPU call failed"),
    ],
    ids=["seconds", "runs", "duration", "outage", "raises", "dies"],
)
def test_a_refused_or_failed_call_gives_the_same_models_move_from_the_cpu(space, reply, said):
    thought = space.ask(reply, model="laya", seconds=1)
    assert (thought["model"], thought["device"]) == ("laya", "cpu")
    assert said in thought["notes"][-1]
    assert thought["seconds"] < 10
    assert [call["token"] for call in space.calls("/schedule")] == [TOKEN]


def test_a_long_queue_is_given_up_and_not_joined_again(space):
    thought = space.ask((200, "queue"), model="laya", seconds=1)
    assert thought["device"] == "cpu"
    assert thought["notes"][-1] == "No GPU came free in time. The CPU answered."
    assert thought["seconds"] < 10

    assert space.ask(granted(), model="laya", seconds=0)["device"] == "cpu"
    assert space.calls("/schedule") == []
