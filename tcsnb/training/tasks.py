"""A fine-tuning's objective, from its classifier and its examples."""

from tcsnb.models.classifier import Classifier
from tcsnb.models.freezing import freeze
from tcsnb.tasks.kinds import Examples
from tcsnb.training.adversarial import Adversarial
from tcsnb.training.classification import Classification
from tcsnb.training.objective import Objective


def make_objective(
    classifier: Classifier, examples: Examples, frozen_layers: int = 0, noise: float = 0.0
) -> Objective:
    freeze(classifier.model, frozen_layers)
    given = classifier.model, classifier.tokenize(examples.rows), examples.labels
    return Adversarial(*given, noise, frozen_layers) if noise else Classification(*given)
