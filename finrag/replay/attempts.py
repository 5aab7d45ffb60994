"""One case as it was asked, and which of its spans are judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from finrag.replay.cases import Case
from finrag.replay.targets import Reply
from finrag_evals import Episode
from finrag_evals.episode import ToolCall
from finrag_evals.spans import Span, episodes_from_spans, root_of
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.payloads import answer_in


@dataclass(frozen=True, slots=True)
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
    reply: Reply | None = None
    app_spans: tuple[Span, ...] = ()

    @property
    def returned_contexts(self) -> bool:
        return bool(self.reply and self.reply.passages)

    @property
    def lacks_calls(self) -> bool:
        """Whether the case expects tool calls, and the target's reply lists none."""
        return bool(self.case.tools and self.reply and not self.reply.tool_calls)

    def spans(self) -> Sequence[Span]:
        """The spans to judge: the app's, unless it returned its contexts or they show no search, model or tool."""
        traced = None if self.returned_contexts else self._traced()
        if not traced:
            return self.own_spans
        root = root_of(self.own_spans)
        returned_calls = () if traced.tool_calls else (span for span in self.own_spans if span is not root)
        return (self._root(), *self.app_spans, *returned_calls)

    def traced_calls(self) -> tuple[ToolCall, ...]:
        """The tool calls in the app's own spans, even if those are not the ones that are judged."""
        return traced.tool_calls if (traced := self._traced()) else ()

    def _traced(self) -> Episode | None:
        episodes = episodes_from_spans([self._root(), *self.app_spans]) if self.app_spans else []
        return next((one for one in episodes if one.hops or one.steps or one.tool_calls), None)

    def _root(self) -> Span:
        """The root as an ordinary span, where that loses nothing.

        A declared answer marks a trace as finrag's own, which is not checked for the attributes that an app's
        provider may have dropped.
        """
        root = root_of(self.own_spans)
        if not (reply := self.reply) or reply.citations or not reply.answer or answer_in(root.output) != reply.answer:
            return root
        return replace(root, attributes={key: value for key, value in root.attributes.items() if key != keys.REFUSED})
