"""The examples in docs/api.md, run as they are written."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from glassboard.verbs import VERBS

PAGE = (Path(__file__).resolve().parents[2] / "docs/api.md").read_text(encoding="utf-8")
DOCUMENTED_SERVER = "http://127.0.0.1:7860"


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    assert found
    return found


def test_the_python_session():
    session = doctest.DocTestParser().get_doctest("".join(blocks("pycon")), {}, "api.md", None, 0)
    assert doctest.DocTestRunner().run(session).failed == 0


def test_the_shell_session(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-eo", "pipefail", "-c", "".join(blocks("sh"))]
    done = subprocess.run(
        script, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert b"Qh4#" in (tmp_path / "reviewed.pgn").read_bytes()


@pytest.mark.parametrize("script", blocks("python"), ids=["http", "mcp"])
def test_the_clients(server, script):
    assert DOCUMENTED_SERVER in script and "assert" in script
    exec(script.replace(DOCUMENTED_SERVER, server.url.rstrip("/")), {})


@pytest.mark.parametrize("verb", VERBS, ids=lambda verb: verb.name)
def test_each_verb_is_listed_with_its_fields(verb):
    (row,) = [line for line in PAGE.splitlines() if line.startswith(f"| `{verb.name}` |")]
    assert all(f"`{field.name}" in row.split("|")[2] for field in verb.fields[1:])
