"""Which kind of classifier each task takes."""

from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.models.answerer import Answerer
from tcsnb.models.classifier import Chooser, Classifier, open_for_task
from tcsnb.models.event_classifier import EventClassifier, SubeventClassifier
from tcsnb.tasks.kinds import CHOICE, HIEVE, Task


def start_classifier(
    task: Task,
    model: str | Path,
    max_length: int,
    seed: int,
    answer_form: str = "written",
    new_pooler: bool = False,
    entailment_head: bool = False,
) -> Classifier:
    """`model` with a head for `task`, ready to be fine-tuned."""
    if task.judges_answers:
        return Answerer.start(
            model, max_length, seed, answer_form, new_pooler, entailment_head, task
        )
    if answer_form != "written":
        raise UserError(f"answer_form is for MC-TACO's format. For {task.name}, leave it written.")
    if entailment_head:
        raise UserError(f"entailment_head is for MC-TACO's format. For {task.name}, leave it off.")
    kind = {CHOICE: Chooser, HIEVE: SubeventClassifier}.get(task, EventClassifier)
    return kind(*open_for_task(model, task, max_length, seed, new_pooler))
