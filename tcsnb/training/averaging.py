"""The mean of the weights over the last steps of a training."""

from typing import Any

from torch import Tensor, nn


class WeightAverage:
    def __init__(self, model: nn.Module, steps: int, share: float) -> None:
        self._weights = [weight.detach() for weight in model.parameters() if weight.requires_grad]
        self._first_step = steps - round(share * steps)
        self._means: list[Tensor] = []

    def add(self, step: int) -> None:
        """Take in the weights as they are after `step`, which counts from 0."""
        if step == self._first_step:
            self._means = [weight.clone() for weight in self._weights]
        elif step > self._first_step:
            for mean, weight in zip(self._means, self._weights, strict=True):
                mean.lerp_(weight, 1 / (step - self._first_step + 1))

    def put_in_place(self) -> None:
        for mean, weight in zip(self._means, self._weights, strict=False):
            weight.copy_(mean)

    def state_dict(self) -> dict[str, Any]:
        return {"means": self._means}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        means: list[Tensor] = state["means"]
        self._means = [mean.to(self._weights[0].device) for mean in means]
