"""The public surface as lines of text, and the ways in which one surface can break another.

A line is a fact, such as `finrag.errors.InputError.exit_code = 2`, or something that is called, with its parameters:
`finrag_evals.check(answer, contexts=)`. An `=` marks an optional one. No line says where a class is defined.

Run as a script, it prints the surface of whichever finrag is on the path. The names come from docs/architecture.md.
"""

import dataclasses
import enum
import importlib
import inspect
import os
import typing

import typer
from pydantic import AliasChoices, BaseModel

from finrag.cli.app import build_app
from finrag.settings import Settings
from finrag_evals import EVALUATORS
from finrag_evals.figures import check_figures
from tests.manual.pages import Page, names_in
from tests.release.annotated import annotation_keys

PROTOCOLS = {"__call__", "__enter__", "__exit__", "__getitem__", "__iter__", "__len__"}


def describe():
    os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
    public = {
        f"{module}.{name}": getattr(importlib.import_module(module), name)
        for modules, names in Page("docs/architecture.md").table("Module")
        for module in names_in(modules)
        for name in names_in(names)
    }
    lines = [line for path, thing in public.items() for line in describe_name(path, thing, public)]
    lines += returned("finrag_evals.figures.check_figures -> ", typing.get_type_hints(check_figures)["return"])
    lines += [f"evaluator {evaluator.__name__}" for evaluator in EVALUATORS]
    lines += [*describe_command("finrag", typer.main.get_command(build_app())), *settings(), *annotation_keys()]
    return sorted(set(lines))


def describe_name(path, thing, public):
    yield path
    if inspect.isfunction(thing):
        yield call(path, thing)
    elif inspect.isclass(thing):
        if issubclass(thing, BaseModel):
            named = [name + "=" * (not field.is_required()) for name, field in thing.model_fields.items()]
            yield f"{path}({', '.join(['*', *named])})"
        elif not issubclass(thing, (enum.Enum, Exception)):
            yield call(path, thing)
        yield from members(f"{path}.", thing)
        names = {base: name for name, base in public.items() if inspect.isclass(base)}
        for base in {base for own in own_classes(thing) for base in own.__bases__} - {object}:
            if base in names or not is_ours(base):
                yield f"{path} is a {names.get(base, base.__name__)}"


def is_ours(cls):
    return cls.__module__.startswith(("finrag", "tests"))


def own_classes(cls):
    return [base for base in cls.__mro__ if is_ours(base)]


def fields_of(cls):
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls) if not field.name.startswith("_")]
    return list(cls.model_fields if issubclass(cls, BaseModel) else getattr(cls, "_fields", ()))


def members(prefix, cls):
    """Fields, properties, methods, constants and the values of an enum. A field may become a property."""
    yield from (prefix + name for name in fields_of(cls))
    if issubclass(cls, enum.Enum):
        yield from (f"{prefix}{member.name} = {member.value!r}" for member in cls)
    names = {name for own in own_classes(cls) for name in vars(own) if not name.startswith("_") or name in PROTOCOLS}
    for name in names - {*fields_of(cls), *getattr(cls, "__members__", ()), "model_config", "model_post_init"}:
        member = getattr(cls, name)
        yield prefix + name
        if inspect.isroutine(member) and callable(member):
            yield call(prefix + name, member)
        elif type(member) is int:
            yield f"{prefix}{name} = {member}"


def returned(prefix, hint):
    """What can be read from a value of this type, and from its fields in turn."""
    for inner in typing.get_args(hint):
        yield from returned(prefix, inner)
    if inspect.isclass(hint) and is_ours(hint):
        yield from members(prefix, hint)
        hints = typing.get_type_hints(hint)
        for name in fields_of(hint):
            if f"{name}." not in prefix:
                yield from returned(f"{prefix}{name}.", hints[name])


def call(path, function):
    words = []
    for one in inspect.signature(function).parameters.values():
        if one.kind is one.KEYWORD_ONLY and not {"*", "*args"} & set(words):
            words.append("*")
        name = {one.VAR_POSITIONAL: "*args", one.VAR_KEYWORD: "**kwargs", one.POSITIONAL_ONLY: "_"}.get(one.kind)
        words.append((name or one.name) + "=" * (one.default is not one.empty))
    return f"{path}({', '.join(word for word in words if word not in ('self', 'cls'))})"


def describe_command(path, command):
    """A command is called with its arguments by position and its flags by name."""
    arguments, flags = [], []
    for one in command.params:
        optional = "=" * (not one.required)
        if one.param_type_name == "argument":
            arguments.append(one.name + optional)
            names = [one.name]
        else:
            names = [*one.opts, *one.secondary_opts]
            flags += [name + optional for name in names]
            yield from (f"{path} {name} takes {'no' if one.is_flag else 'a'} value" for name in names)
        if one.multiple or one.nargs == -1:
            yield f"{path} {names[0]} repeats"
    yield f"{path}({', '.join([*arguments, '*', *sorted(flags)])})"
    for name, child in getattr(command, "commands", {}).items():
        yield from describe_command(f"{path} {name}", child)


def settings():
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias
        variables = (
            alias.choices if isinstance(alias, AliasChoices) else [alias or Settings.model_config["env_prefix"] + name]
        )
        yield from (f"setting {name} is read from {variable.upper()}" for variable in variables)
        if typing.get_origin(field.annotation) is typing.Literal:
            yield from (f"setting {name} may be {choice}" for choice in typing.get_args(field.annotation))


def breaks(old, new):
    """What a program that was written against `old` can no longer count on."""
    calls = dict(map(parse_call, filter(is_call, new)))
    found = []
    for line in sorted(set(old) - set(new)):
        path, words = parse_call(line) if is_call(line) else (line, None)
        if words is None or path not in calls:
            found.append(f"{path} is gone")
        else:
            found += [f"{path}: {problem}" for problem in call_breaks(words, calls[path])]
    return found


def is_call(line):
    return line.endswith(")")


def parse_call(line):
    path, _, words = line[:-1].partition("(")
    return path, words.split(", ") if words else []


def call_breaks(old, new):
    old_names, new_names = ([word.rstrip("=") for word in words if word != "*"] for words in (old, new))
    yield from (f"{name} is gone" for name in old_names if name not in new_names)
    if positional(new)[: len(positional(old))] != positional(old):
        yield f"the positional parameters were {', '.join(positional(old))}"
    yield from (f"{word} is now required" for word in new if word[0] != "*" and word[-1] != "=" and word not in old)


def positional(words):
    end = next((at + (word == "*args") for at, word in enumerate(words) if word[0] == "*"), len(words))
    return [word.rstrip("=") for word in words[:end]]


if __name__ == "__main__":
    print(*describe(), sep="\n")
