import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tcsnb.data.corpus import open_corpus
from tcsnb.data.tuples import COLUMNS, iter_tuples, read_tuples
from tcsnb.errors import UserError
from tcsnb.mining import pipeline
from tcsnb.mining.pipeline import mine
from tcsnb.mining.selection import ALL_LABELS
from tcsnb.mining.workers import map_in_order


@pytest.fixture
def output(tmp_path):
    return tmp_path / "tuples.parquet"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(pipeline, "_BATCH_CHARACTERS", 1000)


@pytest.fixture
def sample_as_text(tmp_path):
    path = tmp_path / "sample.txt"
    path.write_text(" ".join(sentence.text for sentence in open_corpus(["sample"])))
    return str(path)


def test_the_sample_covers_every_label_and_seconds_are_scarcest(output):
    summary = mine(["sample"], output)
    tuples = read_tuples(output)
    assert set(zip(tuples.dimension, tuples.value, strict=True)) == set(ALL_LABELS)
    assert (summary.documents, summary.sentences, summary.parsed) == (60, 300, 0)
    assert (summary.tuples, tuples.sentence.nunique()) == (len(tuples), 300)
    seconds, *others = summary.counts["duration"].values()
    assert seconds < min(others)


def test_srl_input_needs_neither_spacy_nor_a_main_guard(tmp_path, output):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys; from tcsnb.mining import pipeline; pipeline._BATCH_CHARACTERS = 5000\n"
        "pipeline.mine(['sample'], sys.argv[1], workers=2)\n"
        "print(sorted({'spacy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, script, output], text=True).strip() == "[]"
    assert read_tuples(output).sentence.nunique() == 300


def test_text_gives_tuples_with_their_document_and_neighbours(spacy_model, tmp_path, output):
    text = f"Hello there. Jack rested for 2 hours. {'Very ' * 200}long today. It was good."
    source = tmp_path / "news.jsonl"
    source.write_text(json.dumps({"id": 12, "text": text}))
    summary = mine([str(source)], output)
    assert (summary.sentences, summary.too_long, summary.parsed) == (4, 1, 1)
    assert read_tuples(output).to_numpy().tolist() == [
        [
            *("12", "Jack rested for 2 hours.", "Hello there.", ""),
            *("Jack rested.", "rested", 5, "for 2 hours", "", "duration", "hours"),
        ]
    ]


def test_a_quota_keeps_the_first_tuples_whatever_the_workers(
    spacy_model, sample_as_text, output, small_batches, monkeypatch
):
    monkeypatch.setattr("tcsnb.data.corpus.running_text.PIECE_CHARACTERS", 1500)
    everything = mine([sample_as_text], output, workers=1)
    first = read_tuples(output).groupby(["dimension", "value"]).head(2).reset_index(drop=True)
    assert mine([sample_as_text], output, quota=2, workers=1).parsed < 0.75 * everything.parsed
    assert read_tuples(output).equals(first)
    mine([sample_as_text], output, quota=2, workers=2)
    assert read_tuples(output).equals(first)


def test_reading_stops_when_every_label_is_full(output, small_batches):
    reports = []
    summary = mine(["sample"] * 3, output, quota=1, workers=1, progress=reports.append)
    assert summary.tuples == reports[-1].tuples == len(ALL_LABELS)
    assert reports[0].sentences < summary.sentences <= 300


def test_max_documents(output):
    assert mine(["sample"], output, max_documents=3).documents == 3
    assert read_tuples(output).document.unique().tolist() == ["bakery", "commute", "garden"]


def test_duplicates_are_dropped(output):
    once, twice = mine(["sample"], output), mine(["sample", "sample"], output)
    assert once.tuples == twice.tuples == twice.duplicates


def test_excluded_sentences_are_neither_events_nor_neighbours(output):
    exclude = ["she kneads the dough for ten minutes .", "he weeded the beds ."]
    assert mine(["sample"], output, exclude=exclude).excluded == 2
    tuples = read_tuples(output)
    for column in ("sentence", "previous", "next"):
        assert not tuples[column].str.contains("kneads|weeded").any()


def test_workers_read_only_a_little_ahead():
    jobs = iter(range(-1000, 0))
    results = map_in_order(abs, jobs, workers=2)
    assert [next(results), next(results)] == [1000, 999]
    results.close()
    assert len(list(jobs)) > 990


def test_a_failure_leaves_the_earlier_output(tmp_path, output, small_batches):
    before = mine(["sample"], output, max_documents=1, workers=1).tuples
    (bad := tmp_path / "bad.jsonl").write_text("{")
    with pytest.raises(UserError, match=r"bad\.jsonl, line 1"):
        mine(["sample", str(bad)], output, workers=1)
    assert len(read_tuples(output)) == before
    assert sorted(tmp_path.iterdir()) == [bad, output]


def test_mistakes_are_reported_before_any_work(tmp_path, output):
    (source := tmp_path / "news.jsonl").write_text('{"text": "Keep me."}')
    for arguments, options, message in [
        (([str(source)], source), {}, "one of the inputs"),
        ((["sample"], tmp_path / "tuples.csv"), {}, "must end in .parquet or .jsonl"),
        ((["sample"], source / "tuples.jsonl"), {}, "cannot be written"),
        ((["sample"], output), {"quota": 0}, "quota must be at least 1"),
        (([], output), {}, "at least one"),
    ]:
        with pytest.raises(UserError, match=message):
            mine(*arguments, **options)


@pytest.mark.parametrize("name", ["none.jsonl", "none.parquet"])
def test_a_corpus_without_tuples_gives_an_empty_table(tmp_path, name):
    (tmp_path / "plain.txt").write_text("Nothing happens here.")
    assert mine([str(tmp_path / "plain.txt")], tmp_path / name).tuples == 0
    assert read_tuples(tmp_path / name).shape == (0, len(COLUMNS))


def test_both_formats_hold_the_same_tuples(tmp_path, output):
    for path in (output, tmp_path / "tuples.jsonl"):
        mine(["sample"], path)
        assert read_tuples(path).equals(read_tuples(output))
        assert [len(batch) for batch in iter_tuples(path, 200)] == [200, 110]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "line 2: the tuples have format version 2"),
        ({"event": ...}, "line 2: tuples need the columns event"),
        ({"event": None}, "tuple 2: event has no value"),
        ({"dimension": "speed"}, "tuple 2: the dimension 'speed'"),
        ({"value": "teatime"}, "tuple 2: the time_of_day 'teatime' is not one of dawn"),
        ({"verb_start": 0}, "tuple 2: the event does not have 'lights' at character 0"),
        ({"verb_start": "six"}, "is not a tuple file"),
    ],
)
def test_a_bad_tuple_is_named(tmp_path, change, message):
    path = tmp_path / "tuples.jsonl"
    mine(["sample"], path, max_documents=1)
    good = json.loads(path.read_text().splitlines()[0])
    bad = {name: value for name, value in (good | change).items() if value is not ...}
    path.write_text(f"{json.dumps(good)}\n{json.dumps(bad)}\n")
    with pytest.raises(UserError, match=message):
        read_tuples(path)


def test_a_newer_parquet_file_is_refused(output):
    mine(["sample"], output)
    pq.write_table(pq.read_table(output).replace_schema_metadata({"format_version": "2"}), output)
    with pytest.raises(UserError, match=r"version 2.*Upgrade"):
        read_tuples(output)
