"""Several systems' answers to the same rows, made into one."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from tcsnb.errors import UserError
from tcsnb.evaluation.members import Member

Ties = Literal["no", "yes", "first"]


def majority_vote(members: Sequence[Member], ties: Ties) -> np.ndarray:
    """Whether most members say yes to each row. A tie is no, yes, or as the first member says."""
    on_a_tie = members[0].says_yes if ties == "first" else {"no": False, "yes": True}[ties]
    lead = margin(members)
    return np.where(lead == 0, on_a_tie, lead > 0)


def margin(members: Sequence[Member]) -> np.ndarray:
    """For each row, the votes for yes less those for no."""
    return 2 * np.sum([member.says_yes for member in members], axis=0) - len(members)


def mean_probability(members: Sequence[Member]) -> np.ndarray:
    found = []
    for member in members:
        if member.probabilities is None:
            raise UserError(
                f"The member {member.name} has only yes and no. Give its probabilities, one a "
                "line, or take a majority vote."
            )
        found.append(member.probabilities)
    return np.mean(found, axis=0)


def agreement(members: Sequence[Member]) -> pd.DataFrame:
    """For each two members, the share of rows that they answer alike."""
    names = [member.name for member in members]
    shares = [[np.mean(one.says_yes == other.says_yes) for other in members] for one in members]
    return pd.DataFrame(shares, names, names)
