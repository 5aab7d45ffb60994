"""What the manual names exists: files, headings, commands, flags, settings, limits and the public surface."""

import ast
import importlib
import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
import typer

from finrag.cli.app import build_app
from finrag.engine.pipeline import LONGEST_QUESTION
from finrag.files.records import MAX_FILE_BYTES
from finrag.filings.file_limits import MAX_PAGES, MAX_PDF_BYTES, MAX_TEXT_BYTES
from finrag.settings import Settings
from finrag_evals.figures import limits
from tests.manual.pages import PAGES, ROOT, SHELLS, Page, finrag_lines, names_in

SETTINGS, ARCHITECTURE = Page("docs/settings.md"), Page("docs/architecture.md")
SURFACE = {names_in(module)[0]: names_in(names) for module, names in ARCHITECTURE.table("Module")}
OTHER_PROGRAMS_FLAGS = {"--finrag-trace", "--force-ocr", "--junitxml", "--lf", "--update"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def program():
    return typer.main.get_command(build_app())


def find_command(command, words):
    """The command that the first words name, and the words that are left."""
    if words and words[0] in getattr(command, "commands", ()):
        return find_command(command.commands[words[0]], words[1:])
    return command, words


def every_command(command):
    yield command
    for child in getattr(command, "commands", {}).values():
        yield from every_command(child)


def flags_of(command):
    return {"--help", *(flag for one in command.params for flag in (*one.opts, *one.secondary_opts))}


def flags_in(text):
    return set(re.findall(r"(?<!\S)--[a-z][\w-]*", text))


@each_page
def test_links_and_anchors_resolve(page):
    for link in map(urlsplit, page.links):
        if not link.scheme:
            target = page.path.parent / unquote(link.path) if link.path else page.path
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in Page(str(target)).anchors, link.geturl()


def test_the_readme_leads_to_every_page():
    assert {page.name for page in PAGES if page.name.startswith("docs/")} <= set(Page("README.md").links)


@each_page
def test_commands_parse(page, program):
    for _, block in page.blocks(*SHELLS, "yaml"):
        for words in finrag_lines(block):
            command, rest = find_command(program, words)
            assert command is not program, words
            assert not (hasattr(command, "commands") and rest and not rest[0].startswith("-")), words
            command.make_context("finrag", rest)


@each_page
def test_commands_and_flags_in_the_prose_exist(page, program):
    any_flag = {flag for command in every_command(program) for flag in flags_of(command)}
    for text in page.quoted:
        if text.startswith("finrag "):
            command, rest = find_command(program, text.split()[1:])
            assert command is not program or rest[0].startswith("-"), text
            assert flags_in(text) <= flags_of(command), text
        elif text.startswith("--"):
            assert flags_in(text) <= any_flag | OTHER_PROGRAMS_FLAGS, text


def test_every_command_is_in_the_manual_and_explains_each_parameter(program):
    manual = "".join(page.path.read_text("utf-8") for page in PAGES)
    assert [name for name in program.commands if f"finrag {name}" not in manual] == []
    for command in every_command(program):
        assert command.help, command.name
        assert [one.name for one in command.params if not one.help] == [], command.name


def test_every_setting_is_listed_with_its_default():
    listed = {name: default for names, default, _ in SETTINGS.table("Setting") for name in names_in(names)}
    assert listed.keys() == Settings.model_fields.keys()
    for name, default in listed.items():
        if default.startswith("`"):
            assert default.strip("`") == str(Settings.model_fields[name].default).lower(), name


@each_page
def test_variables_and_settings_files_name_real_settings(page):
    variables = set(re.findall(r"\bFINRAG_([A-Z_]+)", page.path.read_text("utf-8"))) - {"TEST_HOME"}
    assert {name.lower() for name in variables} <= Settings.model_fields.keys()
    for _, block in page.blocks("toml"):
        values = tomllib.loads(block)
        if block.startswith("# finrag.toml"):
            assert Settings(**values).model_fields_set >= values.keys()


@pytest.mark.parametrize(
    "limit",
    [
        f"{MAX_PDF_BYTES // 2**20} MB and {MAX_PAGES:,} pages",
        f"{MAX_TEXT_BYTES // 2**20} MB",
        f"{MAX_FILE_BYTES // 10**9} GB",
        f"{LONGEST_QUESTION:,} characters",
        f"{limits.MAX_ANSWER_CHARACTERS:,} characters and {limits.MAX_CLAIMS} figures",
        f"{limits.MAX_QUESTION_CHARACTERS:,} characters",
        f"{limits.MAX_PASSAGE_CHARACTERS:,} characters",
    ],
)
def test_each_limit_is_stated(limit):
    assert any(row[1].startswith(limit) for row in SETTINGS.table("Input"))


@pytest.mark.parametrize("module", SURFACE)
def test_the_public_surface_imports(module, monkeypatch):
    monkeypatch.setenv("DEEPEVAL_TELEMETRY_OPT_OUT", "1")
    imported = importlib.import_module(module)
    assert [name for name in SURFACE[module] if not hasattr(imported, name)] == []


@each_page
def test_snippets_import_only_the_public_surface(page):
    for _, code in page.blocks("python"):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("finrag"):
                assert {alias.name for alias in node.names} <= set(SURFACE.get(node.module, ())), node.module
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("finrag") for alias in node.names)


def test_each_stored_format_has_a_fixture_that_a_test_opens():
    for *_, cell in ARCHITECTURE.table("What"):
        fixture = ROOT / names_in(cell)[0]
        assert fixture.is_file()
        assert any(fixture.name in test.read_text("utf-8") for test in fixture.parent.glob("test_*.py")), fixture
