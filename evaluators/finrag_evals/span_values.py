"""The values that spans hold as text: JSON, and the reprs that Python libraries record in its place."""

import ast
import json
import re
import warnings
from typing import Any

LONGEST_REPR = 500_000

_REPR = re.compile(r"""\s*(?:[\[{(]|[A-Z][\w.]*\(\s*\w+=|(?P<fields>[a-z_]\w*=(?:['"\[{]|\S+ [a-z_]\w*=)))""")
_STRING = r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
_NO_PYTHON = re.compile(
    rf"(?P<string>{_STRING})|<[\w.]+: (?P<member>{_STRING})>|<[^<>]*>|(?P<gap>(?<=[^,(\s]) (?=\w+=))"
)


def parse_json(value: Any) -> Any:
    """The object or list that a text encodes; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def parse_literal(value: Any) -> Any:
    """The same, also for a text that was encoded twice, and for a repr such as `Message(role='user', text='Hi')`.

    An object becomes a dict of its fields, with its class as `type`. Nothing is run.
    """
    if not isinstance(value, str):
        return value
    try:
        if value.lstrip()[:1] in ("{", "[", '"'):
            parsed = json.loads(value)
            return parse_literal(parsed) if isinstance(parsed, str) else parsed
    except (ValueError, RecursionError):
        pass
    if len(value) > LONGEST_REPR or not (opening := _REPR.match(value)):
        return value
    source = _NO_PYTHON.sub(_as_python, value.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _evaluated(ast.parse(f"dict({source})" if opening["fields"] else source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return value
    return parsed if isinstance(parsed, dict | list) else value


def syntax_of(code: str) -> list[ast.AST]:
    """Every node of some Python code, the outermost first, or none if it is no such code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def unquoted(text: str) -> str:
    """A text without the quotes and escapes that it got by being encoded as JSON."""
    try:
        return unquoted(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        return text


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _as_python(found: re.Match[str]) -> str:
    """An enum's member stands for its value, and any other object in angle brackets for None."""
    return found["string"] or found["member"] or ("," if found["gap"] else "None")


def _evaluated(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), positional, keywords) if keywords or not positional:
            fields = {str(keyword.arg).lstrip("_"): _evaluated(keyword.value) for keyword in keywords}
            return fields if name == "dict" else {"type": name} | fields
        case ast.Call(_, [first, *_]):
            return _evaluated(first)
        case ast.Attribute(attr=name):
            return name
        case ast.Dict(names, values):
            return {
                str(name and _evaluated(name)): _evaluated(value) for name, value in zip(names, values, strict=True)
            }
        case ast.List(members) | ast.Tuple(members) | ast.Set(members):
            return list(map(_evaluated, members))
    return ast.literal_eval(node)
