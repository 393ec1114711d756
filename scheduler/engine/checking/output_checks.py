"""The preventive checks of what a run wrote, before it is published or becomes a version."""

from collections.abc import Callable, Sequence

from scheduler.core.checks import CheckResult, Inspection
from scheduler.core.units import counted
from scheduler.engine.background import Background
from scheduler.engine.checking.checker import Checker
from scheduler.execution.outputs import OutputError, Outputs, in_words

#: Given the results, or None after a cancel, and why the run has failed if it has.
OnChecked = Callable[[list[CheckResult] | None, str | None], None]


class OutputChecks:
    """Results are kept beside the run before anything follows from them, for a successor."""

    def __init__(
        self, checker: Checker, background: Background, outputs: Outputs, then: OnChecked
    ) -> None:
        self._checker = checker
        self._background = background
        self._outputs = outputs
        self._then = then
        self._is_cancelled = False
        self._cancel_checks: Callable[[], None] = lambda: None

    def begin(self, inspections: Sequence[Inspection]) -> None:
        def go_on(earlier: list[CheckResult] | str | None) -> None:
            if isinstance(earlier, str):
                self._then([], earlier)
            elif earlier is not None:
                self._then(earlier, _failure(earlier))
            elif self._is_cancelled:
                self._then(None, None)
            else:
                staged = self._outputs.staged_paths()
                self._cancel_checks = self._checker.check(inspections, self._keep, staged)

        self._background.do(self._prepare, go_on)

    def cancel(self) -> None:
        self._is_cancelled = True
        self._cancel_checks()

    def _prepare(self) -> list[CheckResult] | str | None:
        """What an earlier leader found, or why there is nothing to check."""
        try:
            if (earlier := self._outputs.kept_results()) is None:
                self._outputs.verify()
        except (OutputError, OSError) as error:
            return in_words(error)
        return earlier

    def _keep(self, results: list[CheckResult] | None) -> None:
        def keep(results: list[CheckResult]) -> str | None:
            try:
                self._outputs.keep_results(results)
            except OSError as error:
                return in_words(error)
            return _failure(results)

        if results is None:
            self._then(None, None)
        else:
            self._background.do(lambda: keep(results), lambda problem: self._then(results, problem))


def _failure(results: Sequence[CheckResult]) -> str | None:
    if not (grave := [result for result in results if result.is_grave]):
        return None
    more = f" (and {counted(len(grave) - 1, 'more check')})" if grave[1:] else ""
    return grave[0].sentence + more
