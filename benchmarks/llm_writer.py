"""How many of an LLM's sentences are false, with and without rollout, tools and checker.

    python -m benchmarks.llm_writer DATA OUT.jsonl [--positions 20] [--seed 2]

Each position is explained three times by the in-process model: from the pieces and the move alone,
with the rollout, and with the rollout and the tools. The last goes through the whole loop, so its
first drafts are the arm without the checker. The table gives the checker's own count, which misses
what it cannot read; OUT.jsonl holds every sentence, to be read against the boards. A run
resumes from it, and needs 9 GB of memory.
"""

import argparse
import copy
import json
import operator
from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

import chess
from huggingface_hub import snapshot_download

from benchmarks.explained import briefs
from benchmarks.lockstep import Lockstep
from glassboard.explain.llm import facts, generator, loop, prompt, tools
from glassboard.explain.llm.generator import LocalChat
from glassboard.explain.llm.prompt import Brief
from glassboard.settings import settings

ARMS = ("tools", "bare", "rollout")


def explain(chat: LocalChat, brief: Brief, arm: str) -> dict[str, Any]:
    board = brief.game.board()
    messages = prompt.opening(brief, tools=arm == "tools")
    if arm == "tools":
        progress = deque(loop.Loop(chat, brief, messages, tools.SCHEMAS).run(), maxlen=1)[0]
    else:
        if arm == "bare":
            task = prompt.task(board, brief.rollout)
            messages[1]["content"] = f"{facts.position(board)}\n\n{task}"
        progress = deque(loop.Loop(chat, brief, messages, []).draft(), maxlen=1)[0]
    return {
        "arm": arm,
        "fen": board.fen(),
        "lines": [
            board.variation_san(map(chess.Move.from_uci, line)) for line in brief.rollout.lines()
        ],
        "tool_calls": [vars(call) for call in progress.tool_calls],
        "drafts": [{"sentence": s.sentence, "reason": s.reason} for s in progress.drafts],
        "shown": [sentence.sentence for sentence in progress.sentences],
        "mended": progress.mended,
        "dropped": progress.dropped,
        "replies": [message["content"] for message in messages if message["role"] == "assistant"],
    }


def saved(out: Path, arm: str) -> list[dict[str, Any]]:
    runs = map(json.loads, out.read_text().splitlines())
    return [run for run in runs if run["arm"] == arm]


def report(arm: str, runs: list[dict[str, Any]]) -> str:
    drafts = [draft for run in runs for draft in run["drafts"]]
    flagged = sum(bool(draft["reason"]) for draft in drafts)
    calls, shown = (sum(len(run[key]) for run in runs) for key in ("tool_calls", "shown"))
    mended = sum(run["mended"] for run in runs)
    return (
        f"{arm:8} {len(runs)} positions, {len(drafts)} drafted, {flagged} flagged, "
        f"{mended} mended, {shown} shown, {calls} tool calls"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    options.out.touch()
    positions = briefs(options.data, options.positions, options.seed)
    folder = snapshot_download(settings().local_llm, allow_patterns=generator.FILES)
    loaded = generator.load(Path(folder), "cpu")
    lockstep = Lockstep(loaded.model)
    shared = {id(part): part for part in (loaded.model, loaded.tokenizer)}

    def run(first: LocalChat, brief: Brief, arm: str) -> None:
        result = explain(copy.deepcopy(first, dict(shared)), brief, arm)
        with options.out.open("a") as file:
            file.write(json.dumps(result, ensure_ascii=False) + "\n")

    for arm in ARMS:
        done = {result["fen"] for result in saved(options.out, arm)}
        if left := [brief for brief in positions if brief.game.board().fen() not in done]:
            # The instructions are the same for every position, so they are read once and copied.
            first = LocalChat(loaded, float("inf"), operator.call)
            system = prompt.opening(left[0], tools=arm == "tools")[:1]
            warm = first.reply(system, tools.SCHEMAS * (arm == "tools"), last=True)
            lockstep.run([partial(next, warm, None)])
            lockstep.run([partial(run, first, brief, arm) for brief in left])
        print(report(arm, saved(options.out, arm)), flush=True)


if __name__ == "__main__":
    main()
