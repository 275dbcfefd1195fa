"""Laya in lower precision: differences from an anchor, their rounding, and the trial at load."""

import copy
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook

from benchmarks.checkpoints import random_boards
from glassboard.game.record import Game
from glassboard.paths import MODELS
from glassboard.players import fidelity, precision
from glassboard.players.laya import digits, halves, loader, question, rough, rounding
from glassboard.players.laya.anchor import Anchored, Kept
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
    """A copy that takes differences and leaves them in float32."""

    def forward(linear, inputs, kept=None):
        product = torch.nn.Linear.forward(linear, inputs)
        if kept:
            shared = len(kept.inputs)
            differences = inputs[:, -shared:] - kept.inputs
            product[:, -shared:] = kept.product + differences @ linear.weight.T
        return product

    network = copy.deepcopy(network)
    for linear in network.modules():
        if isinstance(linear, torch.nn.Linear):
            linear.forward = partial(forward, linear)
    return Anchored(network)


def layer(weight, bias=None):
    linear = torch.nn.Linear(*weight.T.shape, bias=bias is not None).requires_grad_(False)
    linear.load_state_dict({"weight": weight} | ({} if bias is None else {"bias": bias}))
    return linear


def errors(ours, wanted):
    """Each row's error, as a share of its size."""
    return (ours - wanted).norm(dim=-1) / wanted.norm(dim=-1).clamp(1e-9)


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
@pytest.mark.parametrize("width", [64, 96, 100, 101, 2624])
def test_int8_bears_outsized_channels_and_rows(width):
    torch.manual_seed(width)
    channels = torch.ones(width).index_fill(0, torch.tensor([3, 40]), 30)
    weight = torch.randn(48, width) / channels
    inputs = torch.randn(2, 9, width) * channels * torch.logspace(-6, 3, 9)[:, None]
    inputs[0, 0] = inputs[1, 8] = 0
    rounded, wanted = rough.Int8(layer(weight), channels**2), inputs @ weight.T

    partly = errors(rounded(inputs, Kept(torch.zeros(6, width), torch.zeros(6, 48))), wanted)

    assert errors(rounded(inputs), wanted).max() < 2e-4
    assert partly[:, :3].max() < 2e-4 < partly[:, 3:].max() < 0.025


@needs_int8
@pytest.mark.parametrize("shared", [1, 4, 5, 12])
def test_the_columns_that_differ_most_are_fine(shared):
    torch.manual_seed(shared)
    linear, first = layer(torch.randn(48, 128)), torch.randn(2 + shared, 128) / 100
    ranks = torch.stack([torch.randperm(shared) for _ in range(3)])
    inputs = first + torch.randn(3, 2 + shared, 128)
    inputs[:, 2:] *= 2.0 ** (shared - ranks[..., None])

    ours = rough.Int8(linear, torch.ones(128))(inputs, Kept(first[2:], linear(first[2:])))

    fine = errors(ours, linear(inputs)) < 2e-4
    assert fine[:, :2].all()
    assert fine[:, 2:].tolist() == (ranks < digits.FAR_COLUMNS).tolist()


def test_halves_are_torchs_bfloat16():
    torch.manual_seed(0)
    anchor, results = torch.randn(5, 101), torch.zeros(3, 7, 101)
    rows = torch.randn(3, 7, 101) * torch.logspace(-9, 9, 101)
    rows[0, 2] = anchor[0]
    differences = rows[:, 2:] - anchor

    written = halves.write(rows.numpy(), anchor.numpy())
    halves.read(written, anchor.numpy(), results.numpy())

    ours = torch.from_numpy(written).view(torch.bfloat16)
    assert (ours - differences).abs().equal((differences.bfloat16() - differences).abs())
    assert results[:, 2:].equal(anchor + ours)
    assert not results[:, :2].any()


@needs_int8
def test_columns_that_do_not_differ_give_the_anchors_product():
    torch.manual_seed(0)
    linear, inputs = layer(torch.randn(48, 128)), torch.randn(1, 9, 128)
    ours = rough.Int8(linear, torch.ones(128))(inputs, Kept(inputs[0, 2:], linear(inputs[0, 2:])))
    assert errors(ours, linear(inputs)).max() < 2e-4


