"""Listing job templates, and what they add to `register`."""

from pathlib import Path

import click

from scheduler.cli import context, options, output
from scheduler.core.errors import RefusedError
from scheduler.core.units import printable
from scheduler.operations.definitions import template_files, templates
from scheduler.operations.definitions.template_files import DATASET_KINDS, Setting, Template


def _complete(ctx: click.Context, _: click.Parameter, begun: str) -> list[str]:
    try:
        with ctx.scope(cleanup=False):
            root = context.own_root()
    except (RefusedError, OSError):
        root = Path.cwd()
    return [name for name in template_files.folders(root) if name.startswith(begun)]


@options.command("templates", "sched templates", "sched templates http-download")
@click.argument("name", required=False, shell_complete=_complete)
@options.as_json
def templates_command(name: str | None, as_json: bool) -> None:
    """With a NAME, explains its settings. A workspace adds its own in job_templates/NAME/."""
    root = context.own_root()
    found = [template_files.find(root, name)] if name else template_files.every(root)
    if as_json:
        output.json(found)
    elif name:
        _explain(found[0])
    else:
        rows = [(t.name, " ".join(s.name for s in t.settings), t.description) for t in found]
        output.table(("TEMPLATE", "SETTINGS", "DESCRIPTION"), rows)


def flags(function: options.F) -> options.F:
    """--template and --set."""
    template = click.option(
        "--template",
        metavar="NAME",
        help="Start from one of `sched templates`, which gives the command.",
        shell_complete=_complete,
    )
    settings = click.option(
        "--set", "settings", multiple=True, metavar="K=V", help="A template's setting. Repeatable."
    )
    return template(settings(function))


def _explain(template: Template) -> None:
    output.say(f"{output.bold(printable(template.name))}: {printable(template.description)}")
    needs = template.needs
    output.facts(
        [
            ("Inputs", DATASET_KINDS.get(needs.get("inputs", ""))),
            ("Outputs", DATASET_KINDS.get(needs.get("outputs", ""))),
            ("Connection", "that of its tables, or --connection" if "connection" in needs else ""),
            ("Sets", {key: str(value) for key, value in template.job.items()}),
            ("Folder", None if template.built_in else template.folder),
            ("Example", template.example),
        ]
    )
    if template.settings:
        output.say()
        rows = [(setting.name, _default(setting), setting.help) for setting in template.settings]
        output.table(("SETTING", "DEFAULT", "MEANING"), rows)


def _default(setting: Setting) -> str:
    if setting.required:
        return "(required)"
    if setting.starter and not setting.default:
        return f"{templates.LOGIC_FOLDER}/JOB{Path(setting.starter).suffix}"
    return setting.default
