"""Which kind of classifier each task takes."""

from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.event_classifier import EventClassifier, SubeventClassifier
from tcsnb.finetuning.model import Classifier, MultipleChoiceClassifier, open_for_task
from tcsnb.tasks.definitions import Task

_BY_ROWS = {
    "options": MultipleChoiceClassifier,
    "events": EventClassifier,
    "subevents": SubeventClassifier,
}


def start_classifier(
    task: Task,
    model: str | Path,
    max_length: int,
    seed: int,
    answer_form: str = "written",
    new_pooler: bool = False,
    entailment_head: bool = False,
    shared_prefix: bool = False,
) -> Classifier:
    """`model` with a head for `task`, ready to be fine-tuned."""
    if task.has_candidates:
        return Answerer.start(
            model, max_length, seed, answer_form, new_pooler, entailment_head, task, shared_prefix
        )
    if answer_form != "written":
        raise UserError(f"answer_form is for MC-TACO's format. For {task.name}, leave it written.")
    if entailment_head or shared_prefix:
        switch = "entailment_head" if entailment_head else "shared_prefix"
        raise UserError(f"{switch} is for MC-TACO's format. For {task.name}, leave it off.")
    kind = _BY_ROWS[task.classifier]
    return kind(*open_for_task(model, task, max_length, seed, new_pooler))
