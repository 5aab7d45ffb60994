"""Calls of a calculator or of a tool that runs code. Their results are no evidence: only their operands can be."""

import ast
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.records.fields import Role, is_just_a_period, read_key
from finrag_evals.literals import syntax_of
from finrag_evals.tools.arguments import fields_of, is_sql, read_request

LONGEST_CODE = 20_000

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")
_YEAR = lexicon.pattern("year")
_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)")
_AS_PYTHON = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": ""})
_COUNTS = lexicon.pattern("count_of_results")


@lru_cache(maxsize=256)
def operands_of(tool: str, arguments: str) -> tuple[Decimal, ...] | None:
    """The numbers that a call computes with, without their signs. None if it is no calculation."""
    fields = fields_of(arguments)
    if any(is_sql(text) for _, text in fields):
        return None
    if in_code := [number for _, text in fields for number in _numbers_in_code(text)]:
        return tuple(dict.fromkeys(in_code))
    numbers = [abs(Decimal(text)) for name, text in fields if _NUMBER.fullmatch(text) and _is_an_operand(name, text)]
    if len(numbers) > 1 and not read_request(tool, arguments).companies:
        return tuple(dict.fromkeys(numbers))
    return None


def _is_an_operand(name: str, text: str) -> bool:
    role = read_key(name).role
    dates = role in (Role.PERIOD, Role.START) and (len(text) < 3 or is_just_a_period(text))
    return not (dates or role is Role.IGNORED or _COUNTS.fullmatch(name) or (not name and _YEAR.fullmatch(text)))


def _numbers_in_code(text: str) -> Iterator[Decimal]:
    """The numbers of an expression or a program that does arithmetic. A year counts only as an operand."""
    if len(text) > LONGEST_CODE or is_just_a_period(text) or not any(map(str.isdigit, text)):
        return
    source = text.strip().translate(_AS_PYTHON)
    if not any(map(str.isalpha, source)):
        source = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), source)
    nodes = syntax_of(source)
    sides = [side for node in nodes if isinstance(node, ast.BinOp) for side in (node.left, node.right)]
    is_a_name = len(nodes) < 9 and "-" in source and " " not in source and any(map(str.isalpha, source))
    adds_up = any(isinstance(node, ast.Name) and node.id in ("sum", "mean", "average") for node in nodes)
    for node in nodes if (sides or adds_up) and not is_a_name else ():
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            number = Decimal(repr(node.value).removesuffix(".0"))
            yield from [number] if number.is_finite() and (node in sides or not _YEAR.fullmatch(str(number))) else ()
