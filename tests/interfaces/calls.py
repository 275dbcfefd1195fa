"""One call of each verb, and what its JSON must say on every interface."""

FOOL = "1. f3 e5 2. g4"
PINNED = "1. e4 e5 2. Nf3 d6 3. Bb5+ Nc6"

CALLS = {
    "read": ({"source": "1. e4 ♞f6"}, lambda r: r["games"][0]["moves"] == ["e2e4", "g8f6"]),
    "think": (
        {"source": FOOL, "model": "stockfish", "seconds": 1},
        lambda r: (r["move"], r["candidates"][0]["probability"]) == ("d8h4", None),
    ),
    "analyse": (
        {"source": FOOL, "models": ["stockfish"], "seconds": 1},
        lambda r: (r["stockfish"][0]["mate"], r["models"][0]["verdict"]["loss"]) == (1, 0),
    ),
    "review": (
        {"source": f"{FOOL} Qh4#"},
        lambda r: r["moves"][2]["label"] == "blunder" and r["accuracy"]["white"] < 50,
    ),
    "rollout": ({"source": FOOL}, lambda r: r["main"] == ["d8h4"]),
    "explain": (
        {"source": FOOL, "writer": "rules"},
        lambda r: "Qh4#" in r["text"] and r["writer"] == "rules",
    ),
    "check_text": (
        {"source": FOOL, "text": "The black queen is on d8. The white king is on g1."},
        lambda r: [sentence["ok"] for sentence in r] == [True, False],
    ),
    "get_piece_positions": (
        {"source": FOOL, "moves": ["Qh4#"]},
        lambda r: {"color": "black", "piece": "queen", "square": "h4"} in r["pieces"],
    ),
    "check_motif": (
        {"source": PINNED, "motifs": ["pin"]},
        lambda r: [finding["squares"] for finding in r] == [["b5", "c6", "e8"]],
    ),
    "get_legal_moves": (
        {"source": PINNED, "square": "e1"},
        lambda r: {move["san"] for move in r} == {"Ke2", "Kf1", "O-O"},
    ),
    "get_attackers": (
        {"source": PINNED, "square": "e5"},
        lambda r: [piece["square"] for piece in r["pinned"]] == ["c6"],
    ),
    "models": ({}, lambda r: "stockfish" in [one["id"] for one in r] and "folder" not in str(r)),
}
