"""JSON and Python literals, wherever they stand in a passage."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from finrag_core.records.nodes import MOST_FAILURES, Document, Node, RecordNode, Scalar, character_offsets, escaped

_START = re.compile(
    r"""\{\s*+(?:["']|\d++\s*+:|Timestamp\()|\[\s*+(?:\[\s*+["'\d]|(?:[A-Z]\w*+)?[({]\s*+[\w"'])|(?m:^)\((?=["']|\d{4},\s)"""
)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:{}\[\]"]++')
_PYTHON_TOKEN = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"|(?P<open>[(\[{])|(?P<close>[)\]}])""")
_ESCAPE = re.compile(r"(?i)\\ud[89ab]..\\u....|\\(?:(?-i:U).{8}|u....|x..|.)")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_DECODER = json.JSONDecoder(
    object_pairs_hook=RecordNode, parse_float=str, parse_int=str, parse_constant=str, strict=False
)


def find_literals(text: str) -> Iterator[Document]:
    """Yield each object or list. One that the end of the passage cuts off is read as far as its last whole value."""
    position = failures = 0
    while failures < MOST_FAILURES and (opening := _START.search(text, position)):
        start = opening.start()
        if document := _parse(text, start):
            yield document
        failures += document is None
        position = document.end if document else start + 1


def _parse(text: str, start: int) -> Document | None:
    try:
        try:
            return _json(text, start)
        except ValueError:
            end, closers = _extent(text, start)
            source = text[start:end] + closers
            return Document(_Python(source, start).root, start, end)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _json(text: str, start: int) -> Document:
    """The parser gives no offsets, but its keys and values come in the order of the text's tokens."""
    value, end = _DECODER.raw_decode(text, start)
    tokens = _JSON_TOKEN.finditer(text, start, end)

    def placed(value: Any) -> Node:
        if isinstance(value, RecordNode):
            return RecordNode([(key, placed(field)) for key, field in value.fields if next(tokens)])
        if isinstance(value, list):
            return list(map(placed, value))
        token = next(tokens)
        quote = token[0].startswith('"')
        return escaped(
            value if isinstance(value, str) else "", text, token.start() + quote, token.end() - quote, _ESCAPE
        )

    return Document(placed(value), start, end)


def _extent(text: str, start: int) -> tuple[int, str]:
    """Where the bracket at `start` closes or, if it never does, the last comma and the brackets open there."""
    open_: list[str] = []
    cut = start, ""
    position = start
    for token in _PYTHON_TOKEN.finditer(text, start):
        if (comma := text.rfind(",", position, token.start())) >= 0:
            cut = comma, "".join(reversed(open_))
        position = token.end()
        if token["open"]:
            open_.append(_CLOSERS[token[0]])
        elif token["close"] and open_.pop() != token[0]:
            break
        if not open_ or len(open_) > _DEEPEST:
            return token.end(), ""
    return cut


_DEEPEST = 100


class _Python:
    """Parses without running anything. A call such as `Decimal("1.5")` stands for its argument."""

    def __init__(self, source: str, offset: int) -> None:
        self._source, self._offset = source, offset
        self._characters = character_offsets(source)
        self._lines = [0, *accumulate(map(len, source.encode(errors="replace").splitlines(keepends=True)))]
        with warnings.catch_warnings(action="ignore"):
            self.root = self._node(ast.parse(source, mode="eval").body)

    def _node(self, node: ast.expr) -> Node:
        match node:
            case ast.Dict(keys, values):
                names = [self._node(key) if key else None for key in keys]
                texts = [name.text if isinstance(name, Scalar) else "" for name in names]
                return RecordNode(list(zip(texts, map(self._node, values), strict=True)))
            case ast.List(members) | ast.Tuple(members) | ast.Set(members):
                return list(map(self._node, members))
            case ast.Call(_, [ast.Constant(int(year)), ast.Constant(int(month)), ast.Constant(int(day)), *_]):
                return self._scalar(node, f"{year}-{month:02}-{day:02}")
            case ast.Call(_, [argument, *_]):
                return self._node(argument)
            case ast.Call(_, [], keywords):
                return RecordNode([(keyword.arg or "", self._node(keyword.value)) for keyword in keywords])
            case ast.Constant(str(value)):
                return self._scalar(node, value, quoted=True)
            case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
                return self._scalar(node, None)
            case ast.Constant() | ast.Name():
                return self._scalar(node, "")
        raise ValueError("not a literal")

    def _scalar(self, node: ast.expr, value: str | None, quoted: bool = False) -> Scalar:
        start = self._characters[self._lines[node.lineno - 1] + node.col_offset] + quoted
        end = self._characters[self._lines[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)] - quoted
        found = escaped(self._source[start:end] if value is None else value, self._source, start, end, _ESCAPE)
        return found.shifted(self._offset)
