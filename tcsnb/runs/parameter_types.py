"""The named types of parameters, which both a plan and a running notebook check.

They have names because papermill overlooks a parameter whose annotation holds a quote or a `|`.
"""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

Fraction = Annotated[float, Field(ge=0, le=1)]

AnswerForm = Literal["written", "normalized", "rounded", "canonical", "one_range", "augmented"]
DataSplit = Literal["dev", "test"]
EnsembleMethod = Literal["majority", "mean_probability"]
PaperTable = Literal[
    "kimura_table3",
    "kimura_table4",
    "kimura_table5",
    "kimura_table6",
    "kimura_table7",
    "kimura_table8",
    "kimura_table9",
    "kimura_table10",
    "kimura_table11",
    "kimura_table12",
    "kimura_table13",
    "tacolm_table2",
    "tacolm_table3",
    "tacolm_table4",
]
Precision = Literal["auto", "fp32", "bf16", "fp16"]
PretrainingObjective = Literal["tacolm", "naive"]
Projection = Literal["t-SNE", "UMAP", "PCA"]
TargetRule = Literal["release", "paper", "hard"]
Ties = Literal["no", "yes", "first"]

NUMBERS: dict[str, Any] = {
    "Fraction": Fraction,
    "NonNegativeFloat": NonNegativeFloat,
    "NonNegativeInt": NonNegativeInt,
    "PositiveFloat": PositiveFloat,
    "PositiveInt": PositiveInt,
}
CHOICES: dict[str, Any] = {
    name: kind for name, kind in globals().items() if getattr(kind, "__origin__", None) is Literal
}
