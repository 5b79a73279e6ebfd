"""A user's function as a model: marked sentences in, a distribution for each dimension out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError, located
from tcsnb.models.hardware import Hardware
from tcsnb.models.predictor import Predictor, Query
from tcsnb.store.model_names import model_title
from tcsnb.store.progress import Progress, no_progress
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.temporal.given import flat, read_distributions


@dataclass
class FunctionModel(Predictor):
    function: Callable[[list[str]], Any]

    def distributions(
        self, queries: Sequence[Query], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        found = self._call([event.marked for event, _ in queries])
        for event, name in queries:
            if name not in found[event.marked]:
                title = model_title(self.function)
                raise UserError(f"The function {title} gave no {name} for {event.marked!r:.80}.")
        return [found[event.marked][name] for event, name in queries]

    def predict(
        self,
        events: Sequence[Event],
        hardware: Hardware,
        dimensions: Sequence[str] = MAIN_DIMENSIONS,
        progress: Progress = no_progress,
    ) -> list[dict[str, Distribution]]:
        """A dimension that the function leaves out has no answer."""
        found = self._call([event.marked for event in events])
        return [{n: found[e.marked].get(n) or flat(n) for n in dimensions} for e in events]

    def _call(self, sentences: list[str]) -> dict[str, dict[str, Distribution]]:
        distinct = list(dict.fromkeys(sentences))
        returned = self.function([*distinct]) if distinct else []
        with located(f"The function {model_title(self.function)}"):
            if isinstance(returned, Mapping | str) or not hasattr(returned, "__iter__"):
                raise UserError(f"it returned a {type(returned).__name__}, and not a list.")
            if len(returned := [*returned]) != len(distinct):
                raise UserError(
                    f"it returned {len(returned)} results for {len(distinct)} sentences."
                )
            return dict(zip(distinct, map(read_distributions, returned), strict=True))
