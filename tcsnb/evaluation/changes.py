"""Scores before and after a training, as a run's metrics."""

from collections.abc import Iterable, Mapping
from typing import Any


def change_metrics(scores: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """From a comparison of two models: `SET.SCORE.MODEL` and `SET.SCORE.change`, with intervals."""
    metrics: dict[str, Any] = {"intervals": {}}
    for each in scores:
        for score, interval in each["intervals"].items():
            found = {each["model"]: (each[score], interval)}
            if change := each["differences"].get(score):
                found["change"] = change["difference"], change["interval"]
            of_set = metrics.setdefault(each["set"], {"values": each["events"]})
            for name, (value, bounds) in found.items():
                of_set.setdefault(score, {})[name] = float(value)
                metrics["intervals"][f"{each['set']}.{score}.{name}"] = bounds
    return metrics
