"""The wheel, installed outside the checkout, serves the page and plays."""

import json
import subprocess
import sys
from pathlib import Path

import httpx2
from gradio_client import Client

from benchmarks.browser import Server

ROOT = Path(__file__).resolve().parents[2]


def test_an_installed_copy_serves_its_board_and_miniatures(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    alone = ["--no-deps", "--no-index"]
    subprocess.run(
        [*pip, "wheel", *alone, "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run([*pip, "install", *alone, "--target", site, wheel], check=True)

    environment = {"PYTHONPATH": str(site)}
    where = [sys.executable, "-P", "-c", "from glassboard import paths; print(paths.MODELS)"]
    found = subprocess.check_output(where, env=environment, text=True)
    assert Path(found.strip()) == site.resolve() / "glassboard/models"

    with Server(environment, script=str(site / "bin/glassboard")) as server:
        page = httpx2.get(server.url).text
        script = page.split('new URL(\\"')[1].split('\\"')[0]
        assert "export" in httpx2.get(server.url + script).raise_for_status().text
        client = Client(server.url, verbose=False)
        for _ in range(5):  # It answers "still loading" until the model is there.
            job = client.submit(source="1. e4", model="lcm-mini", api_name="/think")
            if job.exception() is None:
                break
        assert json.loads(job.result())["model"] == "lcm-mini"
