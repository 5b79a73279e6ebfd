"""TacoLM's eight temporal dimensions and their labels."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Dimension:
    name: str
    labels: tuple[str, ...]
    shape: Literal["ordered", "circular", "nominal"]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def words(self) -> list[str]:
        """The labels as a sentence would have them."""
        return [label.title() if label in _WEEKDAYS + _MONTHS else label for label in self.labels]


_DAY = 86_400.0
_YEAR = 365 * _DAY

UNIT_SECONDS: dict[str, float] = {
    "seconds": 1.0,
    "minutes": 60.0,
    "hours": 3_600.0,
    "days": _DAY,
    "weeks": 7 * _DAY,
    "months": 30 * _DAY,
    "years": _YEAR,
    "decades": 10 * _YEAR,
    "centuries": 100 * _YEAR,
}

_UNITS = tuple(UNIT_SECONDS)
_TIMES_OF_DAY = ("dawn", "morning", "noon", "afternoon", "evening", "dusk", "night", "midnight")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SEASON_MONTHS = {
    "spring": _MONTHS[2:5],
    "summer": _MONTHS[5:8],
    "autumn": _MONTHS[8:11],
    "winter": (_MONTHS[11], *_MONTHS[:2]),
}
WORKING_DAYS = _WEEKDAYS[:5]

DIMENSIONS: dict[str, Dimension] = {
    dimension.name: dimension
    for dimension in (
        Dimension("duration", _UNITS, "ordered"),
        Dimension("frequency", _UNITS, "ordered"),
        Dimension("time_of_day", _TIMES_OF_DAY, "circular"),
        Dimension("day_of_week", _WEEKDAYS, "circular"),
        Dimension("month", _MONTHS, "circular"),
        Dimension("season", tuple(SEASON_MONTHS), "circular"),
        Dimension("upper_bound", _UNITS, "ordered"),
        Dimension("hierarchy", ("after", "before", "during", "when"), "nominal"),
    )
}

# The paper evaluates these six; the other two are its auxiliary training signal.
MAIN_DIMENSIONS: tuple[str, ...] = tuple(DIMENSIONS)[:6]
