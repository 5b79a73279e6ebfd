import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcsnb
from tcsnb.data.corpus import SAMPLE_FILE
from tcsnb.data.tuples import read_tuples
from tcsnb.errors import UserError
from tcsnb.mining.merge import merge_tuples
from tcsnb.mining.pipeline import Shard, choose_shard, mine

LABEL = ["dimension", "value"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Three files, in which every sentence stands twice, under other documents' names."""
    folder = tmp_path_factory.mktemp("corpus")
    text = SAMPLE_FILE.read_text(encoding="utf-8")
    middle = text.index("\n# ", len(text) // 2)
    for name, part in (
        ("a", text[:middle]),
        ("b", text.replace("# ", "# 2")),
        ("c", text[middle:]),
    ):
        (folder / f"{name}.marked").write_text(part, encoding="utf-8")
    return [str(folder)]


def cut_and_merge(corpus, folder, order, quota):
    paths = [folder / f"{number}.parquet" for number in order]
    for number, path in zip(order, paths, strict=True):
        mine(corpus, path, shard=Shard(number, len(order)), workers=1)
    summary = merge_tuples(list(map(str, paths)), folder / "merged.parquet", quota)
    return summary, read_tuples(folder / "merged.parquet")


@settings(max_examples=12)
@given(
    st.integers(2, 7).flatmap(lambda count: st.permutations(range(count))),
    st.sampled_from([None, 2]),
)
def test_the_merge_does_not_depend_on_the_cut(corpus, tmp_path_factory, order, quota):
    folder = tmp_path_factory.mktemp("shards")
    _, whole = cut_and_merge(corpus, folder, [0], quota)
    assert cut_and_merge(corpus, folder, order, quota)[1].equals(whole)


def test_the_merge_keeps_what_mining_in_one_piece_keeps(corpus, tmp_path):
    once = mine(corpus, tmp_path / "once.parquet", workers=1)
    summary, merged = cut_and_merge(corpus, tmp_path, range(4), None)
    assert (summary.counts, summary.duplicates) == (once.counts, once.duplicates)
    assert sorted(merged.event) == sorted(read_tuples(tmp_path / "once.parquet").event)
    _, few = cut_and_merge(corpus, tmp_path, range(4), 2)
    assert few.equals(merged.groupby(LABEL).head(2).reset_index(drop=True))


def test_mistakes_with_shards(tmp_path):
    for shard, shards in ((None, 2), (2, 2), (1, 1)):
        with pytest.raises(UserError, match="shard must be from 0"):
            choose_shard(shard, shards)
    with pytest.raises(UserError, match="step that merges"):
        mine(["sample"], tmp_path / "t.parquet", shard=Shard(0, 2), quota=1)
    (tmp_path / "metrics.json").write_text('{"shard": [0, 2]}')
    with pytest.raises(UserError, match="Shard 1 of 2 is missing"):
        merge_tuples([str(tmp_path)], tmp_path / "t.parquet")


@pytest.mark.slow
def test_a_plan_sweeps_shards_and_merges_them(tmp_path):
    (tmp_path / "plan.yaml").write_text("""
        steps:
          mine: {notebook: 01_extraction, parameters: {shards: 2}, sweep: {shard: [0, 1]}}
          merge: {notebook: 01_extraction, parameters: {merge: {run: mine}, quota: 1}}
    """)
    result = tcsnb.run(tmp_path / "plan.yaml", out=tmp_path, jobs=2)
    assert result.ok, result.runs
    *shards, merged = (json.loads((r.folder / "metrics.json").read_text()) for r in result.runs)
    assert [each["documents"] for each in (*shards, merged)] == [30, 30, 60]
    assert merged["tuples"] == 62 and "model-written" in merged["caveats"][0]
