"""Which objective each task takes."""

from tcsnb.models.classifier import Classifier
from tcsnb.tasks.kinds import CHOICE, Examples
from tcsnb.training.classification import Classification, MultipleChoice
from tcsnb.training.objective import Objective


def make_objective(classifier: Classifier, examples: Examples) -> Objective:
    kind = MultipleChoice if examples.task == CHOICE else Classification
    return kind(classifier.model, classifier.tokenize(examples.rows), examples.labels)
