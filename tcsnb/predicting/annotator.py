"""The models behind `annotate`, loaded once for any number of texts."""

from collections.abc import Iterator
from pathlib import Path

from tcsnb.models.hardware import choose_hardware
from tcsnb.predicting.annotation import AnnotatedEvent, Annotation
from tcsnb.prompting.predictors import load_predictor
from tcsnb.store.model_names import TAGGER
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tagger.model import Tagger
from tcsnb.tagger.whole_text import tag_text


class Annotator:
    """A model that cannot find events is asked about those that the default tagger finds."""

    def __init__(self, model: str | Path, device: str, progress: Progress = no_progress) -> None:
        self._hardware, self._progress = choose_hardware(device), progress
        self._model = load_predictor(model)
        self._tagger = self._model if isinstance(self._model, Tagger) else Tagger.load(TAGGER)

    def __call__(self, text: str) -> Annotation:
        return Annotation(text, [*self.events(text)])

    def events(self, text: str) -> Iterator[AnnotatedEvent]:
        for part in tag_text(self._tagger, text, self._hardware, self._progress):
            found = [each.distributions for each in part]
            if part and self._model is not self._tagger:
                found = self._model.predict([each.event for each in part], self._hardware)
            for (event, at, _), said in zip(part, found, strict=True):
                yield AnnotatedEvent(event.text, event.word, said, at + event.start, at + event.end)
