"""Stopping a process at an exact step of a run, without any hook in the product.

The harness arms a step by making a file of its name. The first process to get there renames the
file to say who it is, and stops itself. The keeper loads this, with only the standard library.
"""

import functools
import os
import select
import signal
import time
from collections.abc import Callable
from importlib import import_module
from typing import Literal, NamedTuple

Role = Literal["scheduler", "worker", "keeper"]

#: Every process of a trial has the trial's folder in this variable.
TRIAL = "TRIAL"


class Step(NamedTuple):
    role: Role
    when: Literal["before", "after"]
    #: Below `scheduler`, each as MODULE:FUNCTION, with spaces between them.
    functions: str


_LAUNCH = "execution.local:LocalExecutor.start"
_LAUNCH_OR_SEND = f"{_LAUNCH} execution.workers.dispatcher:Dispatcher.start"

#: In the order in which a run passes them.
STEPS = {
    "request-read": Step("scheduler", "after", "engine.requests.handler:RequestHandler.take"),
    "chosen": Step("scheduler", "after", "core.board:Board.start"),
    "recorded": Step("scheduler", "before", _LAUNCH_OR_SEND),
    "sent": Step("scheduler", "after", _LAUNCH_OR_SEND),
    "offer-heard": Step("worker", "before", "store.claims:claim"),
    "offer-taken": Step("worker", "before", _LAUNCH),
    "handed-over": Step("worker", "after", _LAUNCH),
    "received": Step("keeper", "before", "execution.start_records:StartRecords.claim"),
    "claimed": Step("keeper", "after", "execution.start_records:StartRecords.claim"),
    "spawned": Step("keeper", "after", "execution.spawning:Spawner.spawn"),
    "noted": Step("keeper", "after", "execution.start_records:StartRecords.note_leader"),
    "exited": Step("keeper", "before", "execution.live:LiveFolder.write_result"),
    "result-written": Step("keeper", "after", "execution.live:LiveFolder.write_result"),
    "reporting": Step("worker", "before", "store.claims:report"),
    "reported": Step("worker", "after", "store.claims:report"),
    "result-heard": Step("scheduler", "before", "engine.running.runner:Runner._finish"),
    "checked": Step("scheduler", "before", "execution.outputs:Outputs.keep_results"),
    "checks-kept": Step("scheduler", "after", "execution.outputs:Outputs.keep_results"),
    "staged": Step("scheduler", "before", "execution.outputs:Outputs._record_intent"),
    "intent-recorded": Step("scheduler", "after", "execution.outputs:Outputs._record_intent"),
    "renamed": Step("scheduler", "after", "execution.outputs:_move_into_place"),
    "published": Step("scheduler", "before", "engine.running.finishing:Finishing._fingerprint"),
    "fingerprinted": Step("scheduler", "after", "core.board:Board.finish"),
    "committed": Step("scheduler", "before", "execution.outputs:Outputs.forget"),
    "half-tidied": Step("scheduler", "after", "execution.outputs:Outputs.forget"),
}


def rig(role: Role) -> None:
    """Make this process stop at those of its steps that are armed, and its keepers too."""
    for name, step in STEPS.items():
        for place in step.functions.split() if step.role == role else ():
            module, path = place.split(":")
            *classes, function = path.split(".")
            owner = functools.reduce(getattr, classes, import_module(f"scheduler.{module}"))
            setattr(owner, function, _stopping(name, getattr(owner, function)))
    if role != "keeper":
        from scheduler.execution import keeper_process

        rigging = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as steps; "
        keeper_process._BOOTSTRAP = f"{rigging}steps.rig('keeper'); {keeper_process._BOOTSTRAP}"


def _stopping(name: str, function: Callable[..., object]) -> Callable[..., object]:
    trap, when = f"{os.environ[TRIAL]}/traps/{name}", STEPS[name].when

    def stop_if_armed() -> None:
        try:
            os.rename(trap, f"{trap}.{os.getpid()}")
        except FileNotFoundError:
            return
        signal.raise_signal(signal.SIGSTOP)

    @functools.wraps(function)
    def stopping(*arguments: object, **keywords: object) -> object:
        if when == "before":
            stop_if_armed()
        result = function(*arguments, **keywords)
        if when == "after":
            stop_if_armed()
        return result

    return stopping


def _sleep(seconds: float) -> None:
    select.select([], [], [], seconds)


if "FAKETIME_DONT_FAKE_MONOTONIC" in os.environ:
    # In that mode libfaketime 0.9.10 fails the call that Python sleeps with. This is done on
    # import, before any library has bound the function.
    time.sleep = _sleep  # type: ignore[assignment]
