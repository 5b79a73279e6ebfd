"""For each type of parameter, the check that a plan makes before it starts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tcsnb.data import sources
from tcsnb.data.catalog import (
    BENCHMARKS,
    DATA_SETS,
    OPERATIONS,
    PUBLIC_NAMES,
    SAMPLE_NAMES,
    TAGGER_SETS,
    checksums,
)
from tcsnb.data.corpus import SAMPLE, SAMPLE_FILE, local_files, open_corpus
from tcsnb.data.labelled_events import LABELLED_FILES, LABELLED_NAME
from tcsnb.data.mctaco import read_candidates
from tcsnb.errors import UserError, suggest
from tcsnb.runs.code import digest_code
from tcsnb.runs.project import Input, InputCheck, local_input, output_path
from tcsnb.store.digest import digest_file, digest_of
from tcsnb.store.functions import find_function, is_function
from tcsnb.store.model_names import find_model, is_tagger
from tcsnb.store.snapshot import Snapshot, model_files
from tcsnb.tapt import words
from tcsnb.tapt.masking import check_masking
from tcsnb.tasks.labelled_sets import LABELLED_SETS, read_labelled_events, set_name
from tcsnb.tasks.own_events import read_own_events
from tcsnb.tasks.sets import NAMED_SETS, read_file


def _public(name: str, files: Sequence[str]) -> Input:
    identity = digest_of([checksums().get(file, file) for file in files])
    missing = [file for file in files if not sources.find(file)]
    return Input(name, identity, name, missing, lambda: [sources.fetch(file) for file in files])


def _check_questions(value: str, base: Path, labelled: bool = True) -> Input:
    if file := sources.public_file(value):
        return replace(_public(value, [file]), identity=checksums()[file])
    if value in SAMPLE_NAMES:
        return Input(value, digest_file(SAMPLE_NAMES[value]), value)
    read_candidates(base / Path(value).expanduser(), labelled=labelled)
    return local_input(value, base)


def _check_task_data(value: str, base: Path) -> Input:
    if not value:
        raise UserError("name your file, as in --set finetune.train_data=FILE.")
    if value in PUBLIC_NAMES or value in SAMPLE_NAMES:
        return _check_questions(value, base)
    if value not in NAMED_SETS:
        read_file(base / Path(value).expanduser())
        return local_input(value, base)
    files = NAMED_SETS[value].files
    found = _public(value, [file for file in files if isinstance(file, str)])
    samples = [digest_file(file) for file in files if isinstance(file, Path)]
    # The name counts too: the two splits of a sample are in one file.
    return replace(found, identity=digest_of([value, found.identity, *samples]))


def _check_benchmark(value: str, base: Path) -> Input:
    if value not in BENCHMARKS:
        raise UserError(f"no evaluation set {value!r}.{suggest(value, BENCHMARKS)}")
    return _public(value, BENCHMARKS[value])


def _check_public_data(value: str, base: Path) -> Input:
    if value not in TAGGER_SETS:
        raise UserError(f"the tagger has no use for {value!r}.{suggest(value, TAGGER_SETS)}")
    return _public(value, DATA_SETS[value].files)


def _check_events(value: str, base: Path) -> Input:
    if name := set_name(value):
        files = LABELLED_SETS[name].files
        if isinstance(files[0], Path):
            return Input(name, digest_file(files[0]), name)
        return _public(name, [*map(str, files)])
    read_labelled_events(base / Path(value).expanduser())
    return local_input(value, base)


def _check_own_events(value: str, base: Path) -> Input:
    read_own_events(value, base)
    if value == SAMPLE:
        return Input(value, digest_file(OPERATIONS), value)
    return local_input(value, base)


def _check_corpus(value: str, base: Path) -> Input:
    if not value:
        raise UserError("name your text, as in --set extract.corpus=FOLDER.")
    if value == SAMPLE:
        return Input(value, digest_file(SAMPLE_FILE), value)
    if "://" in value:  # streamed, so known by its address alone
        reach = partial(open_corpus, [value])
        return Input(value, value, value, [f"{value} (streamed)"], reach, streamed=True)
    path = (base / Path(value).expanduser()).absolute()
    snapshot = Snapshot.take(path, local_files)
    identity = digest_of([*snapshot.digests.values()])
    return Input(str(path), identity, path.resolve().name, snapshot=snapshot)


def _check_tuples(value: str, base: Path) -> Input:
    if value == LABELLED_NAME:
        return Input(value, digest_of([*map(digest_file, LABELLED_FILES)]), value)
    return _check_corpus(value, base) if value == SAMPLE else local_input(value, base)


def _check_stop_words(value: str, base: Path) -> Input:
    if value not in words.STOP_LISTS:
        raise UserError(f"no list of stop words {value!r}.{suggest(value, words.STOP_LISTS)}")
    if value == "nltk" and not sources.find(words.NLTK_FILE):
        return Input(value, value, value, [words.NLTK_FILE], words.fetch_nltk_list)
    return Input(value, value, value)


def _check_word_list(value: str, base: Path) -> Input:
    found = local_input(value, base)
    words.read_time_words(found.value)
    return found


def _check_function(value: str, base: Path) -> Input:
    name, source, path = find_function(value, base)
    identity = digest_of([name, digest_code([source], [])])
    if path is None:
        return Input(value, identity, name)
    snapshot = local_input(str(path), base).snapshot
    return Input(f"{path}:{name}", identity, f"{path.name}:{name}", snapshot=snapshot)


def _check_masking(value: str, base: Path) -> Input:
    if is_function(value):
        return _check_function(value, base)
    check_masking(value)
    return Input(value, value, value)


def _check_model(value: str, base: Path) -> Input:
    found = find_model(value, base)

    def download() -> None:
        from tcsnb.models.loading import download_model  # imports torch

        download_model(found)

    if isinstance(found, str):
        return Input(value, value, value, prefetch=download)
    name = (base / value).resolve().name
    snapshot = Snapshot.take(found.resolve(), model_files)
    return Input(snapshot.path, snapshot.digest, name, prefetch=download, snapshot=snapshot)


def _check_tagger(value: str, base: Path) -> Input:
    if not is_tagger(find_model(value, base)):
        raise UserError(f"{value!r} is no tagger. Give `tagger`, or a run that trained one.")
    return _check_model(value, base)


CHECKS: dict[str, InputCheck] = {
    "Benchmark": _check_benchmark,
    "Corpus": _check_corpus,
    "Events": _check_events,
    "Tuples": _check_tuples,
    "File": local_input,
    "Function": _check_function,
    "MaskingStrategy": _check_masking,
    "Model": _check_model,
    "OutputPath": output_path,
    "OwnEvents": _check_own_events,
    "PublicData": _check_public_data,
    "Questions": _check_questions,
    "QuestionText": partial(_check_questions, labelled=False),
    "StopWords": _check_stop_words,
    "TaggerModel": _check_tagger,
    "TaskData": _check_task_data,
    "WordList": _check_word_list,
}
