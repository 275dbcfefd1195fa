"""Times the page as a visitor feels it: in Chromium, against the running app, with hints on.

python -m benchmarks.page [MODEL] [MOVES]
"""

import argparse
import random
import statistics
import time

import chess

from benchmarks.browser import LAPTOP, Server, Visitor, chromium

_TIME_A_MOVE = """move => new Promise(resolve => {
  const root = document.querySelector("#glassboard");
  const plies = () => root.querySelectorAll("button.ply").length;
  const [before, start, times] = [plies(), performance.now(), {}];
  const watcher = new MutationObserver(() => {
    const now = performance.now() - start;
    if (plies() === before + 2) times.reply ??= now;
    if (root.dataset.status !== "idle") return;
    watcher.disconnect();
    resolve([times.reply ?? now, now]);
  });
  const form = root.querySelector(".tools form");
  form.elements.text.value = move;
  form.requestSubmit();
  watcher.observe(root, { subtree: true, childList: true, attributes: true });
})"""


def time_moves(visitor: Visitor, count: int) -> list[tuple[float, float]]:
    """Milliseconds from each seeded random move to the reply, and to the last of the hints."""
    choices = random.Random(0)
    times: list[tuple[float, float]] = []
    while len(times) < count:
        if visitor.find("#ending").count():
            visitor.press("New game as White")
            visitor.settle()
        board = chess.Board()
        for san in visitor.moves():
            board.push_san(san)
        reply, hints = visitor.page.evaluate(
            _TIME_A_MOVE, choices.choice(list(board.legal_moves)).uci()
        )
        times.append((reply, hints))
    return times


def report(what: str, milliseconds: list[float]) -> None:
    ninth = statistics.quantiles(milliseconds, n=10, method="inclusive")[-1]
    print(
        f"{what}: median {statistics.median(milliseconds):.0f} ms, 90% within {ninth:.0f} ms, "
        f"slowest {max(milliseconds):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="maia-1500")
    parser.add_argument("moves", nargs="?", type=int, default=40)
    options = parser.parse_args()
    with chromium() as browser:
        visitor = Visitor(browser.new_page(**LAPTOP))
        started = time.monotonic()
        with Server() as server:
            visitor.open(server.url)
            print(f"From launch to a drawn board: {time.monotonic() - started:.1f} s")
            # Loading the other models would compete for the processor.
            visitor.page.wait_for_function(
                "!/loading/.test(document.querySelector('[name=opponent]').textContent)"
            )
            visitor.face(options.model)
            times = time_moves(visitor, options.moves)
    report("Move to reply", [reply for reply, _ in times])
    report("Move to reply and all hints", [hints for _, hints in times])


if __name__ == "__main__":
    main()
