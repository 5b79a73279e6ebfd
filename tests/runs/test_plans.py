"""Checking plans, and the identity of their runs. Nothing is executed here."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan

ONE = "steps:\n  a:\n    notebook: add\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE + "    parameters: {amuont: 2}", r"line 4 \(steps.a.parameters.amuont\).*'amount'\?"),
        (ONE + "    parameters:\n      amount: many", r"line 5 .*'many' should be a valid integer"),
        (ONE + "    parameters: {amount: 1.5}", "valid integer"),
        (ONE + "    parameters: {rate: nan}", "finite"),
        (ONE + "    parameters: {word: [a]}", "valid string"),
        (ONE + "    parameters: {amount: {run: a}}", "cannot take a run"),
        (ONE + "    parameters: {from_run: {run: b}}", "line 4 .*no step 'b'"),
        (ONE + "    parameters: {from_run: {run: a}}", "line 4 .*cycle: a -> a"),
        (ONE + "    parameters: {run_dir: x}", "the runner sets"),
        (ONE + "    sweep: {seed: [1, 1]}", "twice"),
        (ONE + "    sweep: {seed: []}", "line 4"),
        (ONE + "    paramters: {}", r"line 4 .*unknown key. Did you mean 'parameters'"),
        (ONE + "  a: {notebook: add}", "line 4: 'a' is given twice"),
        (ONE + "parameters: {amout: 1}", "line 4 .*no step has this"),
        (ONE + "profiles: {p: {steps: {a: {parameters: {amuont: 1}}}}}", "line 4 .*amuont"),
        (ONE + "format_version: 2", "Upgrade"),
        (ONE + "extend: plan.yaml", "extend each other"),
        (ONE + "\tx", "line 4: not valid YAML"),
        ("steps: {../a: {notebook: add}}", "a name has"),
        ("steps: {a: {notebook: 04_finetune}}", "Did you mean '04_finetuning'"),
        ("steps: {a: {notebook: 04_finetuning, parameters: {epochs: 0}}}", "greater than 0"),
        (
            "steps: {a: {notebook: 04_finetuning, parameters: {test_data: no.tsv}}}",
            "test_data.*no.tsv",
        ),
        ("steps: {a: {notebook: 04_finetuning, parameters: {model: ./gone}}}", "not a folder"),
        ("steps: {a: {same_as: demo}}", "line 1 .*no step 'a'"),
        ("steps: {a: {same_as: plan.yaml}}", "each other's steps"),
        ("steps: {tapt: {same_as: demo, notebook: add}}", "makes a new step"),
        ("title: nothing", "no steps"),
        ("&a {steps: *a}", "alias"),
        (
            ONE
            + "    sweep: {seed: [1, 2]}\n  b: {notebook: add, parameters: {from_run: {run: a}}}",
            "takes one run, but a has 2",
        ),
    ],
)
def test_a_mistake_stops_the_plan_and_names_its_place(write_plan, run, out, text, message):
    with pytest.raises(UserError, match=message) as error:
        run(write_plan(text))
    assert "plan.yaml" in str(error.value)
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"a.amuont": "1"}}, "--set a.amuont.*'amount'"),
        ({"set": {"b.amount": "1"}}, "no step 'b'"),
        ({"set": {"amount": "1"}}, "STEP.PARAM"),
        ({"set": {"a.flag": "perhaps"}}, "valid boolean"),
        ({"only": ["b"]}, "--only: no step"),
        ({"profile": "laptop"}, "no profile 'laptop'"),
    ],
)
def test_a_mistake_in_the_options(write_plan, run, options, message):
    with pytest.raises(UserError, match=message):
        run(write_plan(ONE), **options)


def test_huge_plans_are_refused_quickly(write_plan, run):
    aliases = "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)
    )
    sweep = ONE + f"    sweep: {{seed: {[*range(200)]}, amount: {[*range(200)]}}}"
    for text, message in [
        (aliases, "aliases"),
        (sweep, "40,000 runs"),
        ("#" * 2**19, "limit"),
        ("[" + "1," * 120_000 + "]", "100,000 values"),
        ("[" * 200_000, "nested too deeply"),
        (f"steps: {{a: {{notebook: {'a' * 5000}}}}}", "no notebook"),
    ]:
        started = time.process_time()
        with pytest.raises(UserError, match=message):
            run(write_plan(text))
        assert time.process_time() - started < 2


def test_the_parameters_type_decides_what_yaml_means(planned):
    run = planned(ONE + "    parameters: {rate: 1e-5, word: no, flag: off, amount: 010}")["a"]
    assert [run.arguments[name] for name in ("rate", "word", "flag", "amount")] == [
        1e-5,
        "no",
        False,
        10,
    ]


def test_later_settings_win(planned):
    text = ONE + (
        "    parameters: {amount: 2, seed: 2}\n"
        "parameters: {amount: 1, word: shared}\n"
        "profiles: {p: {parameters: {amount: 3, seed: 3}, steps: {a: {parameters: {seed: 4}}}}}"
    )

    def settings(*options):
        return [planned(text, *options)["a"].arguments[name] for name in ("word", "amount", "seed")]

    assert settings() == ["shared", 2, 2]
    assert settings("p") == ["shared", 3, 4]
    assert settings("p", {"*.seed": "5"}) == ["shared", 3, 5]


def test_references_pair_seeds_and_lists_take_all(planned):
    runs = planned("""
        steps:
          all: {notebook: add, parameters: {members: [{run: a}, {run: b}]}}
          b: {notebook: add, sweep: {seed: [1, 2]}, parameters: {from_run: {run: a}}}
          a: {notebook: add, sweep: {seed: [1, 2]}}
    """)
    assert [*runs] == ["a.seed=1", "a.seed=2", "b.seed=1", "b.seed=2", "all"]
    assert runs["b.seed=2"].arguments["from_run"] == str(runs["a.seed=2"].folder)
    assert len(runs["all"].arguments["members"]) == 4


def test_an_extended_plan_gains_a_row_and_marks_what_it_changes(planned, write_plan):
    write_plan(
        ONE + "  b: {notebook: add, parameters: {from_run: {run: a}}}\nprofiles: {p: {only: [b]}}",
        "base",
    )
    runs = planned(
        "extend: base.yaml\nsteps: {a: {parameters: {amount: 9}}, mine: {notebook: add}}",
        "p",
        {"mine.device": "cpu"},
    )
    assert {name: run.overrides for name, run in runs.items()} == {
        "a": ["a.amount=9"],
        "b": ["a.amount=9"],
        "mine": [],
    }


def test_identity_is_what_decides_the_result(planned, adder, tmp_path):
    def identity(parameters=""):
        text = (
            ONE
            + f"    parameters: {{{parameters}}}\n"
            + "  b: {notebook: add, parameters: {from_run: {run: a}}}"
        )
        return planned(text)["b"].id

    plain = identity()
    assert identity("device: cpu, amount: 1") == plain != identity("amount: 2")
    for name in ("x.txt", "y.txt"):
        (tmp_path / name).write_text("same")
    with_file = identity("word: x.txt")
    assert identity("word: y.txt") == with_file
    (tmp_path / "x.txt").write_text("edited")
    assert identity("word: x.txt") != with_file
    adder(("view", "print(1)"))
    assert identity() == plain
    adder("print(1)")
    assert identity() != plain


def test_raising_a_stage_version_changes_the_identity(planned, monkeypatch):
    text = "steps: {a: {notebook: 04_finetuning}}"
    before = planned(text)["a"].id
    monkeypatch.setitem(PROJECT.stage_versions, "finetuning", 99)
    assert planned(text)["a"].id != before


_WORDS = [
    "steps",
    "a",
    "notebook",
    "04_finetuning",
    "parameters",
    "sweep",
    "seed",
    "run",
    "1",
    "model",
]
_TREES = st.recursive(
    st.sampled_from(_WORDS) | st.none(),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_WORDS), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(part=st.sampled_from(["parameters", "sweep", "label"]), tree=_TREES)
def test_any_plan_is_taken_or_refused_with_a_message(tmp_path_factory, part, tree):
    import yaml

    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(yaml.safe_dump({"steps": {"a": {"notebook": "04_finetuning", part: tree}}}))
    try:
        assert plan_runs(load_plan(path, PROJECT, None, {}), PROJECT, path.parent)
    except UserError as error:
        assert "any.yaml" in str(error)


def test_a_step_of_another_plan_is_the_same_run_whatever_this_plan_shares(write_plan, planned):
    other = ONE + "parameters: {amount: 2}"
    write_plan(other, "other")
    mine = """
    parameters: {amount: 3, rate: 0.1}
    steps: {a: {same_as: other.yaml}, b: {notebook: add}}
    profiles: {small: {parameters: {amount: 0}}}
    """
    runs = planned(mine)
    assert runs["a"].id == planned(other)["a"].id and runs["b"].shown["amount"] == 3
    assert planned(mine, "small")["a"].shown["amount"] == 0
