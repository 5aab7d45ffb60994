"""Code that a model writes into its reply for an agent to run, read as a request for a tool."""

import ast
import builtins
import re

from finrag_evals.span_values import syntax_of
from finrag_evals.spans.messages import ToolRequest

CODE = "code"
"""The name of the tool that runs it, and the id of any request that is made in it."""

_BLOCK = re.compile(r"(?s)(?:```(?:py|python|tool_code)[ \t]*\n|<code>)(.+?)(?:```|</code>|\Z)")


def code_in(reply: str) -> tuple[ToolRequest, ...]:
    """Code that does no more than call one function with given values is a request for that function."""
    if not (blocks := _BLOCK.findall(reply)):
        return ()
    nodes = syntax_of(code := blocks[-1].strip())
    calls = [node for node in nodes if isinstance(node, ast.Call) and not hasattr(builtins, _name(node))]
    if len(calls) == 1 and _name(calls[0]) and not any(isinstance(node, ast.BinOp) for node in nodes):
        try:
            positional = [ast.literal_eval(value) for value in calls[0].args]
            named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in calls[0].keywords}
        except (ValueError, TypeError):
            pass
        else:
            return (ToolRequest(_name(calls[0]), {"args": positional, "kwargs": named}, CODE),)
    return (ToolRequest(CODE, code, CODE),)


def _name(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""
