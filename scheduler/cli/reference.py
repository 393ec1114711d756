"""Prints the command reference, from the commands' own help. `make docs` runs it."""

from collections.abc import Iterator

import click

from scheduler.cli.main import sched

_INTRODUCTION = """\
# Command reference

This page is made from `sched COMMAND --help` by `make docs`.
"""


def reference() -> str:
    root = click.Context(sched, info_name="sched", terminal_width=100, **sched.context_settings)
    return "\n".join([_INTRODUCTION, *_sections(root)])


def _sections(ctx: click.Context) -> Iterator[str]:
    command = ctx.command
    if ctx.parent is None or not isinstance(command, click.Group):
        yield f"## {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n"
    if isinstance(command, click.Group):
        for name in command.list_commands(ctx):
            if child := command.get_command(ctx, name):
                yield from _sections(click.Context(child, ctx, name))


if __name__ == "__main__":
    print(reference(), end="")
