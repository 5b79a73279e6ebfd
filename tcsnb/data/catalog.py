"""The public data sets: who made each, and the pinned commit that it comes from."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class DataSet:
    name: str  # also its folder, under TCSNB_DATA and in the cache
    about: str
    repository: str
    commit: str
    upstream: dict[str, str]  # start of our path -> start of the repository's; the first that fits
    elsewhere: dict[str, str] = field(default_factory=dict)  # files of another repository

    @property
    def files(self) -> list[str]:
        return [file for file in checksums() if file.startswith(f"{self.name}/")]

    def upstream_path(self, file: str) -> str:
        inner = file.removeprefix(f"{self.name}/")
        if inner in self.elsewhere:
            return self.elsewhere[inner]
        ours = next(start for start in self.upstream if inner.startswith(start))
        return f"{self.repository}/{self.commit}/{self.upstream[ours]}{inner.removeprefix(ours)}"


_SETS = (
    DataSet(
        "mctaco",
        "MC-TACO, and its authors' predictions (Zhou et al. 2019)",
        "CogComp/MCTACO",
        "0ba9b790ad5a87ab3eef0f0cb7819408192f9729",
        {
            "predictions/bert.": "experiments/bert/bert.",
            "predictions/esim.": "experiments/esim/esim.",
            "predictions/roberta.": "experiments/roberta/roberta.",
            "": "dataset/",
        },
    ),
    DataSet(
        "tacolm",
        "TacoLM's evaluation sets (Zhou et al. 2020; TimeBank durations by Pan et al. 2006)",
        "CogComp/TacoLM",
        "7e5f816858c30e00424e89de563c61c93ab9722f",
        {"": "data/"},
    ),
    DataSet(
        "matres",
        "MATRES event order (Ning et al. 2018)",
        "qiangning/MATRES",
        "ccac302b546401a1e55f2bd6097913083b5cd8d6",
        {"": ""},
    ),
    DataSet(
        "tempeval3",
        "TempEval-3, the text of MATRES (UzZaman et al. 2013)",
        "qiangning/StructTempRel-EMNLP17",
        "d6518a5a79d940d749c95ee5b72830714b132238",
        {
            "te3-platinum/": "data/TempEval3/Evaluation/te3-platinum/",
            "": "data/TempEval3/Training/TBAQ-cleaned/",
        },
    ),
    DataSet(
        "hieve",
        "HiEve subevents (Glavaš et al. 2014; Wang et al. 2020)",
        "CogComp/JointConstrainedLearning",
        "0a34a7c7dca50f1e571fd91a5cb7859c38cf817d",
        {"": "hievents_v2/processed/"},
    ),
    DataSet(
        "cosmosqa",
        "CosmosQA, train and validation (Huang et al. 2019; CC BY 4.0)",
        "wilburOne/cosmosqa",
        "b6eb99cca4e2a51dd28a9a6f562534872d851639",
        {"": "data/"},
    ),
    DataSet(
        "swag",
        "SWAG, train and validation (Zellers et al. 2018)",
        "rowanz/swagaf",
        "0613674cca3612664c3a77a7d26a888ca7d3b127",
        {"": "data/"},
    ),
    DataSet(
        "durationqa",
        "UDST-DurationQA, dev and test (Virgo et al. 2022; CC BY-SA 4.0)",
        "felixgiov/UDST-DurationQA",
        "1aae7976e0b76bbd4ea824c829254f3ee039969e",
        {"": "data/"},
    ),
    DataSet(
        "udstime",
        "UDS-Time (Vashishtha et al. 2019) on UD EWT (Silveira et al. 2014); both CC BY-SA 4.0",
        "UniversalDependencies/UD_English-EWT",
        "406252f6f33a7da99f9f7e877ce6c38f15e803e5",
        {"": ""},
        {
            "UDS_T_v1.0.zip": "decompositional-semantics-initiative/"
            "decompositional-semantics-initiative.github.io/"
            "66e2685547d12e1e37cb04904641e811f87a550f/projects/time/UDS_T_v1.0.zip"
        },
    ),
    DataSet(
        "propbank",
        "Universal Propositions, English dev (CDLA-Sharing-1.0)",
        "UniversalPropositions/UP-1.0",
        "b955f2aa8295834fcd0256c131de641116a8443a",
        {"": "UP_English-EWT/"},
    ),
)
DATA_SETS = {data_set.name: data_set for data_set in _SETS}

# The names that parameters and commands take in place of a path.
PUBLIC_NAMES = {
    "mctaco/dev": "mctaco/dev_3783.tsv",
    "mctaco/test": "mctaco/test_9442.tsv",
    "durationqa/dev": "durationqa/dev.tsv",
    "durationqa/test": "durationqa/test.tsv",
}
# The files of each evaluation set, by the name under which it is scored or kept out of training.
BENCHMARKS = {
    "realnews": ("tacolm/intrinsic/model.realnews.txt", "tacolm/intrinsic/bert.realnews.txt"),
    "udst": ("tacolm/intrinsic/model.udstmp.txt", "tacolm/intrinsic/bert.udstmp.txt"),
    "timebank": ("tacolm/timebank/train.formatted.txt", "tacolm/timebank/test.formatted.txt"),
    "hieve": ("tacolm/hieve/test.formatted.txt",),
    "mctaco": (PUBLIC_NAMES["mctaco/dev"], PUBLIC_NAMES["mctaco/test"]),
}
INTRINSIC_SETS = ("realnews", "udst")
TAGGER_SETS = ("udstime", "tempeval3")
SAMPLES = Path(__file__).parent / "sample"
EVERYDAY = SAMPLES / "everyday.tsv"
BEHAVIOUR = SAMPLES / "behaviour.tsv"
OPERATIONS = SAMPLES / "operations.tsv"
LABELLED = Path(__file__).parent / "labelled"
WRITTEN_QUESTIONS = Path(__file__).parent / "questions"
SAMPLE_NAMES = {
    "sample/dev": SAMPLES / "questions_dev.tsv",
    "sample/test": SAMPLES / "questions_test.tsv",
}
# We have no checksum of it, so only its address's commit pins it.
HIEVE_RELEASED_TRAIN = "tacolm/hieve/train.formatted.txt"


@cache
def checksums() -> dict[str, str]:
    """The SHA-256 of every public file, by its path under TCSNB_DATA."""
    lines = Path(__file__).with_name("checksums.txt").read_text(encoding="utf-8").splitlines()
    return {file: digest for digest, file in map(str.split, lines)}
