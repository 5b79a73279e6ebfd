"""The papers' tables as data. Figures are percentages, as printed."""

from dataclasses import dataclass, field, replace
from itertools import product


@dataclass(frozen=True)
class Measure:
    metric: str  # its name in metrics.json
    heading: str
    step: str | None = None  # where it is read from, if it describes a row and is not its score


@dataclass(frozen=True)
class Row:
    step: str | None  # the step of the table's plan that repeats it; None if nothing can
    label: str
    figures: tuple[float, ...] = ()  # one for each measure; none if our copy of the paper lost them
    cross_validation: tuple[float, ...] = ()
    cell: dict[str, str] = field(default_factory=dict)  # its place in that step's grid


@dataclass(frozen=True)
class PaperTable:
    title: str
    measures: tuple[Measure, ...]
    rows: tuple[Row, ...]  # the first is the baseline
    note: str = ""
    resampled: str = "questions"

    @property
    def scores(self) -> list[Measure]:
        return [measure for measure in self.measures if not measure.step]


def _row(step: str, label: str, printed: str, **cell: object) -> Row:
    """A row of Kimura's, where `printed` reads as in the paper: EM (its CV) F1 (its CV)."""
    em, cv_em, f1, cv_f1, *more = (float(each.strip("()")) for each in printed.split())
    return Row(step, label, (em, f1, *more), (cv_em, cv_f1), {k: str(v) for k, v in cell.items()})


def _grid(label: str, printed: str, **axes: tuple[object, ...]) -> list[Row]:
    """A row for each line of `printed`. The last of the axes changes fastest."""
    rows = []
    for values, line in zip(product(*axes.values()), printed.strip().splitlines(), strict=True):
        cell = dict(zip(axes, values, strict=True))
        words = {name: _STOP_WORDS.get(str(value), value) for name, value in cell.items()}
        rows.append(_row("adapted", label.format(**words), line, **cell))
    return rows


def _kimura(number: int, about: str, *rows: Row, note: str = "") -> PaperTable:
    return PaperTable(f"Kimura et al. (2021), Table {number}: {about}", _EM_AND_F1, rows, note)


def _masking(number: int, about: str, *rows: Row) -> PaperTable:
    first = replace(_BASELINE, label="No TAPT")
    return _kimura(number, about, first, *rows, note="The first row is that of Table 3.")


_EM_AND_F1 = (Measure("em", "EM"), Measure("f1", "F1"))
_CATEGORIES = tuple(
    Measure(f"by_category.{category}.em", f"{category} EM")
    for category in (
        "Event Duration",
        "Event Ordering",
        "Stationarity",
        "Frequency",
        "Typical Time",
    )
)
_STOP_WORDS = {"nltk": "NLTK", "sklearn": "sklearn", "sklearn_less_time": "sklearn less time"}
_RATES, _THRESHOLDS = (0.15, 0.3, 0.45, 0.6), (0.35, 0.3, 0.25)

