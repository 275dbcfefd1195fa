"""Holds a model's thought against one of its card's self-checks."""

from dataclasses import dataclass

from glassboard.players.catalogue import Check
from glassboard.players.thought import DaggerInside, LcmInside, Thought


@dataclass(frozen=True)
class CheckResult:
    name: str
    ok: bool
    detail: str
    """What the model did."""


def judge(check: Check, thought: Thought) -> CheckResult:
    findings = [(not check.top or thought.move in check.top, f"it plays {thought.move}")]
    first, second, *_ = [candidate.win_chance or 0.0 for candidate in thought.candidates] + [0, 0]
    if check.min_win_chance is not None:
        findings.append((first >= check.min_win_chance, f"its win chance is {first:.0%}"))
    if check.max_second_win_chance is not None:
        findings.append((second <= check.max_second_win_chance, f"the next move's is {second:.0%}"))
    inside = thought.inside
    if check.max_illegal_probability is not None:
        illegal = inside.illegal_probability if isinstance(inside, LcmInside) else 1.0
        within = illegal <= check.max_illegal_probability
        findings.append((within, f"{illegal:.1%} of its probability is on illegal moves"))
    if check.unaided:
        unaided = isinstance(inside, DaggerInside) and inside.unaided and bool(inside.entries)
        verb = "parses and commits" if unaided else "does not both parse and commit"
        findings.append((unaided, f"its trace {verb} a legal move"))
    ok = all(passed for passed, _ in findings)
    return CheckResult(check.name, ok, "; ".join(text for _, text in findings))
