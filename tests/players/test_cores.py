"""Sharing a batch out among cores."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from glassboard.players import cores


@pytest.mark.parametrize("count", [1, 2, 3, 8])
def test_every_item_is_done_once_and_in_order(monkeypatch, count):
    monkeypatch.setattr(cores, "_sharers", ThreadPoolExecutor(count))
    monkeypatch.setattr(torch, "get_num_threads", lambda: count)

    def doubled(items):
        assert items
        return [2 * item for item in items]

    for length in range(20):
        assert cores.share_out(doubled, list(range(length))) == list(range(0, 2 * length, 2))


@pytest.mark.skipif(torch.get_num_threads() < 2, reason="torch has one core")
def test_shares_run_at_once_on_a_core_each_and_the_rest_on_all():
    count = torch.get_num_threads()
    meeting = threading.Barrier(count)

    def threads(items):
        if items != ["rest"]:
            meeting.wait(10)
        return [torch.get_num_threads()]

    assert cores.share_out(threads, [*range(count), "rest"]) == [1] * count + [count]
