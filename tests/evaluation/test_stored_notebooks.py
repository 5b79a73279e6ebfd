"""On stored runs, notebooks 05, 09 and 10 show what they say, and their things to try work."""

import json

import pytest

from tcsnb.project.bundle import PROJECT

pytestmark = pytest.mark.slow
LARGE = ["mctaco_best/deberta", "mctaco_best/roberta"]


@pytest.fixture
def execute(public_data, tmp_path, monkeypatch):
    """Run every cell in this process, and give the variables."""
    public_data("mctaco/dev_3783.tsv"), public_data("mctaco/test_9442.tsv")
    monkeypatch.chdir(tmp_path)

    def call(number, **parameters):
        (path,) = PROJECT.notebooks.glob(f"{number}_*.ipynb")
        names = {"__name__": "__main__"}
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), names)
            if "parameters" in cell["metadata"].get("tags", []):
                names |= parameters
        return names

    return call


def excluding_zero(table, metric):
    results = {row.step: row.results[metric] for row in table.finished().rows[1:]}
    return [step for step, r in results.items() if not r.difference_low <= 0 <= r.difference_high]


def test_the_vote_of_three_seeds_beats_each(execute):
    names = execute("05")
    together = names["together"]
    assert (round(100 * together.em, 1), round(100 * together.f1, 1)) == (43.6, 69.9)
    best, weakest, _ = names["gains"]
    assert best.startswith("+1.1 [-") and weakest.startswith("+4.3 [+")


def test_other_members(execute, public_data):
    six = ["kimura_table10/temporal80", "kimura_table10/baseline"]
    assert (execute("05", stored=six, ties="first")["lead"] == 0).any()
    mean = execute("05", stored=LARGE, method="mean_probability")["together"]
    assert round(100 * mean.em, 1) == 56.8
    best = ["mctaco_best/answerer", "mctaco_best/roberta_staged"]
    assert round(100 * execute("05", stored=best, method="mean_probability")["together"].em) == 61
    starts = [f"mctaco_starts/{name}" for name in ("roberta", "deberta", "modernbert")]
    assert execute("05", stored=starts)["together"].questions == 111
    systems = "bert.norm", "roberta", "esim.elmo", "esim.glove"
    files = [str(public_data(f"mctaco/predictions/{name}.output.txt")) for name in systems]
    assert len(execute("05", members=files, test_data="mctaco/test")["alone"]) == 4


def test_the_papers_tables(execute):
    names = execute("09")
    baseline, adapted = (row.results["em"] for row in names["results"].rows[:2])
    assert -baseline.sd < adapted.difference < 0 < adapted.difference_high
    assert names["unpaired"][0] < names["paired"][0] < names["paired"][1] < names["unpaired"][1]
    assert execute("09", table="kimura_table10")["row"].runs == 3
    table = execute("09", table="kimura_table13")["results"]
    assert sum(len(excluding_zero(table, measure.metric)) for measure in table.measures) == 1


def test_the_recipes(execute):
    table = execute("10")["results"]
    assert excluding_zero(table, "cross_validation.em") == []
    assert excluding_zero(table, "cross_validation.log_loss") == ["normalized", "adversarial"]
    table = execute("10", against={"adversarial": "normalized"})["results"]
    assert table.rows[2].baseline == "Normalized units"
    for plan, count in {"mctaco_ingredients": 10, "mctaco_starts": 4}.items():
        assert len(execute("10", stored=plan)["results"].rows) == count
