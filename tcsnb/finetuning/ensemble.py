"""A finished ensemble, asked new questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError
from tcsnb.evaluation.members import Member
from tcsnb.evaluation.voting import Ties, majority_vote, mean_probability
from tcsnb.finetuning.answerer import Answer, Answerer, as_answers
from tcsnb.models.hardware import Hardware
from tcsnb.store.manifest import member_paths, read_manifest
from tcsnb.store.progress import Progress, no_progress


@dataclass(frozen=True)
class Ensemble:
    members: Sequence["Answerer | Ensemble"]
    method: str
    ties: Ties

    def answer(
        self, candidates: Sequence[Candidate], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Answer]:
        """In a majority vote, the probability is the share of the members that say yes."""
        answers = [member.answer(candidates, hardware, progress) for member in self.members]
        members = [*map(_as_member, answers)]
        cut = [any(each.cut for each in row) for row in zip(*answers, strict=True)]
        if self.method == "mean_probability":
            probabilities = mean_probability(members)
            return as_answers(candidates, probabilities > 0.5, probabilities, cut)
        shares = np.mean([member.says_yes for member in members], axis=0)
        return as_answers(candidates, majority_vote(members, self.ties), shares, cut)


def load_answerer(name: str | Path) -> Answerer | Ensemble:
    """A fine-tuned model, or a plan's ensemble of runs that kept theirs."""
    folder = Path(name).expanduser()
    manifest = read_manifest(folder)
    if not manifest or not (paths := member_paths(folder)):
        return Answerer.load(name)
    for path in paths:
        if not path.is_dir():
            raise UserError(
                f"The ensemble {folder} cannot answer new questions: its member {path} is not "
                "the folder of a run."
            )
    given = manifest["parameters"]
    return Ensemble([*map(load_answerer, paths)], given["method"], given["ties"])


def _as_member(answers: list[Answer]) -> Member:
    says_yes = np.array([each.label == "yes" for each in answers])
    return Member("", says_yes, np.array([each.probability for each in answers]))
