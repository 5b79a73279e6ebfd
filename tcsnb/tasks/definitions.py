"""What a task is, and the three shapes that its rows can have."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tcsnb.data.marked_events import Event
from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError


@dataclass(frozen=True)
class Task:
    name: str
    asks: str
    classes: tuple[str, ...]
    # The shape of its rows, which picks its classifier in `finetuning`
    classifier: Literal["candidates", "options", "events", "subevents"]

    @property
    def has_candidates(self) -> bool:
        """Whether it is scored as MC-TACO is, by question. The others are scored by row."""
        return self.classifier == "candidates"


MCTACO = Task("mctaco", "Is this answer plausible?", ("no", "yes"), "candidates")
TIMEBANK = Task(
    "timebank", "Is this event shorter or longer than a day?", ("shorter", "longer"), "events"
)
MATRES = Task(
    "matres",
    "When does the first event start, against the second?",
    ("before", "after", "equal", "vague"),
    "events",
)
TIMEBANK_MATRES = Task(
    "timebank+matres",
    "How long is this event, or in which order are these two?",
    TIMEBANK.classes + MATRES.classes,
    "events",
)
# In the order of the released file's labels. In parent_child, the first event is the parent.
HIEVE = Task(
    "hieve",
    "Is one of these events a part of the other?",
    ("unrelated", "coreference", "parent_child", "child_parent"),
    "subevents",
)
MIRRORED = (0, 1, 3, 2)  # what each of HiEve's classes becomes when the two events change places
CHOICE = Task("choice", "Which of these options is right?", ("A", "B", "C", "D"), "options")


@dataclass(frozen=True)
class EventRow:
    """One event or a pair, each in its sentence."""

    events: tuple[Event, ...]
    label: int
    context: str  # the document; for a single event, its sentence
    # TimeBank's released files are in BERT's word pieces: those before the event, and the rest.
    pieces: tuple[tuple[str, str], ...] = ()

    def mirrored(self) -> "EventRow":
        """The same HiEve pair in the other order."""
        return replace(self, events=self.events[::-1], label=MIRRORED[self.label])


@dataclass(frozen=True)
class ChoiceRow:
    context: str
    question: str
    options: tuple[str, ...]
    label: int


Row = Candidate | EventRow | ChoiceRow


@dataclass(frozen=True)
class Examples:
    task: Task
    rows: Sequence[Row]
    caveats: list[str] = field(default_factory=list)  # what a result on them must say
    shared: Sequence[Row] = ()  # test rows that were left out, as they are training rows too

    @property
    def labels(self) -> list[int]:
        """Each row's place in `task.classes`."""
        return [int(row.label or 0) for row in self.rows]

    @property
    def contexts(self) -> list[str]:
        """Rows of one context are alike, so folds and resamples keep them together."""
        return [row.sentence if isinstance(row, Candidate) else row.context for row in self.rows]

    def questions(self) -> list[list[int]]:
        """The row numbers of each question: all its candidates, or both orders of a pair."""
        groups: dict[Hashable, list[int]] = {}
        for index, row in enumerate(self.rows):
            groups.setdefault(_question(row), []).append(index)
        return list(groups.values())

    def folds(self, count: int) -> list[tuple[list[int], list[int]]]:
        """Each fold's row numbers for training, and held out. No seed is involved."""
        from sklearn.model_selection import GroupKFold  # slow to import

        contexts = self.contexts
        if not 2 <= count <= len(set(contexts)):
            raise UserError(
                f"folds must be from 2 to {len(set(contexts)):,}, the number of contexts in "
                f"train_data, not {count}."
            )
        splits = GroupKFold(count).split(contexts, groups=contexts)
        return [(training.tolist(), held_out.tolist()) for training, held_out in splits]

    def take(self, indices: Sequence[int]) -> "Examples":
        return replace(self, rows=[self.rows[index] for index in indices])

    def show(self, question: int) -> str:
        """A question with its gold labels, as lines of text."""
        indices = self.questions()[question]
        classes = [self.task.classes[self.labels[index]] for index in indices]
        match self.rows[indices[0]]:
            case Candidate(sentence, asked):
                answers = [getattr(self.rows[index], "answer", "") for index in indices]
                lines = [sentence, asked, *map("  {:4}{}".format, classes, answers)]
            case EventRow(events):
                marked = [f"{e.text[: e.start]}*{e.word}*{e.text[e.end :]}" for e in events]
                lines = [*marked, f"  {classes[0]}"]
            case ChoiceRow(context, asked, options, label):
                marks = ["right" if at == label else "" for at in range(len(options))]
                lines = [f"{context} {asked}", *map("  {:6}{}".format, marks, options)]
        return "\n".join(lines)


def _question(row: Row) -> Hashable:
    if isinstance(row, Candidate):
        return row.sentence, row.question
    return (row.context, frozenset(row.events)) if isinstance(row, EventRow) else row
