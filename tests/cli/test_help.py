import shlex

import click
import pytest

from scheduler.cli.main import sched


def commands(group=sched, words=("sched",)):
    ctx = click.Context(group)
    for name in group.list_commands(ctx):
        command = group.get_command(ctx, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


COMMANDS = dict(commands())


@pytest.mark.parametrize("words", COMMANDS)
def test_every_command_has_help_with_an_example_that_it_accepts(words):
    command = COMMANDS[words]
    assert command.help
    assert all(option.help for option in command.params if isinstance(option, click.Option))
    root = click.Context(sched, **sched.context_settings)  # click keeps the first --help it makes
    shown = command.get_help(click.Context(command, root)).partition("Example:")[2].splitlines()
    examples = [line.strip() for line in shown if line.strip().startswith(words)]
    assert examples
    for example in examples:
        typed = example.removeprefix(words).split(" | ")[0].split(" > jobs")[0]
        command.make_context(words, shlex.split(typed), root)


def test_every_command_that_reports_takes_json():
    without = {w for w, c in COMMANDS.items() if not any("--json" in p.opts for p in c.params)}
    assert without == {"sched demo", "sched up", "sched worker"}


def test_a_misspelt_command_gets_the_nearest_one(project):
    assert 'Did you mean "status"?' in project.sched("stauts", code=2).stderr
    assert 'Did you mean "up"?' in project.sched("start", code=2).stderr


def test_the_shell_completes_commands_jobs_and_datasets(chain):
    def completions(line):
        env = {"_SCHED_COMPLETE": "bash_complete", "COMP_WORDS": line}
        printed = chain.sched(env=env | {"COMP_CWORD": str(line.count(" "))}).stdout
        return [entry.removeprefix("plain,") for entry in printed.split()]

    assert completions("sched rer") == ["rerun"]
    assert completions("sched rerun e") == ["eu/sum"]
    assert completions("sched show r") == ["raw.csv", "report"]
    assert completions("sched set clean --when m") == ["manual"]
