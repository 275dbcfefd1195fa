"""The one tool loop: ask, answer tool calls, check each sentence, and allow one mending turn."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from glassboard.explain.answer import Sentence, ToolCall
from glassboard.explain.checker import sentences
from glassboard.explain.checker.judge import Checker
from glassboard.explain.checker.scene import Scene
from glassboard.explain.checker.words import about_chess
from glassboard.explain.llm import prompt, tags, tools
from glassboard.explain.llm.chat import NONSENSE, Call, Chat, Message, WriterFailed

TOOL_TURNS = 3
CALLS_A_TURN = 4
MAX_SENTENCES = 12
MAX_CHARACTERS = 4000

_MARKUP = re.compile(r"^(?:#+ .*|[-•*] +|\d\) +|\d\. +(?=\**[A-Z][a-z]{2}))|[*`]")
_NOT_PROSE = re.compile(r"[{}<>|]|https?:|www\.|\w_\w|\b[Tt]he tool\b")
_LEANING = re.compile(r"(?:This|That) (?!move)|In this case")
_RETRACTION = re.compile(rf"{prompt.SKIP}|[\"“]|not\b|n't\b")
"""A small model "mends" by quoting the objection or denying a thing that the reader never saw."""
_ENDED = re.compile(r"[.!?][\"'”’)]*$")
_NUMBERED = re.compile(r"^\W*(\d+)[).:]\s*(?:\d\) )?(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Progress:
    """The LLM's work so far."""

    status: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    mended: int = 0
    dropped: int = 0
    failure: str = ""
    drafts: list[Sentence] = field(default_factory=list)
    """Every sentence as first written, with its verdict. Not for showing."""


def write(chat: Chat, brief: prompt.Brief) -> Generator[Progress, None, None]:
    """Each state replaces the one before. A failure is a state too, so it can leave a worker."""
    return Loop(chat, brief, prompt.opening(brief), tools.SCHEMAS).run()


