"""Calls of a calculator or of a tool that runs code. Their results are no evidence: only their operands can be."""

import ast
import builtins
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.records.fields import Role, is_just_a_period, read_key, spaced
from finrag_evals.span_values import syntax_of
from finrag_evals.tools.arguments import fields_of, is_sql, read_request

LONGEST_CODE = 20_000

_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d+)?(?:e[+-]?\d\d?)?")
_YEAR = lexicon.pattern("year")
_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)")
_AS_PYTHON = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": ""})
_COUNTS = lexicon.pattern("count_of_results")
_CALCULATOR = lexicon.pattern("calculator_name")
_CODE = lexicon.pattern("code_field")


@lru_cache(maxsize=256)
def operands_of(tool: str, arguments: str) -> tuple[Decimal, ...] | None:
    """The numbers that a call computes with, without their signs. None if it is no calculation.

    Page numbers and ids are numbers too, so the name of the tool or of the argument must say that it computes.
    """
    fields, computes = fields_of(arguments), bool(_CALCULATOR.search(spaced(tool)))
    if any(is_sql(text) for _, text in fields):
        return None
    code = (text for name, text in fields if computes or not name or _CODE.fullmatch(spaced(name)))
    if in_code := [number for text in code for number in _numbers_in_code(text)]:
        return tuple(dict.fromkeys(in_code))
    numbers = [abs(Decimal(text)) for name, text in fields if _NUMBER.fullmatch(text) and _is_an_operand(name, text)]
    is_of_numbers = computes and len(numbers) > 1 and not read_request(tool, arguments).companies
    return tuple(dict.fromkeys(numbers)) if is_of_numbers else None


def _is_an_operand(name: str, text: str) -> bool:
    role = read_key(name).role
    dates = role in (Role.PERIOD, Role.START) and (len(text) < 3 or is_just_a_period(text))
    return not (dates or role is Role.IGNORED or _COUNTS.fullmatch(name) or (not name and _YEAR.fullmatch(text)))


def _numbers_in_code(text: str) -> list[Decimal]:
    """The numbers of an expression, or of a program that fetches nothing. A year counts only as an operand."""
    if len(text) > LONGEST_CODE or is_just_a_period(text) or not any(map(str.isdigit, text)):
        return []
    source = text.strip().translate(_AS_PYTHON)
    if not any(map(str.isalpha, source)):
        source = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), source)
    nodes = syntax_of(source)
    is_a_name = len(nodes) < 9 and "-" in source and " " not in source and any(map(str.isalpha, source))
    if is_a_name or _fetches(nodes) or not any(isinstance(node, ast.BinOp | ast.Call | ast.Assign) for node in nodes):
        return []
    sides = {side for node in nodes if isinstance(node, ast.BinOp) for side in (node.left, node.right)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and type(node.value) in (int, float))
    written = ((node, repr(node.value).removesuffix(".0")) for node in constants)
    return [
        Decimal(text)
        for node, text in written
        if _NUMBER.fullmatch(text) and (node in sides or not _YEAR.fullmatch(text))
    ]


def _fetches(nodes: Sequence[ast.AST]) -> bool:
    """Whether code hands a name, such as a ticker or a file's, to a function that is not Python's own."""
    calls = (node for node in nodes if isinstance(node, ast.Call))
    foreign = (call for call in calls if not (isinstance(call.func, ast.Name) and hasattr(builtins, call.func.id)))
    given = (value for call in foreign for value in (*call.args, *(keyword.value for keyword in call.keywords)))
    return any(isinstance(value, ast.Constant) and isinstance(value.value, str) for value in given)
