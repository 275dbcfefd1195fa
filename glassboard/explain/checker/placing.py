"""Finds where in the scene a move that a sentence names can be played."""

from collections.abc import Iterable, Iterator

from glassboard.explain.checker.reading import FOCUS, Link, Mood, Reach, Step
from glassboard.explain.checker.scene import Node, Scene
from glassboard.game import exchange

Placed = tuple[Node | None, ...]
"""For each step so far, the board after it; None for one that is only talked about."""


def places(scene: Scene, focus: list[Node], placed: Placed, step: Step) -> list[Node | None]:
    """Every board that `step` may lead to, likeliest first. With none, the sentence is false."""
    if step.mood in (Mood.ILLEGAL, Mood.UNPLAYABLE):
        return [None] if _ruled_out(scene, focus, placed, step) else []
    found = dict.fromkeys(
        node
        for node in _candidates(scene, scene.meant(focus), placed, step)
        if node.move and step.fits(node.before.board, node.move)
    )
    # "Re8" may stand for "Rxe8", but not where there is an Re8 that takes nothing.
    quiet = [node for node in found if step.written and not node.before.board.is_capture(node.move)]
    ranked = sorted(
        quiet or found, key=lambda n: step.number not in (None, n.before.board.fullmove_number)
    )
    return [*ranked, *([None] if step.mood == Mood.MENTIONED else [])]


def last(placed: Placed) -> Node | None:
    return next((node for node in reversed(placed) if node), None)


def _candidates(scene: Scene, focus: list[Node], placed: Placed, step: Step) -> Iterator[Node]:
    previous = last(placed)
    if step.link == Link.SAME:
        same = focus if step.same_as == FOCUS else [placed[step.same_as]]
        yield from (node for node in same if node)
        return
    if previous:
        yield from _following(previous, step)
        if step.link != Link.FREE:
            return
    near = [*focus, scene.root, *(node for node in placed if node)]
    near += [node.before for node in near if node.line]
    if step.threat:
        yield from _moves(step, (node.passed() for node in near))
    # "Can play" is about now, so a move far down the rollout does not bear it out.
    far = step.reach != Reach.POSSIBLE or step.threat or step.number or previous
    yield from (node for node in near if node.line)
    yield from scene.root.played
    for node in near:
        yield from node.later(2)
    yield from scene.nodes if far else []
    yield from _moves(step, near)
    if step.reach != Reach.POSSIBLE:
        yield from scene.past if step.number else scene.past[:1]
    if step.reach == Reach.POSSIBLE and (step.piece.color is not None or not step.written):
        yield from _moves(step, (node.passed() for node in near if not node.board.is_check()))


def _following(previous: Node, step: Step) -> Iterator[Node]:
    if not step.written:
        yield previous  # "Rxe7+ is strong: the rook takes a bishop."
    if step.threat and step.link != Link.NEXT:
        yield from _moves(step, [previous.passed()])
    yield from previous.played
    yield from _moves(step, [previous])
    if step.link == Link.NEXT:
        return
    yield from previous.later(2) if step.reach == Reach.NOW else previous.later()
    if step.reach != Reach.NOW and not previous.board.is_check():
        yield from _moves(step, [previous.passed()])


def _moves(step: Step, nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        node.effort.spend()
        yield from (node.after(move) for move in node.moves if step.fits(node.board, move))


def _ruled_out(scene: Scene, focus: list[Node], placed: Placed, step: Step) -> bool:
    """Whether neither side could make the move, on some board under discussion."""
    previous = last(placed)

    def playable(after: Node) -> bool:
        refuted = (
            after in after.before.played[1:] or exchange.gain(after.before.board, after.move) < 0
        )
        return step.mood == Mood.ILLEGAL or not refuted

    return any(
        not any(playable(after) for after in _moves(step, [node, node.passed()]))
        for node in ([previous] if previous else [scene.root, *focus])
    )
