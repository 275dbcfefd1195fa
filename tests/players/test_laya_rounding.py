"""Laya in lower precision: differences from an anchor, their rounding, and the trial at load."""

import random
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import torch

from benchmarks.checkpoints import random_boards
from glassboard.game.record import Game
from glassboard.paths import MODELS
from glassboard.players import fidelity, precision
from glassboard.players.laya import loader, question, rough, rounding
from glassboard.players.laya.anchor import Anchored
from glassboard.players.laya.encoding import Encoder
from glassboard.players.laya.network import Network
from training.laya.network import LEVEL_NAMES, TEMPLATE

needs_int8 = pytest.mark.skipif(
    not any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni"))),
    reason="this processor has no VNNI",
)
needs_bfloat16 = pytest.mark.skipif(
    not (torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()),
    reason="this processor has no bfloat16",
)


@pytest.fixture
def network(stand_ins):
    return Network(loader.decision_model(stand_ins / "laya"), 512)


def questions(folder, positions, seed, max_len=512):
    """Up to five moves of each of some positions."""
    encoder, rng = Encoder(folder / "tokenizer", LEVEL_NAMES, max_len, 192), random.Random(seed)
    groups = []
    for board in random_boards(positions, seed):
        moves, state = list(board.legal_moves), encoder.tokens(question.state(board))
        asked = [question.question(board, m, TEMPLATE) for m in rng.sample(moves, len(moves))[:5]]
        groups.append([encoder.sequence(words, state) for words in asked])
    return groups


def unrounded(network):
    def matrix(linear):
        def add_product(base, inputs, out):
            out.copy_(base + inputs @ linear.weight.T)

        return SimpleNamespace(add_product=add_product)

    linears = (one for one in network.modules() if isinstance(one, torch.nn.Linear))
    return Anchored(network, {linear: matrix(linear) for linear in linears})


def assert_same(ours, wanted):
    torch.testing.assert_close(torch.tensor(ours), torch.tensor(wanted), atol=2e-4, rtol=0)


def test_padding_changes_no_answer(stand_ins, network):
    mixed = [one for group in questions(stand_ins / "laya", 5, seed=1) for one in group]
    assert len({(one.markers[0], len(one.ids)) for one in mixed}) > 5
    assert_same(network(mixed), [network([one])[0] for one in mixed])


@pytest.mark.parametrize("max_len", [512, 150])
def test_unrounded_differences_give_the_networks_answers(stand_ins, network, max_len):
    groups = questions(stand_ins / "laya", 4, seed=2, max_len=max_len)
    asked = [one for group in [*groups, groups[0]] for one in group]
    anchored, rng, ours = unrounded(network), random.Random(0), []
    while len(ours) < len(asked):
        ours += anchored(asked[len(ours) : len(ours) + rng.randint(1, 7)])
    assert_same(ours, network(asked))


def test_threads_on_different_positions_keep_their_anchors_apart(stand_ins, network):
    groups, anchored = questions(stand_ins / "laya", 4, seed=3), unrounded(network)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda group: anchored(group[:2]) + anchored(group[2:]), groups * 3)
    for ours, group in zip(answers, groups * 3, strict=True):
        assert_same(ours, network(group))


@needs_int8
@pytest.mark.parametrize("width", [64, 96, 100, 2624])
def test_int8_bears_outsized_channels_and_rows(width):
    torch.manual_seed(width)
    channels = torch.ones(width).index_fill(0, torch.tensor([3, 40]), 30)
    weight = torch.randn(48, width) / channels
    inputs = torch.randn(2, 9, width) * channels * torch.logspace(-6, 3, 9)[:, None]
    inputs[0, 0] = 0
    out = torch.empty(2, 9, 48)

    rough.Int8(weight, channels**2).add_product(torch.zeros(9, 48), inputs.clone(), out)

    wanted = inputs @ weight.T
    assert ((out - wanted).norm(dim=-1) <= 0.025 * wanted.norm(dim=-1)).all()


@needs_int8
def test_int8_bears_a_channel_that_was_silent_in_the_sample():
    torch.manual_seed(0)
    weight, inputs, out = torch.randn(48, 256), torch.randn(9, 256), torch.empty(9, 48)
    sample = torch.ones(256).index_fill(0, torch.arange(0, 256, 5), 0)

    rough.Int8(weight, sample).add_product(torch.zeros(9, 48), inputs.clone(), out)

    assert (out - inputs @ weight.T).norm() < 0.02 * out.norm()


@needs_int8
def test_an_int8_answer_does_not_depend_on_its_batch():
    network = Network(loader.decision_model(MODELS / "laya-mini"), 512)
    first, asked = questions(MODELS / "laya-mini", 2, seed=4)
    survey = rounding.Survey(network)
    survey(first)
    anchored = survey.anchored(torch.int8)
    together, alone = anchored(asked), [anchored([one])[0] for one in asked]
    assert together[1:] != network(asked)[1:]
    assert_same(together, alone)


@pytest.fixture
def on_trial(monkeypatch):
    """Loads the miniature as if it were large, on a processor where these formats are fast."""

    def load(int8, bfloat16):
        monkeypatch.setattr(precision, "_SMALL", 0)
        monkeypatch.setattr(rounding, "int8_is_fast", lambda: int8)
        monkeypatch.setattr(precision, "bfloat16_is_fast", lambda: bfloat16)
        return loader.load(MODELS / "laya-mini", "cpu")

    return load


@pytest.mark.parametrize(
    ("int8", "bfloat16", "notes"),
    [
        pytest.param(True, True, ["Computed partly in int8."], marks=needs_int8),
        pytest.param(False, True, ["Computed partly in bfloat16."], marks=needs_bfloat16),
        (False, False, []),
    ],
)
def test_a_trained_network_stays_itself_in_the_fastest_format(on_trial, int8, bfloat16, notes):
    player, exact = on_trial(int8, bfloat16), loader.load(MODELS / "laya-mini", "cpu", exact=True)
    games = [Game.of(board) for board in random_boards(4, seed=5)]
    assert fidelity.instinct(player, Game()).notes == notes
    assert fidelity.instinct(exact, Game()).notes == []
    assert fidelity.compare(player, exact, games).ok


@needs_int8
@needs_bfloat16
def test_a_format_that_changes_the_answers_is_passed_over(on_trial, monkeypatch):
    times = rough.Int8.times
    monkeypatch.setattr(rough.Int8, "times", lambda matrix, levels: 2 * times(matrix, levels))
    notes = fidelity.instinct(on_trial(True, True), Game()).notes
    assert notes == ["Computed partly in bfloat16."]

    monkeypatch.setattr(fidelity, "WORST_WIN_CHANCE_ERROR", 1e-7)
    assert fidelity.instinct(on_trial(True, True), Game()).notes == []


def test_the_hosts_setting_is_not_put_on_trial(on_trial, monkeypatch):
    monkeypatch.setenv("GLASSBOARD_PRECISION", "float32")
    assert fidelity.instinct(on_trial(True, True), Game()).notes == []