_BASELINE = _row("baseline", "MC-TACO", "40.9 (42.1) 69.9 (68.2)")
_TIMEML = _row("timeml", "TimeML → MC-TACO", "41.3 (40.2) 70.3 (67.1)")
_COSMOSQA = _row("cosmosqa", "CosmosQA → MC-TACO", "42.2 (41.7) 70.4 (68.9)")
_SWAG = _row("swag", "SWAG → MC-TACO", "43.0 (42.0) 71.7 (67.8)")
_TEMPORAL = _row("temporal80", "Time words 80%, others 20%", "45.1 (44.3) 72.7 (70.7)")
_RANDOM = _grid(
    "Random, {mask_rate:.0%}",
    """
    44.5 (45.2) 71.9 (72.4)
    43.5 (44.3) 71.9 (71.3)
    42.8 (44.6) 71.1 (69.9)
    """,
    mask_rate=(0.15, 0.3, 0.6),
)
_TOP_HALF = _grid(
    "{stop_words}, {mask_rate:.0%}",
    """
    43.3 (43.9) 71.7 (69.4)
    43.5 (44.3) 71.7 (70.9)
    44.4 (42.4) 72.3 (69.6)
    43.5 (44.3) 71.7 (71.0)
    42.0 (43.6) 70.9 (71.4)
    43.0 (45.3) 71.0 (71.2)
    43.0 (46.0) 71.4 (72.5)
    41.7 (45.8) 70.7 (71.4)
    42.6 (42.4) 70.6 (69.9)
    43.2 (43.5) 71.2 (69.9)
    44.1 (43.8) 71.8 (71.3)
    43.3 (44.3) 71.5 (71.1)
    """,
    stop_words=("nltk", "sklearn", "sklearn_less_time"),
    mask_rate=_RATES,
)
_ALL_OVER_THRESHOLD = _grid(  # the last figure is the share of words masked
    "{stop_words}, over {tfidf_threshold}",
    """
    41.8 (42.5) 70.4 (69.2) 19.3
    42.5 (40.9) 71.0 (69.5) 28.5
    41.8 (42.8) 70.7 (69.0) 45.6
    42.5 (43.2) 71.2 (68.8) 22.6
    42.0 (40.9) 70.3 (68.1) 31.2
    42.5 (44.6) 71.0 (70.3) 43.2
    """,
    stop_words=("nltk", "sklearn_less_time"),
    tfidf_threshold=_THRESHOLDS,
)
_SOME_OVER_THRESHOLD = _grid(
    "{stop_words}, over {tfidf_threshold}, {mask_rate:.0%}",
    """
    43.0 (44.0) 71.2 (71.0)
    43.6 (44.6) 71.2 (70.8)
    43.5 (44.1) 71.3 (71.4)
    44.2 (43.1) 72.8 (70.3)
    43.1 (44.9) 71.0 (71.1)
    43.5 (44.7) 71.6 (71.5)
    43.2 (44.1) 71.8 (71.2)
    44.1 (44.3) 71.8 (71.6)
    43.6 (43.2) 71.4 (70.6)
    43.8 (44.7) 71.0 (72.8)
    42.8 (44.2) 72.0 (70.8)
    42.0 (44.7) 71.0 (70.3)
    42.3 (44.3) 71.3 (71.8)
    45.0 (45.8) 72.1 (70.9)
    42.9 (44.8) 70.9 (72.1)
    45.0 (42.6) 71.9 (68.3)
    44.7 (43.6) 72.5 (71.0)
    42.6 (44.8) 71.1 (71.9)
    42.8 (42.5) 70.8 (70.1)
    43.1 (44.8) 71.3 (70.9)
    42.9 (43.6) 71.3 (70.7)
    43.4 (43.8) 71.6 (71.0)
    42.9 (45.6) 71.3 (70.6)
    43.7 (43.3) 71.7 (68.8)
    """,
    stop_words=("nltk", "sklearn_less_time"),
    tfidf_threshold=_THRESHOLDS,
    mask_rate=_RATES,
)
_MEMBERS = (
    *(replace(row, cross_validation=()) for row in (_BASELINE, _TIMEML, _COSMOSQA, _SWAG)),
    Row("random15", "Random TAPT", _RANDOM[0].figures),
    Row("temporal80", "Temporal TAPT", _TEMPORAL.figures),
)
PATTERNS = (
    Row("pattern1", "Pattern 1: CosmosQA, SWAG, MC-TACO", (45.0, 72.9)),
    Row("pattern2", "Pattern 2: CosmosQA, SWAG, TimeML", (45.6, 73.2)),
    Row("pattern3", "Pattern 3: CosmosQA, SWAG, random TAPT", (44.4, 72.0)),
    Row("pattern4", "Pattern 4: CosmosQA, SWAG, temporal TAPT", (46.5, 73.9)),
)
_BY_CATEGORY = (
    Row("bert", "BERT", (33.4, 36.5, 57.6, 43.3, 39.5)),
    Row("tacolm", "TacoLM", (34.6, 35.1, 57.9, 45.1, 40.9)),
)

