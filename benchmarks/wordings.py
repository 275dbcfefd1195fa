"""Model-written ways to say each kind of fact.

`{a}`, `{b}` and `{c}` are pieces, each named in one of several ways. `{A}` is the first one's kind
alone, `{S}` its side and `{s}` its square; `{m}` is the move.
"""

Wordings = dict[str, list[str]]

TUNED: Wordings = {
    "stands": [
        "{S} has a {A} on {s}",
        "{S}'s {A} is on {s}",
        "there is a {A} on {s}",
        "the {A} stands on {s}",
        "{S}'s {A} on {s} is well placed",
        "the {A} on {s} has an important role",
    ],
    "checked": ["{S} is in check", "{S}'s king is in check", "the king on {s} is in check"],
    "undefended": [
        "{a} is undefended",
        "{a} is not defended",
        "nothing protects {a}",
        "{S} has an unprotected {A} on {s}",
        "{a} is left unguarded",
        "{a} has no defenders",
    ],
    "attack": [
        "{a} attacks {b}",
        "{b} is attacked by {a}",
        "{a} is hitting {b}",
        "{b} is under attack from {a}",
        "{a} threatens {b}",
        "{S} attacks {b} with the {A} on {s}",
        "{a}, which attacks {b}, is active",
    ],
    "misses": ["{a} does not attack {b}", "{b} isn't attacked by {a}", "{a} no longer hits {b}"],
    "defend": [
        "{a} defends {b}",
        "{b} is protected by {a}",
        "{a} is guarding {b}",
        "{a} supports {b}",
        "it matters that {a} covers {b}",
    ],
    "fork": [
        "{a} forks {b} and {c}",
        "{a} attacks both {b} and {c}",
        "{b} and {c} are forked by {a}",
        "{a} hits {b} and {c} at the same time",
    ],
    "pin": [
        "{a} pins {b} to {c}",
        "{b} is pinned to {c} by {a}",
        "{b} is pinned against {c}",
        "{a} is pinning {b}",
        "{b} is pinned",
    ],
    "skewer": ["{a} skewers {b} and {c}", "{a} skewers {b} to {c}"],
    "move_stands": [
        "{m} brings the {A} to {s}",
        "{S} plays {m}",
        "{S} can answer with {m}",
        "{m} puts the {A} on {s}",
        "{S} moves the {A} to {s}",
    ],
    "move_takes": [
        "{m} captures {b}",
        "{S} takes {b} with {m}",
        "{S} plays {m}, capturing {b}",
        "with {m} the {A} takes {b}",
        "{m} is a capture of {b}",
        "{S}'s {A} can take {b}",
    ],
    "move_checks": [
        "{m} gives check",
        "{m} is check",
        "{m} comes with check",
        "{S} plays {m}, checking the king",
        "{m} puts the king in check",
    ],
    "move_mates": ["{m} is checkmate", "{m} delivers mate", "{S} gives mate with {m}"],
    "move_attack": [
        "{m} attacks {b}",
        "{S} plays {m}, hitting {b}",
        "{m} is a strong move that attacks {b}",
        "by playing {m}, {S} attacks {b}",
        "{m} gains time by attacking {b}",
    ],
    "move_defend": ["{m} defends {b}", "{S} protects {b} with {m}", "{m} is solid and guards {b}"],
    "move_fork": [
        "{m} forks {b} and {c}",
        "{m} creates a fork of {b} and {c}",
        "{S} plays {m}, forking {b} and {c}",
    ],
    "move_pin": ["{m} pins {b} to {c}", "{S} pins {b} with {m}", "{m} creates a pin on {b}"],
    "move_skewer": ["{m} skewers {b} and {c}"],
}
"""The checker was changed until it read these."""

SECOND: Wordings = {
    "stands": [
        "{S} keeps a {A} on {s}",
        "{s} is occupied by {S}'s {A}",
        "{S}'s {A} sits on {s}",
        "the {s}-{A} is a little awkward",
        "on {s} stands {S}'s {A}",
    ],
    "checked": [
        "{S} finds the king in check",
        "{S} has to get out of check",
        "{a} is being checked",
    ],
    "undefended": [
        "{a} has been left without protection",
        "no piece guards {a}",
        "{a} isn't protected by anything",
        "{a} is completely undefended",
        "{a}, which is unprotected, could become a target",
    ],
    "attack": [
        "{a} takes aim at {b}",
        "{a} is putting pressure on {b}",
        "{b} comes under fire from {a}",
        "{a} directly attacks {b}",
        "{b} is being threatened by {a}",
        "{a} has {b} in its sights",
        "{b}, attacked by {a}, needs attention",
    ],
    "misses": ["{a} is not attacking {b}", "{a} doesn't threaten {b}", "{b} is safe from {a}"],
    "defend": [
        "{a} keeps {b} protected",
        "{b} is covered by {a}",
        "{a} is the defender of {b}",
        "{a} backs up {b}",
        "{b} remains defended by {a}",
        "{a} helps to protect {b}",
    ],
    "fork": [
        "{a} is forking {b} and {c}",
        "{a} attacks {b} as well as {c}",
        "{a} simultaneously threatens {b} and {c}",
        "{b} and {c} are both attacked by {a}",
    ],
    "pin": [
        "{a} keeps {b} pinned to {c}",
        "{b} is stuck in a pin against {c}",
        "{b}, pinned by {a}, is a weakness",
        "{a} holds {b} in a pin",
        "{b} is now pinned to {c}",
    ],
    "skewer": ["{a} is skewering {b} and {c}", "{b} is skewered to {c} by {a}"],
    "move_stands": [
        "{S} continues with {m}",
        "{m} relocates the {A} to {s}",
        "the {A} goes to {s} with {m}",
        "{S} has the move {m}",
        "{S}'s {A} heads to {s}",
    ],
    "move_takes": [
        "{m} removes {b}",
        "{m} snatches {b}",
        "{S} grabs {b} by playing {m}",
        "{b} is taken by {m}",
        "{m} simply takes {b}",
        "{b} falls to {m}",
    ],
    "move_checks": [
        "{m} checks the king",
        "{m} is a check",
        "{S} gives a check with {m}",
        "{m} delivers a strong check",
        "{m} places the enemy king in check",
    ],
    "move_mates": ["{m} ends the game with checkmate", "{m} is simply mate", "{m} checkmates"],
    "move_attack": [
        "{m} goes after {b}",
        "{m} threatens {b}",
        "the point of {m} is that it attacks {b}",
        "{S} replies {m} and attacks {b}",
        "{m} develops with tempo, hitting {b}",
        "{m} puts {b} under attack",
    ],
    "move_defend": [
        "{m} adds protection to {b}",
        "{m} keeps {b} defended",
        "{S} chooses {m}, which supports {b}",
    ],
    "move_fork": [
        "{m} is a fork on {b} and {c}",
        "{m} attacks {b} and {c} at once",
        "{S} forks {b} and {c} by playing {m}",
    ],
    "move_pin": ["{m} is strong because it pins {b}", "{S} plays {m}, pinning {b} against {c}"],
    "move_skewer": ["{m} sets up a skewer of {b} and {c}", "{S} plays {m}, skewering {b} and {c}"],
}

SETS = {"first": TUNED, "second": SECOND}
