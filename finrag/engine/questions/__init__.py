"""A question's text, read into what it asks for."""

from finrag.engine.questions.events import Event
from finrag.engine.questions.parser import parse_question
from finrag.engine.questions.request import Goal, Kind, Metric, Request
from finrag.engine.questions.terms import Term, term_of

__all__ = ["Event", "Goal", "Kind", "Metric", "Request", "Term", "parse_question", "term_of"]
