"""The same match on Dask and on Ray, each started here on the loopback, and their failures."""

import os
import socket

import pytest

from glassboard import InputError, ModelUnavailable, api
from glassboard.measure.arena.workers import workers
from tests.arena.test_match import games_in, play


@pytest.fixture
def dask():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, **options
    ) as cluster:
        yield api.Compute(dask=cluster.scheduler_address)


@pytest.fixture
def ray(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps it to the loopback.
    monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
    cluster_utils = pytest.importorskip("ray.cluster_utils")
    # Even with the dashboard and the statistics off, this process asks cloud metadata services.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    head = {"num_cpus": 1, "include_dashboard": False, "no_monitor": True}
    try:
        cluster = cluster_utils.Cluster(initialize_head=True, head_node_args=head)
    except Exception as error:
        if "timed out during startup" not in str(error):
            raise
        pytest.skip("Ray's own start-up timed out, as it does on an overloaded machine")
    yield api.Compute(ray=cluster.address)
    cluster.shutdown()


@pytest.mark.parametrize("cluster", ["dask", "ray"])
def test_a_cluster_plays_the_same_games_and_passes_errors_back(cluster, request, tmp_path):
    compute = request.getfixturevalue(cluster)
    assert play(tmp_path / "there", compute=compute).score == play(tmp_path / "here").score
    there, here = (sorted(map(str, games_in(tmp_path / name))) for name in ("there", "here"))
    assert there == here
    with pytest.raises(InputError, match=r"^Stockfish .* plays from \d+ to \d+ Elo\.$"):
        play(tmp_path / "refused", "stockfish:500", compute=compute)


def test_a_ray_address_where_nothing_listens_is_refused_at_once(tmp_path):
    pytest.importorskip("ray")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for address in ("local", f"127.0.0.1:{unheard.getsockname()[1]}"):
            with pytest.raises(InputError, match="No Ray cluster answers"):
                play(tmp_path / "m.pgn", compute=api.Compute(ray=address))


def test_a_worker_that_dies_is_reported_in_words():
    with (
        workers(api.Compute(jobs=2), heavy=False) as pool,
        pytest.raises(ModelUnavailable, match="A worker failed"),
    ):
        list(pool.each(os._exit, [1]))