class Loop:
    def __init__(
        self, chat: Chat, brief: prompt.Brief, messages: list[Message], schemas: list[Message]
    ) -> None:
        self._chat, self._game, self._messages, self._schemas = chat, brief.game, messages, schemas
        self._scene = Scene(brief.game, brief.rollout)
        self._state = Progress()

    def run(self) -> Generator[Progress, None, None]:
        try:
            yield from self.draft()
        except WriterFailed as error:
            yield Progress(tool_calls=self._state.tool_calls, failure=str(error))
            return
        drafts, failure = self._state.drafts, ""
        mends: dict[int, str] = {}
        if not all(sentence.ok for sentence in drafts):
            yield self._now(status="Mending what the board contradicts…")
            try:
                mends = self._mend()
            except WriterFailed as error:
                failure = str(error)
        # A mended sentence changes what the next one refers to, so all are checked again.
        checker = Checker(self._scene)
        final = [
            checker.check(mends.get(index, draft.sentence)) if draft.ok or index in mends else draft
            for index, draft in enumerate(drafts)
        ]
        shown = _shown(final)
        dropped = len(final) - len(_kept(final))
        if not shown:
            failure = failure or ("The checker dropped all that it wrote." if dropped else NONSENSE)
        mended = sum(sentence.sentence in mends.values() for sentence in shown)
        yield self._now(status="", sentences=shown, mended=mended, dropped=dropped, failure=failure)

    def draft(self) -> Iterator[Progress]:
        """The turns up to the model's first answer."""
        for turn in range(TOOL_TURNS + 1):
            yield self._now(status="Writing…")
            checker, calls, drafts = Checker(self._scene), [], list[Sentence]()
            said: list[str] = []
            with closing(self._turn(said, last=turn == TOOL_TURNS)) as items:
                for item in items:
                    if isinstance(item, Call):
                        calls.append(item)
                    elif any(item == draft.sentence for draft in drafts):
                        break  # It has begun to repeat itself.
                    else:
                        drafts = [*drafts, checker.check(item)]
                        yield self._now(drafts=drafts, sentences=_shown(drafts))
                    if len(drafts) == MAX_SENTENCES or len(calls) == CALLS_A_TURN:
                        break
            self._messages.append({"role": "assistant", "content": "".join(said).strip()})
            if not calls or turn == TOOL_TURNS:
                return
            # What it said on the way to a tool was not its answer.
            yield self._now(drafts=[], sentences=[], tool_calls=self._answer(calls))

    def _now(self, **changes: object) -> Progress:
        self._state = replace(self._state, **changes)  # type: ignore[arg-type]
        return self._state

    def _turn(self, said: list[str], *, last: bool) -> Generator[str | Call, None, None]:
        """One turn as whole sentences and calls. Its raw text collects in `said`."""
        rest = ""
        with closing(self._pieces(last=last)) as pieces:
            for piece in pieces:
                if isinstance(piece, Call):
                    yield piece
                    continue
                said.append(piece)
                ended, rest = sentences.take(rest + piece)
                yield from filter(None, map(_prose, ended))
        *ended, tail = sentences.split(rest) or [""]
        # A last sentence with no stop was cut off.
        yield from filter(None, map(_prose, [*ended, tail if _ENDED.search(tail) else ""]))

    def _pieces(self, *, last: bool) -> Generator[str | Call, None, None]:
        room = MAX_CHARACTERS
        with closing(self._chat.reply(self._messages, self._schemas, last=last)) as reply:
            for piece in tags.untagged(reply):
                yield piece if isinstance(piece, Call) else piece[:room]
                if isinstance(piece, str) and (room := room - len(piece)) <= 0:
                    return

    def _answer(self, calls: list[Call]) -> list[ToolCall]:
        answers = [tools.run(self._game, call) for call in calls]
        self._messages[-1]["tool_calls"] = [_echo(call) for call in calls]
        self._messages += [
            {"role": "tool", "tool_call_id": call.id, "content": answer.result}
            for call, answer in zip(calls, answers, strict=True)
        ]
        return self._state.tool_calls + answers

    def _mend(self) -> dict[int, str]:
        """Replacements by the index of the draft, leaving out any that say a thing twice."""
        drafts = self._state.drafts
        failed = [index for index, draft in enumerate(drafts) if not draft.ok]
        self._messages.append(prompt.mending([drafts[index] for index in failed]))
        text = "".join(piece for piece in self._pieces(last=True) if isinstance(piece, str))
        self._messages.append({"role": "assistant", "content": text})
        lines = dict(reversed(_NUMBERED.findall(text))) or {"1": text}
        mends: dict[int, str] = {}
        for number, index in enumerate(failed, 1):
            written = sentences.split(lines.get(str(number), ""))[:1]
            new = _prose("".join(written))
            known = [*mends.values(), *(draft.sentence for draft in drafts)]
            usable = _ENDED.search(new) and about_chess(new) and not _RETRACTION.search(new)
            if usable and new not in known:
                mends[index] = new
        return mends


def _prose(sentence: str) -> str:
    """A sentence without Markdown; empty for a heading, link, code, scrap or talk of tools."""
    plain = _MARKUP.sub("", sentence).strip()
    scrap = not _ENDED.search(plain) and (len(plain.split()) < 5 or plain.endswith(":"))
    return "" if scrap or _NOT_PROSE.search(plain) or not re.search("[a-z]", plain) else plain


def _kept(checked: list[Sentence]) -> list[Sentence]:
    """The sentences that passed, less any "This means..." that has lost what it leant on."""
    kept: list[Sentence] = []
    lost = False
    for sentence in checked:
        lost = not sentence.ok or (lost and bool(_LEANING.match(sentence.sentence)))
        kept += [] if lost else [sentence]
    return kept


def _shown(checked: list[Sentence]) -> list[Sentence]:
    """Nothing is shown until some sentence is about chess at all."""
    kept = _kept(checked)
    return kept if any(about_chess(sentence.sentence) for sentence in kept) else []


def _echo(call: Call) -> Message:
    """A call as it goes back into the conversation, where servers insist on valid JSON."""
    try:
        arguments = call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        arguments = "{}"
    echo = {
        "id": call.id,
        "type": "function",
        "function": {"name": call.name, "arguments": arguments},
    }
    return echo | ({"extra_content": call.extra} if call.extra else {})
