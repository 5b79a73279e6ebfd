"""Choosing among mined tuples: what is held out, what is trained on, and with what weight."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tcsnb.errors import UserError, suggest
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS

HELD_OUT_PER_LABEL = 60
MAX_HELD_OUT_SHARE = 0.2  # of a label's tuples
MAX_WEIGHT = 6.0  # about the largest in the authors' release
_LABEL = ["dimension", "value"]


def hold_out(tuples: pd.DataFrame, per_label: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of a file's index, rows to train on, and up to `per_label` a label from other documents.

    No seed is involved, so every model trained on a file has the same held-out tuples.
    """
    # A corpus in one or two long files has no documents to speak of; sentences stand in.
    sizes = tuples.groupby("document")["value"].transform("size")
    keys = tuples.document.where(sizes <= max(20, len(tuples) // 20), tuples.sentence)
    main = tuples[_LABEL].assign(key=keys)[tuples.dimension.isin(MAIN_DIMENSIONS)]
    held_keys: set[int] = set()
    held_rows: list[int] = []
    # Rare labels choose first, as their documents bring plenty of the common ones along.
    for _, rows in sorted(main.groupby(_LABEL, observed=True), key=lambda group: len(group[1])):
        wanted = min(per_label, int(len(rows) * MAX_HELD_OUT_SHARE))
        ranked = rows.assign(new=~rows.key.isin(held_keys)).sort_values(
            ["new", "key"], kind="stable"
        )
        held_keys.update(ranked.key[:wanted].tolist())
        held_rows += ranked.index[:wanted].tolist()
    return tuples[~keys.isin(held_keys)], tuples.loc[sorted(held_rows)]


def with_labels(tuples: pd.DataFrame, dimension: str, labels: Sequence[str]) -> pd.DataFrame:
    """The tuples of these labels, in their order. Each label must have some."""
    if dimension not in MAIN_DIMENSIONS:
        raise UserError(f"No dimension {dimension!r}.{suggest(dimension, MAIN_DIMENSIONS)}")
    own = tuples[tuples.dimension == dimension]
    for label in labels or [""]:
        if not (own.value == label).any():
            raise UserError(
                f"No tuple has the {dimension} {label!r}.{suggest(label, {*own.value})}"
            )
    return pd.concat([own[own.value == label] for label in dict.fromkeys(labels)])


def down_sample(
    tuples: pd.DataFrame,
    seed: int,
    *,
    per_label: int | None = None,
    per_dimension: int | None = None,
    per_auxiliary: int | None = None,
) -> pd.DataFrame:
    """A random choice of at most so many tuples of each label, and then of each dimension."""
    kept = tuples.sample(frac=1, random_state=seed)
    if per_label is not None:
        kept = kept.groupby(_LABEL, observed=True).head(per_label).sample(frac=1, random_state=seed)
    main_limit = np.inf if per_dimension is None else per_dimension
    auxiliary_limit = main_limit if per_auxiliary is None else per_auxiliary
    limits = np.where(kept.dimension.isin(MAIN_DIMENSIONS), main_limit, auxiliary_limit)
    return kept[kept.groupby("dimension", observed=True).cumcount() < limits]


def label_weights(tuples: pd.DataFrame) -> dict[tuple[str, str], float]:
    """Weights under which the labels of a dimension count alike, but for the very rarest."""
    counts = Counter(zip(tuples.dimension, tuples.value, strict=True))
    totals, labels = Counter(tuples.dimension), Counter(dimension for dimension, _ in counts)
    return {
        (dimension, value): min(totals[dimension] / labels[dimension] / count, MAX_WEIGHT)
        for (dimension, value), count in counts.items()
    }
