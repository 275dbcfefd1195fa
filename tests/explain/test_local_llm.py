"""The in-process writer, with a tiny model."""

import operator
import pickle

import pytest

from glassboard import api
from glassboard.engine import pool
from glassboard.explain.llm import generator, local
from glassboard.runtime import zerogpu
from tests.explain import tiny_llm
from tests.explain.said import LADDER


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_llm.build(tmp_path_factory.mktemp("llm") / "tiny-coach")


@pytest.fixture(autouse=True)
def host(folder, monkeypatch):
    monkeypatch.setenv("GLASSBOARD_LOCAL_LLM", str(folder))
    monkeypatch.setenv("GLASSBOARD_DEVICE", "cpu")
    monkeypatch.delenv("GLASSBOARD_LLM_URL", raising=False)
    monkeypatch.setattr(local, "_loaded", {})


def choice():
    return next(choice for choice in api.writers(api.Caller()) if choice.id == "local")


def test_on_a_cpu_it_writes_only_on_request(folder):
    assert api.explain(LADDER).writer == "rules"
    assert not local._loaded
    answer = api.explain(LADDER, writer="local")
    assert (answer.text, answer.writer, answer.model) == (tiny_llm.SENTENCE, "local", "tiny-coach")
    assert str(folder) not in repr([answer, choice()])


def test_it_says_what_it_will_download_and_is_automatic_with_a_gpu(monkeypatch):
    monkeypatch.delenv("GLASSBOARD_LOCAL_LLM")
    assert "downloads HuggingFaceTB/SmolLM3-3B (6.2 GB)" in choice().note
    assert not choice().automatic
    monkeypatch.setenv("GLASSBOARD_DEVICE", "cuda")
    assert choice().automatic


def test_one_reader_at_a_time_and_closing_frees_it():
    first = api.explaining(LADDER, writer="local")
    next(each for each in first if each.status.startswith("Loading"))
    second = api.explain(LADDER, writer="local")
    assert second.writer == "rules"
    assert "someone else" in second.notes[-1]
    first.close()
    assert api.explain(LADDER, writer="local").writer == "local"


@pytest.mark.parametrize(
    ("setting", "said"), [("off", "turned it off"), ("nobody/nothing", "downloads are turned off")]
)
def test_a_model_that_cannot_be_had_leaves_the_rules(monkeypatch, setting, said):
    monkeypatch.setenv("GLASSBOARD_LOCAL_LLM", setting)
    answer = api.explain(LADDER, writer="local")
    assert answer.writer == "rules"
    assert said in answer.notes[-1]


def test_a_damaged_model_or_a_time_out_leaves_the_rules(monkeypatch, tmp_path):
    monkeypatch.setattr(local, "SECONDS", -1)
    assert "too long" in api.explain(LADDER, writer="local").notes[-1]
    monkeypatch.setenv("GLASSBOARD_LOCAL_LLM", str(tmp_path))
    assert "could not be loaded" in api.explain(LADDER, writer="local").notes[-1]


def test_a_later_turn_reads_only_what_is_new(folder):
    loaded = generator.load(folder, "cpu")
    read = []
    loaded.model.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0].shape[1]))
    chat = generator.LocalChat(loaded, 600, operator.call)
    messages = [{"role": "user", "content": "word " * 300}]
    reply = "".join(chat.reply(messages, [], last=False))
    assert sum(read) > 300 > 100 > max(read)
    read.clear()
    messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": "Why?"}]
    assert "".join(chat.reply(messages, [], last=True)) == reply
    assert sum(read) < 12


def test_on_zerogpu_the_whole_loop_is_one_call_without_stockfish(monkeypatch):
    devices, calls, load = [], [], generator.load

    def stream(task, seconds):
        calls.append(seconds)
        with monkeypatch.context() as worker:
            worker.delattr(pool, "run")
            results = pickle.dumps(list(pickle.loads(pickle.dumps(task))()))
        yield from pickle.loads(results)

    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    monkeypatch.setattr(zerogpu, "stream", stream)
    monkeypatch.setattr(generator, "load", lambda f, to: devices.append(to) or load(f, "cpu"))
    assert not choice().available
    local.preload()
    assert api.explain(LADDER).text == tiny_llm.SENTENCE
    assert (devices, calls) == (["cuda"], [local.ZERO_GPU_SECONDS])

    def refuse(task, seconds):
        raise zerogpu.GpuRefused("Your ZeroGPU quota is used up for now.")

    monkeypatch.setattr(zerogpu, "stream", refuse)
    answer = api.explain(LADDER)
    assert (answer.writer, answer.notes) == ("rules", ["Your ZeroGPU quota is used up for now."])
