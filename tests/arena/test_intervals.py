"""The intervals against closed forms, and their coverage on simulated matches."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassboard.measure.arena.intervals import Elo, elo, expected, mean

PAIR_SCORES = st.lists(st.sampled_from([0, 0.25, 0.5, 0.75, 1]), min_size=1, max_size=30)


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 20), (3, 12), (81, 300), (50, 50)])
def test_yes_or_no_data_gets_wilsons_interval(hits, count):
    z, share = 1.959964, hits / count
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + z * z / (4 * count**2)) / (1 + z * z / count)
    found = mean([1] * hits + [0] * (count - hits))
    assert (found.value, found.low, found.high) == pytest.approx(
        (share, centre - half, centre + half), abs=1e-4
    )


def test_a_large_sample_gets_the_normal_interval():
    found = mean([400, 500, 600] * 2000, most=1000)
    half = 1.96 * math.sqrt(20_000 / 3 / 6000)
    assert (found.low, found.high) == pytest.approx((500 - half, 500 + half), abs=0.02)
    assert mean([]) is None


def test_a_whitewash_gives_one_finite_bound_that_tightens():
    assert elo({0: [0] * 10}) == Elo(None, None, -166)
    assert elo({1500: [1] * 10}) == Elo(None, 1666, None)
    assert elo({0: [1] * 100}).low > 500


def test_pairs_that_all_tie_still_leave_doubt():
    found = elo({0: [0.5] * 10})
    assert found.value == 0
    assert found.high == -found.low > 50


def test_pairs_that_go_together_are_weaker_evidence_than_pairs_that_split():
    assert elo({0: [0, 1] * 20}).high > elo({0: [0, 0.5, 0.5, 1] * 10}).high


@settings(max_examples=25)
@given(PAIR_SCORES)
def test_the_opponents_figures_mirror_the_players(scores):
    own, other = elo({0: scores}), elo({0: [1 - score for score in scores]})
    for one, mirrored in [(own.value, other.value), (own.low, other.high), (own.high, other.low)]:
        assert one is mirrored is None or abs(one + mirrored) <= 1
    if own.value is not None:
        assert own.low < own.value < own.high
        assert expected(own.value) == pytest.approx(sum(scores) / len(scores), abs=0.002)


def test_a_rating_from_two_anchors_covers_the_truth_nineteen_times_in_twenty():
    chance, covered = random.Random(1), 0

    def pair(difference):
        edge = chance.uniform(-0.1, 0.1)  # The opening suits one player with either colour.
        return sum(chance.random() < expected(difference) + edge for _ in range(2)) / 2

    for _ in range(100):
        found = elo({anchor: [pair(1550 - anchor) for _ in range(10)] for anchor in (1350, 1750)})
        covered += found.low <= 1550 <= found.high
    assert covered >= 92
