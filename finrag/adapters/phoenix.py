"""finrag's metrics as evaluators for Phoenix's `run_experiment`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from finrag.adapters.chat_json import read_messages
from finrag.adapters.metrics import NAMES, episode_of, measure, require_metric
from finrag.errors import InputError
from finrag.files.answers import OTHER_NAMES as ANSWER_NAMES
from finrag.replay import Case
from finrag.replay.datasets import OTHER_NAMES
from finrag.replay.targets import TargetReply, read_reply
from finrag.settings import read_settings
from finrag_evals import Episode, Gold
from finrag_evals.episode import Turn

__all__ = ["evaluators"]

Fields = Mapping[str, Any] | None
InputMapping = Mapping[str, str | Callable[[Mapping[str, Any]], Any]]

_PARTS = ("input", "output", "expected", "metadata")
_GOLD_FIELDS = ("expect_refusal", "evidence", "hops")
_MAPPED = ("question", "history", "answer", "contexts", "citations", "expected", *_GOLD_FIELDS)
_QUESTION_KEYS = ("question", *OTHER_NAMES["question"], "messages")
_ANSWER_KEYS = ("answer", *ANSWER_NAMES["answer"], "messages")
_EXPECTED_KEYS = ("expected", *OTHER_NAMES["expected"], "output", "messages")


def evaluators(
    *names: str, risk_threshold: float | None = None, input_mapping: InputMapping | None = None
) -> dict[str, Callable[..., dict[str, Any]]]:
    """The named metrics, or all. The task returns what a replay's target does, or Phoenix's `output` or `messages`.

    `risk_threshold` overrides the setting of that name. `input_mapping` says where a field is if it has no usual key:
    by a path, as in `{"question": "input.ticket.text"}`, or by a function of a mapping that holds `input`, `output`,
    `expected` and `metadata`.
    """
    mapping = input_mapping or {}
    for field, source in mapping.items():
        if field not in _MAPPED:
            raise InputError(f"input_mapping has no field {field!r}. It has: {', '.join(_MAPPED)}.")
        if isinstance(source, str) and _steps(source)[0] not in _PARTS:
            raise InputError(f"The path {source!r} in input_mapping must start with one of: {', '.join(_PARTS)}.")
    threshold = read_settings(risk_threshold=risk_threshold).risk_threshold
    return {name: _evaluator(require_metric(name), threshold, mapping) for name in names or NAMES}


def _evaluator(name: str, risk_threshold: float | None, mapping: InputMapping) -> Callable[..., dict[str, Any]]:
    # Phoenix binds arguments by these names.
    def evaluate(input: Fields, output: Any, expected: Fields = None, metadata: Fields = None) -> dict[str, Any]:
        found = measure(name, _episode(input or {}, output, expected or {}, metadata or {}, mapping), risk_threshold)
        said = {"label": found.label, "score": found.score, "explanation": found.explanation}
        return {key: value for key, value in said.items() if value is not None} | {"metadata": dict(found.metadata)}

    return evaluate


def _episode(
    input: Mapping[str, Any],
    output: Any,
    expected: Mapping[str, Any],
    metadata: Mapping[str, Any],
    mapping: InputMapping,
) -> Episode:
    parts = {"input": input, "output": output, "expected": expected, "metadata": metadata}
    mapped = {
        field: _follow(source, parts) if isinstance(source, str) else source(parts) for field, source in mapping.items()
    }
    question, history = _conversation(mapped.get("question", input), mapped.get("history", input.get("messages")))
    reply = _reply(output, mapped)
    gold = _gold(
        question, _last_said(mapped.get("expected", expected), _EXPECTED_KEYS), {**metadata, **expected, **mapped}
    )
    return replace(episode_of(question, reply.answer, reply.passages, gold, reply.citations), history=history)


def _conversation(asked: Any, earlier: Any) -> tuple[str, tuple[Turn, ...]]:
    """The question, and the turns before it. Of a list of messages, the user's last is the question."""
    asked = _unwrapped(asked, _QUESTION_KEYS)
    turns = read_messages(earlier) or []
    if (messages := read_messages(asked)) is not None:
        while messages and messages[-1].role != "user":
            messages.pop()
        asked = messages[-1].content if messages else None
        if not turns or turns[: len(messages)] == messages:
            turns = messages
    if not asked or isinstance(asked, Mapping):
        raise InputError(
            'The example\'s input needs a "question", an "input" or "messages" with one from the user. '
            "Name any other key in input_mapping."
        )
    question = str(asked)
    return question, tuple(turns[:-1] if turns[-1:] == [Turn("user", question)] else turns)


def _reply(output: Any, mapped: Mapping[str, Any]) -> TargetReply:
    fields = {**(output if isinstance(output, Mapping) else {}), **mapped}
    answer = _last_said(mapped.get("answer", output), _ANSWER_KEYS)
    return read_reply(fields if answer is None else fields | {"answer": answer})


def _last_said(value: Any, keys: tuple[str, ...]) -> Any:
    """What stands under the first of the keys or, if that is messages, the assistant's last. None if there is none."""
    value = _unwrapped(value, keys)
    if (messages := read_messages(value)) is not None:
        return messages[-1].content if messages and messages[-1].role == "assistant" else None
    return None if isinstance(value, Mapping) else value


def _unwrapped(value: Any, keys: tuple[str, ...]) -> Any:
    while isinstance(value, Mapping) and (key := next((key for key in keys if value.get(key) is not None), None)):
        value = value[key]
    return value


def _steps(path: str) -> list[str]:
    return path.replace("[", ".").replace("]", "").split(".")


def _follow(path: str, value: Any) -> Any:
    """The value at a path such as `output.choices[0].message`. A path that leads nowhere is an error."""
    try:
        for step in _steps(path):
            value = value[step] if isinstance(value, Mapping) else value[int(step)]
    except (LookupError, TypeError, ValueError):
        raise InputError(f"There is nothing at {path!r}, which input_mapping names.") from None
    return value


def _gold(question: str, answer: Any, fields: Mapping[str, Any]) -> Gold:
    """Read as a golden case is. A rubric stands in where the example has no answer, which a case must have."""
    given = {name: fields.get(name) for name in _GOLD_FIELDS} | {"expected": answer}
    known = {name: value for name, value in given.items() if value is not None}
    return Case.model_validate({"question": question, "rubric": "none", **known}).gold
