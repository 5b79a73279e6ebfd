"""What `predict`, `explore` and `evaluate` ask of a model."""

from collections.abc import Sequence

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.data.marked_events import Event
from tcsnb.models.hardware import Hardware
from tcsnb.store.progress import Progress, no_progress
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution

Query = tuple[Event, str]  # with the name of a dimension


class Predictor:
    def distributions(
        self, queries: Sequence[Query], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        raise NotImplementedError

    def predict(
        self,
        events: Sequence[Event],
        hardware: Hardware,
        dimensions: Sequence[str] = MAIN_DIMENSIONS,
        progress: Progress = no_progress,
    ) -> list[dict[str, Distribution]]:
        """Each event's distribution in each dimension."""
        queries = [(event.closed, name) for event in events for name in dimensions]
        answers = iter(self.distributions(queries, hardware, progress))
        return [{name: next(answers) for name in dimensions} for _ in events]

    def predict_labelled(
        self, items: Sequence[LabelledEvent], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        """Each item's distribution in its own dimension."""
        return self.distributions(
            [(item.event, item.dimension) for item in items], hardware, progress
        )

    def precast(self, hardware: Hardware) -> None:
        """Cast its weights once, for a model that will be asked many times."""
