"""Fixtures for the whole suite. No test downloads anything."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"

SHARED = Path(__file__).resolve().parents[2] / "shared"
if (SHARED / "weights").is_dir():
    os.environ["GLASSBOARD_WEIGHTS"] = str(SHARED / "weights")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real games, puzzles and Maia weights that lies beside the repository."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared, with its games, puzzles and Maia weights")
    return SHARED


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """A `GLASSBOARD_WEIGHTS` folder: tiny random `lcm`, `laya` and `dagger`, and the real Maia."""
    from tests import checkpoints

    weights = tmp_path_factory.mktemp("weights")
    checkpoints.build(weights)
    if SHARED.is_dir():
        (weights / "maia").symlink_to(SHARED / "weights" / "maia")
    return weights


@pytest.fixture
def with_stand_ins(stand_ins, monkeypatch):
    """Make this process load the published model ids from `stand_ins`."""
    monkeypatch.setenv("GLASSBOARD_WEIGHTS", str(stand_ins))
    return stand_ins
