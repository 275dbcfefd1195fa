"""The language model's part: its checked text, its tool calls, and follow-up questions."""

from glassboard import api
from glassboard.web.explain.prose import prose
from glassboard.web.explain.state import MAX_QUESTION, Explain
from glassboard.web.html import Content, Html, el
from glassboard.web.tab import Visit
from glassboard.web.views.controls import action, card, failure, fold, link, notes, waiting
from glassboard.web.work import Job


def talk(state: Explain, writer: api.WriterChoice, rollout: api.Rollout, visit: Visit) -> Html:
    """The conversation so far, then the answer being written, then the box for a question."""
    current = None
    if state.question or not state.history:
        current = _answer(state, writer, len(state.history), state.question, visit)
        if current.done and current.latest and current.latest.sentences:
            state.history.append(api.Exchange(state.question or "", current.latest.text))
            state.question, current = None, None
    turns = [_earlier(state, writer, index, rollout, visit) for index in range(len(state.history))]
    if current:
        turns.append([_question(state.question), _turn(current, len(turns), rollout)])
    busy = current is not None and not current.done
    return card("talk", turns, None if busy else _question_box(), title=writer.label)


def _key(
    state: Explain, writer: api.WriterChoice, index: int, question: str | None
) -> tuple[object, ...]:
    return (*state.key, writer.id, state.attempt, *state.history[:index], question or "")


def _answer(
    state: Explain, writer: api.WriterChoice, index: int, question: str | None, visit: Visit
) -> Job[api.Explanation]:
    game, move, rating, history = state.game, state.move, state.rating, state.history[:index]
    return visit.desk.job(
        _key(state, writer, index, question),
        lambda: api.explaining(
            game,
            move,
            writer.id,
            rating=rating,
            question=question,
            history=history,
            caller=api.Caller(hf_token=visit.hf_token),
        ),
    )


def _earlier(
    state: Explain, writer: api.WriterChoice, index: int, rollout: api.Rollout, visit: Visit
) -> Content:
    """A finished turn. After a reload only its text is left, and that is checked again."""
    turn = state.history[index]
    job = visit.desk.peek(_key(state, writer, index, turn.question))
    if job and job.done and job.latest:
        return [_question(turn.question), _turn(job, index, rollout)]
    game, move = state.game, state.move
    checked = visit.desk.job(
        ("checked", game.key, move, turn.answer),
        lambda: [api.check_text(game, turn.answer, move)],
        lane="checker",
    )
    sentences = checked.latest or []
    dropped = sum(not sentence.ok for sentence in sentences)
    return [
        _question(turn.question),
        prose(sentences, rollout),
        _tally(dropped, 0) if dropped else None,
    ]


def _question(text: str | None) -> Html | None:
    return el("p.question", text) if text else None


def _turn(job: Job[api.Explanation], index: int, rollout: api.Rollout) -> Content:
    answer = job.latest
    if job.error or answer is None:
        return failure(job.error) if job.error else waiting("Starting…")
    calls = (
        el(
            "pre.written" + ".refused" * (not call.ok),
            el("b", call.name),
            f" {call.arguments}\n{call.result}",
        )
        for call in answer.tool_calls
    )
    count = len(answer.tool_calls)
    again = job.done and not answer.sentences
    return [
        fold(f"calls-{index}", f"Questions that it put to the board: {count}", calls)
        if count
        else None,
        prose(answer.sentences, rollout) if answer.sentences else None,
        None if job.done else waiting(answer.status or "Writing…"),
        notes(answer.notes, "caution"),
        _tally(answer.dropped, answer.mended)
        if job.done and (answer.sentences or answer.dropped)
        else None,
        el("p.small", link("Try again", **action("again"))) if again else None,
    ]


def _tally(dropped: int, mended: int) -> Html:
    return el(
        "p.soft.small",
        f"Checked against the board. Sentences dropped: {dropped}, mended: {mended}. "
        "The check misses some false claims: where they differ, trust the text above.",
    )


def _question_box() -> Html:
    box = el(
        "input",
        type="text",
        name="text",
        placeholder="Ask a follow-up question",
        aria_label="Follow-up question",
        autocomplete="off",
        required=True,
        maxlength=MAX_QUESTION,
    )
    row = el("div.ask", box, el("button.button", "Ask"))
    return el("form.stack", row, el("output"), id="ask", data_clear=True, **action("ask"))
