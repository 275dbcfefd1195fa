"""The share of false sentences in one run of `llm_writer`, by labels and not by the checker.

    python -m benchmarks.llm_labels DATA

`llm_labels.jsonl` holds SmolLM3-3B's sentences, each model-labelled against the boards as `true`,
`false` or `vague` (a judgement, with no fact about the board), and whether the checker of that day
passed it. Today's checker is run on them again.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.explained import briefs
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene


def tally(labels: list[str]) -> str:
    counts = Counter(labels)
    share = counts["false"] / len(labels)
    return f"{counts['false']} of {len(labels)} false ({share:.0%}), {counts['true']} true"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    positions = {b.rollout.fen: b for b in briefs(parser.parse_args().data, 20, seed=2)}
    runs = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_text().splitlines()))
    for arm in dict.fromkeys(run["arm"] for run in runs):
        drafted, then, now = [], [], []
        for run in (run for run in runs if run["arm"] == arm):
            brief = positions[run["fen"]]
            checker = Checker(Scene(brief.game, brief.rollout))
            for label, passed, sentence in run["drafts"]:
                drafted.append(label)
                then += [label] * passed
                now += [label] * checker.check(sentence).ok
        print(f"{arm}: drafted {tally(drafted)}; passed then {tally(then)}; now {tally(now)}")


if __name__ == "__main__":
    main()
