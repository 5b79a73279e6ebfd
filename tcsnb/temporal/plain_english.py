"""Labels and probabilities in plain English."""

from tcsnb.temporal.dimensions import DIMENSIONS

NO_LABEL = {
    "frequency": "does not recur",
    "time_of_day": "no typical time",
    "day_of_week": "no typical day",
    "month": "no typical month",
    "season": "no typical season",
}
# TacoLM's units, each of which starts at half of one.
ROUNDED_SPANS = {
    "seconds": "under 30 s",
    "minutes": "30 s to 30 min",
    "hours": "30 min to 12 h",
    "days": "12 h to 3.5 days",
    "weeks": "3.5 to 15 days",
    "months": "15 days to 6 months",
    "years": "6 months to 5 years",
    "decades": "5 to 50 years",
    "centuries": "over 50 years",
}
_FORMS = {
    "duration": "lasts {}",
    "frequency": "{} apart",
    "time_of_day": "at {}",
    "day_of_week": "on {}",
    "month": "in {}",
    "season": "in {}",
    "upper_bound": "within {}",
}
_IDIOMS = {
    # Not "about hourly": meals and tides are hours apart too.
    ("frequency", "seconds"): "more than once a minute",
    ("frequency", "minutes"): "more than once an hour",
    ("frequency", "hours"): "more than once a day",
    ("frequency", "days"): "about daily",
    ("frequency", "weeks"): "about weekly",
    ("frequency", "months"): "about monthly",
    ("frequency", "years"): "about yearly",
    ("time_of_day", "morning"): "in the morning",
    ("time_of_day", "noon"): "around noon",
    ("time_of_day", "afternoon"): "in the afternoon",
    ("time_of_day", "evening"): "in the evening",
    ("time_of_day", "midnight"): "around midnight",
}
_PROPER = {*DIMENSIONS["day_of_week"].labels, *DIMENSIONS["month"].labels}


def phrase(dimension: str, label: str) -> str:
    """Such as "lasts hours", "about daily" or "in July"."""
    return _IDIOMS.get((dimension, label)) or _FORMS.get(dimension, "{}").format(_name(label))


def range_phrase(dimension: str, first: str, last: str) -> str:
    return f"{_name(first)} to {_name(last)}{' apart' * (dimension == 'frequency')}"


def percent(probability: float) -> str:
    """Rounding never makes a prediction certain, or impossible."""
    if 0 < probability <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= probability < 1 else f"{probability:.0%}"


def _name(label: str) -> str:
    return label.title() if label in _PROPER else label
