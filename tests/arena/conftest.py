"""What the arena's tests share: a folder of the host's own models, and the command line."""

import pytest

from glassboard import cli


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    """An empty `GLASSBOARD_MODELS`, so that nothing is recorded in the repository's own file."""
    folder = tmp_path / "models"
    folder.mkdir()
    monkeypatch.setenv("GLASSBOARD_MODELS", str(folder))
    return folder


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = cli.main([str(word) for word in words])
        return code, *capsys.readouterr()

    return run
