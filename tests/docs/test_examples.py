"""The commands and job files in every page are ones that sched takes."""

import re
import shlex
import shutil

import click
import pytest

from scheduler.cli.main import sched
from tests.docs.pages import DOCS, PAGES, ROOT, WALKS, blocks, name_of, prose

WRITTEN = [page for page in PAGES if page.name != "commands.md"]
_TYPED = re.compile(r"(?:^|^\$ |^ +|\| |\$\()(sched .*)", re.MULTILINE)
_SHELL_SIGNS = ("|", "||", "&&", "&", ";", ">", ">>", ")")


def words_of(line):
    lexer = shlex.shlex(re.sub(r"\$\([^)]*\)", "x", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = [*lexer, ";"]
    return words[1 : min(words.index(sign) for sign in _SHELL_SIGNS if sign in words)]


def find(words):
    """The command that the words begin with, and the rest of them."""
    command, rest = sched, words[2:] if words[:1] == ["-C"] else words
    while isinstance(command, click.Group) and rest and re.fullmatch(r"[a-z][a-z-]*", rest[0]):
        command, rest = command.get_command(click.Context(command), rest[0]), rest[1:]
        assert command, f"sched {' '.join(words)}"
    return command, rest


@pytest.mark.parametrize("page", WRITTEN, ids=name_of)
def test_each_line_that_is_typed_parses(page):
    for block in blocks(page, "sh", "console", "text"):
        for line in _TYPED.findall(block.text.replace("\\\n", "")):
            command, rest = find(words_of(line))
            command.make_context(line, rest, click.Context(sched, **sched.context_settings))


@pytest.mark.parametrize("page", WRITTEN, ids=name_of)
def test_each_command_and_flag_in_the_prose_exists(page):
    for quoted in re.findall(r"`sched ([^`]*)`", prose(page)):
        command, rest = find(quoted.partition(" -- ")[0].split())
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in rest if re.match(r"--?\w", word)} <= known | {"--help"}, quoted


@pytest.mark.sqlite_only
def test_each_job_file_applies_and_each_template_loads(project):
    shutil.copytree(ROOT / "examples/sql/models", project.root / "models")
    project.write("vars.yaml", "stage: test")
    project.define({}, connections={"wh": {"url": "duckdb:///wh.duckdb"}})
    for page in set(DOCS.glob("*.md")).difference(WALKS):
        for block in blocks(page, "yaml"):
            path = block.file_name or f"{page.stem}.yaml"
            project.write(path, block.text)
            if template := re.fullmatch(r"job_templates/(\w+)/template.yaml", path):
                project.write(f"job_templates/{template[1]}/fetch.sh", "")
                project.sched("templates", template[1])
            else:
                project.sched("apply", path, "--vars", "vars.yaml", "--dry-run")