TABLES = {
    "kimura_table3": _kimura(
        3,
        "multi-step fine-tuning of BERT-base",
        _BASELINE,
        _TIMEML,
        _row("matres", "MATRES → MC-TACO", "39.6 (42.0) 69.2 (69.4)"),
        _row("timeml_matres", "TimeML + MATRES → MC-TACO", "40.2 (40.9) 70.2 (67.7)"),
        _COSMOSQA,
        _SWAG,
    ),
    "kimura_table4": _kimura(
        4,
        "multi-step fine-tuning of BERT-large",
        _row("large", "MC-TACO", "42.6 (42.9) 70.9 (71.0)"),
        _row("timeml", "TimeML → MC-TACO", "44.8 (43.7) 72.8 (70.8)"),
        _row("cosmosqa", "CosmosQA → MC-TACO", "46.3 (43.6) 73.4 (70.7)"),
        _row("swag", "SWAG → MC-TACO", "46.2 (44.7) 73.6 (72.6)"),
        replace(_BASELINE, label="MC-TACO, BERT-base"),
        note="The last row is the first of Table 3.",
    ),
    "kimura_table5": _masking(5, "TAPT with random masks", *_RANDOM),
    "kimura_table6": _masking(6, "TAPT on the top half by TF-IDF", *_TOP_HALF[:8]),
    "kimura_table7": _masking(7, "TAPT on the top half by TF-IDF, with time words", *_TOP_HALF[8:]),
    "kimura_table8": replace(
        _masking(8, "TAPT on all words over a TF-IDF threshold", *_ALL_OVER_THRESHOLD),
        measures=(*_EM_AND_F1, Measure("masked_content_share", "Masked", step="tapt")),
        note="The first row is that of Table 3. Our share masked leaves out stop words.",
    ),
    "kimura_table9": _masking(
        9, "TAPT on some of the words over a TF-IDF threshold", *_SOME_OVER_THRESHOLD
    ),
    "kimura_table10": _masking(
        10,
        "temporal TAPT",
        _row("temporal100", "Time words 100%, others 0%", "42.7 (46.6) 71.0 (71.7)"),
        _row("temporal90", "Time words 90%, others 10%", "44.1 (43.3) 71.6 (70.1)"),
        _TEMPORAL,
        _row("temporal70", "Time words 70%, others 30%", "42.9 (42.6) 71.9 (69.5)"),
    ),
    "kimura_table11": _kimura(
        11,
        "majority votes",
        *_MEMBERS,
        *PATTERNS,
        note="The single models are those of Tables 3, 5 and 10. The paper's text names pattern "
        "4's members; the third member of each other pattern is inferred.",
    ),
    "kimura_table12": _kimura(
        12,
        "the best ensemble and the systems of Zhou et al. (2019)",
        Row("baseline", "BERT", (39.6, 66.1)),
        Row("normalized", "BERT + unit normalization", (42.7, 69.9)),
        PATTERNS[3],
        Row(None, "Human", (75.8, 87.1)),
    ),
    "kimura_table13": PaperTable(
        "Kimura et al. (2021), Table 13: the best ensemble and TacoLM, by category",
        _CATEGORIES,
        (*_BY_CATEGORY, Row("pattern4", "Pattern 4", (36.9, 46.0, 59.3, 49.3, 46.2))),
        "BERT and TacoLM read augmented answers, as in Zhou et al. (2020).",
    ),
    "tacolm_table2": PaperTable(
        "Zhou et al. (2020), Table 2: TimeBank",
        (
            Measure("accuracy", "Accuracy"),
            Measure("by_class.shorter.f1", "F1, under a day"),
            Measure("by_class.longer.f1", "F1, longer"),
        ),
        (Row("bert", "BERT"), Row("tacolm", "TacoLM")),
        "Our copy of the paper has lost this table. Its text puts TacoLM 7 to 11% ahead.",
        resampled="sentences",
    ),
    "tacolm_table3": PaperTable(
        "Zhou et al. (2020), Table 3: HiEve",
        (
            Measure("by_class.unrelated.f1", "NoRel F1"),
            Measure("by_class.coreference.f1", "Coref F1"),
            # The authors' scorer prints C-P for the pairs whose first event is the parent.
            Measure("by_class.parent_child.f1", "C-P F1"),
            Measure("by_class.child_parent.f1", "P-C F1"),
        ),
        (
            Row("bert", "BERT", (90.5, 47.9, 40.7, 40.6)),
            Row("tacolm", "TacoLM", (91.3, 51.5, 49.4, 48.5)),
        ),
        resampled="documents",
    ),
    "tacolm_table4": PaperTable(
        "Zhou et al. (2020), Table 4: MC-TACO with augmented answers",
        _CATEGORIES,
        _BY_CATEGORY,
        "Our copy of the paper has lost this table. Its figures are as Kimura et al. (2021) "
        "quote them.",
    ),
}
