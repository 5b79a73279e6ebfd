"""What the terminal shows while runs are done: a line for each event, and those under way."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.process import Outcome
from tcsnb.store.progress import in_notebook

_LINE_SECONDS = 30


class RunTracker:
    def __init__(self, pending: Iterable[PlannedRun]) -> None:
        self.unsettled: dict[str, PlannedRun] = {}
        for run in pending:
            self.unsettled.setdefault(run.id, run)  # two steps may be the same run
        self.outcomes: dict[str, Outcome] = {}
        self._total, self._last_line = len(self.unsettled), time.monotonic()
        # In a notebook, plain lines: Rich's widget would leave nothing in an exported page.
        self._console = Console(
            stderr=not in_notebook(),
            force_terminal=False if in_notebook() else None,  # a kernel sets FORCE_COLOR
            force_jupyter=False,
            soft_wrap=True,
            markup=False,
            highlight=False,
        )
        self._live = Live(console=self._console, transient=True, redirect_stdout=False)
        self.say = self._console.print

    @contextmanager
    def shown(self, if_interrupted: str) -> Iterator[None]:
        with self._live:
            try:
                yield
            except KeyboardInterrupt:
                self.say(f"Interrupted. {if_interrupted}")
                raise

    def settle(self, run: PlannedRun, outcome: Outcome) -> None:
        self.outcomes[run.id] = outcome
        del self.unsettled[run.id]
        place = f"[{len(self.outcomes)}/{self._total}]"
        self.say(f"{place} {run.name} {outcome.state} {outcome.message}")

    def must_wait(self, run: PlannedRun) -> bool:
        return any(upstream.id in self.unsettled for upstream in run.upstream)

    def blocked(self, run: PlannedRun) -> Outcome | None:
        """Its outcome, if a run that it needs has ended without finishing."""
        ended = (self.outcomes[u.id] for u in run.upstream if u.id in self.outcomes)
        lost = next((outcome for outcome in ended if outcome.state != "finished"), None)
        return lost and Outcome(run.name, "blocked", run.folder, f"by {lost.name}")

    def update(self, lines: Iterable[str]) -> None:
        status = "\n".join(lines)
        self._live.update(Text(status))
        due = time.monotonic() - self._last_line >= _LINE_SECONDS
        if status and due and not self._console.is_terminal:
            self.say(status)
            self._last_line = time.monotonic()