@needs_int8
def test_int8_bears_a_channel_that_was_silent_in_the_sample():
    torch.manual_seed(0)
    weight, inputs = torch.randn(48, 256), torch.randn(1, 9, 256)
    sample = torch.ones(256).index_fill(0, torch.arange(0, 256, 5), 0)

    ours = rough.Int8(layer(weight), sample)(inputs, Kept(torch.zeros(8, 256), torch.zeros(8, 48)))

    assert errors(ours, inputs @ weight.T).mean() < 0.02


@pytest.mark.parametrize(
    "rounded",
    [
        pytest.param(partial(rough.Int8, input_squares=torch.ones(128)), marks=needs_int8),
        pytest.param(rough.Bfloat16, marks=needs_bfloat16),
    ],
)
def test_the_error_shrinks_with_the_difference_and_the_bias_is_added_once(rounded):
    torch.manual_seed(1)
    linear, first = layer(torch.randn(48, 128), 10 * torch.randn(48)), torch.randn(9, 128)
    inputs = first + torch.randn(3, 9, 128) / 100

    ours = rounded(linear)(inputs, Kept(first[2:], linear(first[2:])))

    assert errors(ours, linear(inputs)).max() < 2e-4


def test_bfloat16_differences_do_without_onednn(monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    monkeypatch.setattr(precision, "_Packed", None)
    torch.manual_seed(2)
    linear, first = layer(torch.randn(48, 128), torch.randn(48)), torch.randn(9, 128)
    inputs = first + torch.randn(3, 9, 128) / 100

    ours = rough.Bfloat16(linear)(inputs, Kept(first[2:], linear(first[2:])))

    assert errors(ours, linear(inputs)).max() < 2e-4


@needs_int8
def test_an_int8_answer_does_not_depend_on_its_batch():
    network = Network(loader.decision_model(MODELS / "laya-mini"), 512)
    first, asked = questions(MODELS / "laya-mini", 2, seed=4)
    squares = {}
    rounding.survey(network, squares, first)
    anchored = rounding.rounded(network, squares, rounding.Formats(torch.int8, torch.int8))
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
@pytest.mark.parametrize(
    ("verdicts", "wanted", "notes"),
    [
        ([True], ["Int8"], ["Computed partly in int8."]),
        ([False, True], ["Bfloat16", "Int8"], ["Computed partly in int8."]),
        ([False, False], [], []),
    ],
)
def test_the_first_formats_to_pass_are_the_ones_that_run(
    on_trial, monkeypatch, verdicts, wanted, notes
):
    passes, ran = iter(verdicts), []
    monkeypatch.setattr(rounding, "is_faithful", lambda *_: next(passes))
    player = on_trial(True, True)

    with register_module_forward_hook(lambda module, *_: ran.append(type(module).__name__)):
        assert fidelity.instinct(player, Game()).notes == notes

    assert [name for name in dict.fromkeys(ran) if name in ("Int8", "Bfloat16")] == wanted


@needs_int8
@needs_bfloat16
def test_a_format_that_changes_the_answers_leaves_no_trace(on_trial, monkeypatch):
    forward = rough.Int8.forward
    monkeypatch.setattr(rough.Int8, "forward", lambda *arguments: 2 * forward(*arguments))
    player, exact = on_trial(True, True), loader.load(MODELS / "laya-mini", "cpu", exact=True)
    ours, wanted = (fidelity.win_chances(one, [Game()]) for one in (player, exact))
    assert ours == pytest.approx(wanted, abs=1e-5)


def test_the_trial_is_stricter_than_the_limits():
    wanted = [0.5] * 24
    assert rounding.is_faithful([0.5005] * 24, wanted)
    for ours in ([0.502] * 24, [0.515, *wanted[1:]]):
        assert fidelity.compare_chances(ours, wanted).ok
        assert not rounding.is_faithful(ours, wanted)


@needs_int8
@needs_bfloat16
def test_nothing_is_left_to_compile_during_a_move(on_trial, monkeypatch):
    kernels = digits.write, digits.read, halves.write, halves.read
    verdicts = iter([False, True])
    monkeypatch.setattr(rounding, "is_faithful", lambda *_: next(verdicts))
    player = on_trial(True, True)
    at_load = [list(kernel.signatures) for kernel in kernels]
    for board in random_boards(3, seed=6):
        fidelity.instinct(player, Game.of(board))
    assert all(at_load)
    assert [kernel.signatures for kernel in kernels] == at_load


def test_the_hosts_setting_is_not_put_on_trial(on_trial, monkeypatch):
    monkeypatch.setenv("GLASSBOARD_PRECISION", "float32")
    assert fidelity.instinct(on_trial(True, True), Game()).notes == []
