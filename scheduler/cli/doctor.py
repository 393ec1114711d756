"""`sched doctor`."""

import click

from scheduler.cli import context, options, output
from scheduler.core.units import counted
from scheduler.server.api import doctor


@options.command("doctor", "sched doctor")
@options.as_json
def doctor_command(as_json: bool) -> None:
    """It changes nothing, works when the store does not, and exits 1 if it finds a problem."""
    diagnosis = context.ask(doctor.doctor)
    if as_json:
        output.json(diagnosis)
    else:
        findings = diagnosis.findings
        rows = ((f.subject, f.state, f"{f.text} {f.remedy or ''}".strip()) for f in findings)
        output.table(("SUBJECT", "STATE", "FINDING"), rows)
        states = [each.state for each in findings]
        problems, warnings = (counted(states.count(s), s) for s in ("problem", "warning"))
        output.say(f"\n{problems} and {warnings}.")
    if not diagnosis.ok:
        raise click.exceptions.Exit(1)
