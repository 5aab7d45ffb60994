"""One case as it was asked, and which of its spans are judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from finrag.replay.cases import Case
from finrag.replay.targets import TargetReply
from finrag_evals import Episode
from finrag_evals.spans import Span, episodes_from_spans, root_of
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.payloads import answer_in


@dataclass(frozen=True)
class Attempt:
    """One case, asked. If the system failed, the spans say so too.

    `own_spans` are finrag's: the root, and the engine's work or what a target's `reply` says of its work.
    `app_spans` are those that an instrumented target made itself.
    """

    case: Case
    trace_id: str
    own_spans: tuple[Span, ...]
    started: datetime
    seconds: float
    error: str | None
    reply: TargetReply | None = None
    app_spans: tuple[Span, ...] = ()

    @property
    def returned_contexts(self) -> bool:
        return bool(self.reply and self.reply.passages)

    @property
    def needs_spans(self) -> bool:
        """Whether only spans can show what the case asks about: its tokens, or calls that the reply does not list."""
        lacks_calls = self.case.tools and self.reply and not self.reply.tool_calls
        return bool(lacks_calls or self.case.budget_tokens is not None)

    @property
    def spans(self) -> Sequence[Span]:
        """The spans to judge: the app's, unless it returned its contexts, or they show no work or cannot be read."""
        if self.returned_contexts or not self.traced or self.traced.unreadable:
            return self.own_spans
        root = root_of(self.own_spans)
        returned_calls = () if self.traced.tool_calls else (span for span in self.own_spans if span is not root)
        return (self._root(), *self.app_spans, *returned_calls)

    @cached_property
    def traced(self) -> Episode | None:
        """What the app's own spans show, if that is a search, a model or a tool, or if they cannot be read."""
        try:
            episodes = episodes_from_spans([self._root(), *self.app_spans]) if self.app_spans else []
        except Exception as error:  # As in the annotate job, odd spans must not stop the other traces.
            return Episode("", "", unreadable=f"Reading them raised {type(error).__name__}.")
        return next((one for one in episodes if one.hops or one.steps or one.tool_calls or one.unreadable), None)

    def _root(self) -> Span:
        """The root as an ordinary span, where that loses nothing.

        A declared answer marks a trace as finrag's own, which is not checked for the attributes that an app's
        provider may have dropped.
        """
        root = root_of(self.own_spans)
        if not (reply := self.reply) or reply.citations or not reply.answer or answer_in(root.output) != reply.answer:
            return root
        return replace(root, attributes={key: value for key, value in root.attributes.items() if key != keys.REFUSED})
