"""The package as pip installs it, in a new environment far from the checkout."""

import json
import os
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from urllib.request import urlopen

import pytest

from benchmarks.jupyter import lab_server

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.install


def wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


def usual():
    """The torch that the other tests ran on, which is likely to be in pip's cache."""
    return [f"torch=={metadata.version('torch').partition('+')[0]}"]


def lowest():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [each.partition(",")[0].replace(">=", "==") for each in declared]


@pytest.mark.parametrize(
    ("source", "pins", "steps"),
    [
        pytest.param(wheel, usual, ["--only", "tapt"], id="wheel"),  # in CI, so one step
        pytest.param(git_url, usual, [], id="git_url"),
        pytest.param(wheel, lowest, [], marks=pytest.mark.slow, id="lowest"),
    ],
)
def test_the_demo_predict_and_lab_work_once_installed(source, pins, steps, tmp_path, monkeypatch):
    for name in ("TCSNB_DATA", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    (work := tmp_path / "my work {é}").mkdir()
    subprocess.run(
        [os.environ.get("PYTHON", "python3"), "-m", "venv", tmp_path / "env"], check=True
    )
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")

    def call(program, *arguments):
        return subprocess.check_output([programs / program, *arguments], cwd=work, text=True)

    call("python", "-m", "pip", "install", "--quiet", "--no-compile", *pins(), source(tmp_path))
    assert "site-packages" in call("python", "-c", "import tcsnb; print(tcsnb.__file__)")

    assert "--model" in call("tcsnb", "predict", "--help")
    assert "Explorer" in call("python", "-c", "import tcsnb; print(type(tcsnb.explore('I *ran*')))")
    report = Path(call("tcsnb", "run", "demo", "--jobs", "2", *steps).splitlines()[-1])
    assert "<table>" in report.read_text(encoding="utf-8")
    walk = json.loads(call("tcsnb", "predict", "--json", "I *took* a walk"))["duration"]
    assert max(walk, key=walk.get) in ("minutes", "hours")
    with lab_server(work, python=programs / "python") as server:
        address = f"{server['url']}api/contents/notebooks?token={server['token']}"
        with urlopen(address) as listing:
            assert "00_tour.ipynb" in {entry["name"] for entry in json.load(listing)["content"]}
