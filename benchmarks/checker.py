"""How many false sentences the checker catches, and how many true ones it drops.

python -m benchmarks.checker DATA [--positions 40] [--seed 3] [--show]
"""

import argparse
import random
import time
from pathlib import Path

from benchmarks import claims, wordings
from benchmarks.explained import briefs
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene
from glassboard.explain.llm.prompt import Brief
from glassboard.explain.rules.writer import write


def measure(
    positions: list[Brief], said: wordings.Wordings, seed: int
) -> tuple[int, list[str], list[str]]:
    """The number of pairs, the false sentences that passed, and the true ones that did not."""
    rng = random.Random(seed)
    count, missed, dropped = 0, [], []
    for brief in positions:
        scene = Scene(brief.game, brief.rollout)
        for _, true, false in claims.pairs(brief, said, rng):
            count += 1
            if not (verdict := Checker(scene).check(true)).ok:
                dropped.append(f"{true} [{verdict.reason}] {brief.rollout.fen}")
            if Checker(scene).check(false).ok:
                missed.append(f"{false} [for: {true}] {brief.rollout.fen}")
    return count, missed, dropped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--positions", type=int, default=40)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="list every mistake")
    options = parser.parse_args()
    positions = briefs(options.data, options.positions, options.seed)
    for name, said in wordings.SETS.items():
        count, missed, dropped = measure(positions, said, options.seed)
        print(
            f"{name}: {count} pairs, {1 - len(missed) / count:.1%} of the false caught, "
            f"{len(dropped) / count:.1%} of the true dropped"
        )
        if options.show:
            print(
                *(f"  missed: {m}" for m in missed), *(f"  dropped: {d}" for d in dropped), sep="\n"
            )
    texts = [write(brief.game, brief.rollout) for brief in positions]
    started = time.process_time()
    verdicts = [
        verdict
        for brief, text in zip(positions, texts, strict=True)
        for verdict in Checker(Scene(brief.game, brief.rollout)).check_text(text)
    ]
    each = (time.process_time() - started) / len(verdicts)
    failed = [verdict for verdict in verdicts if not verdict.ok]
    print(f"rule-based writer: {len(failed)} of {len(verdicts)} dropped, {each * 1000:.1f} ms each")
    if options.show:
        print(*(f"  dropped: {v.sentence} [{v.reason}]" for v in failed), sep="\n")


if __name__ == "__main__":
    main()
